// Command attest gives an AI agent a paper trading account whose numbers it
// cannot make up.
package main

import (
	"context"
	"os"

	"attest/internal/door/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
