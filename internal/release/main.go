// Command release builds attest's archives for Linux, macOS and Windows, with
// third-party licences and checksums. Run it from the top of the repository.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"attest/internal/version"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	out := flag.String("out", "dist", "folder for the archives")
	platforms := flag.String("platforms", allPlatforms, "systems to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*out, strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := target{system, arch}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

type target struct{ system, arch string }

// run runs the go command as it builds for the target.
func (t target) run(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch), os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

func (t target) archive() (name string, archive []byte, err error) {
	scratch, err := os.MkdirTemp("", "attest-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	name = fmt.Sprintf("attest-%s-%s-%s", version.Number, t.system, t.arch)
	if err := t.assemble(filepath.Join(scratch, name)); err != nil {
		return "", nil, err
	}
	if t.system == "windows" {
		archive, err = zipped(os.DirFS(scratch))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(scratch))
	return name + ".tar.gz", archive, err
}

// assemble fills a folder with what an archive holds.
func (t target) assemble(folder string) error {
	for _, name := range []string{"docs", "examples"} {
		if err := os.CopyFS(filepath.Join(folder, name), os.DirFS(name)); err != nil {
			return err
		}
	}
	if _, err := t.run("build", "-trimpath", "-ldflags=-s -w", "-o", folder, "./cmd/attest"); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "CONTRIBUTING.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o644); err != nil {
			return err
		}
	}
	licences, err := t.licences()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "THIRD-PARTY-LICENSES.txt"), licences, 0o644)
}
