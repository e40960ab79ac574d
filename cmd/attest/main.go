// Command attest gives an AI agent a paper trading account whose numbers it
// cannot make up.
package main

import (
	"context"
	"os"
	"runtime"

	"attest/internal/door/cli"
)

func main() {
	growStack()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// growStack makes the stack large while it is still empty. Otherwise Go would
// copy it, full, each time that SQLite or the JSON decoder went deeper.
//
//go:noinline
func growStack() {
	var room [40 << 10]byte
	runtime.KeepAlive(&room)
}
