package testkit

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A Postgres is a throwaway PostgreSQL server on loopback, with the default
// settings for durability.
type Postgres struct {
	// URL is the database_url of its one empty database.
	URL string

	t                 testing.TB
	programs, folder  string
	startingArguments []string
}

// StartPostgres returns a running server that is removed when the test ends.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := &Postgres{t: t, programs: postgresPrograms(t)}
	// Another user could not enter a folder of t.TempDir.
	made, err := unprivileged("mktemp", "-d", filepath.Join(os.TempDir(), "attest-postgres-XXXXXXXX")).Output()
	if err != nil {
		t.Fatalf("making a folder for PostgreSQL: %v", err)
	}
	p.folder = strings.TrimSpace(string(made))
	p.removeAtEnd()
	p.run("initdb", "--username=attest", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

	port := freePort(t)
	p.URL = fmt.Sprintf("postgres://attest@127.0.0.1:%d/postgres?sslmode=disable", port)
	options := fmt.Sprintf("-h 127.0.0.1 -p %d -k ''", port)
	p.startingArguments = []string{"--log", filepath.Join(p.folder, "log"), "-o", options, "start"}
	p.Start()
	return p
}

// Start returns once the server takes connections again.
func (p *Postgres) Start() { p.run("pg_ctl", p.startingArguments...) }

// Crash stops the server with no checkpoint and no goodbye to its clients.
func (p *Postgres) Crash() { p.run("pg_ctl", "--mode=immediate", "stop") }

// Dump returns the database's tables and rows as SQL, which is the same until they change.
func (p *Postgres) Dump() string {
	p.t.Helper()
	dump, err := exec.Command(filepath.Join(p.programs, "pg_dump"), p.URL).Output()
	if err != nil {
		p.t.Fatalf("pg_dump: %v", err)
	}
	// Newer versions fence a dump with a random key.
	return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).ReplaceAllString(string(dump), "")
}

// removeAtEnd leaves the cleaning to a shell that waits for its input to close.
// That also happens when the test process panics, times out or is killed.
func (p *Postgres) removeAtEnd() {
	const script = `trap '' INT TERM; read _; "$0/pg_ctl" -D "$1" --mode=immediate stop; rm -rf "$1"`
	janitor := unprivileged("sh", "-c", script, p.programs, p.folder)
	input, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = input.Close()
		if err := janitor.Wait(); err != nil {
			p.t.Errorf("removing %s: %v", p.folder, err)
		}
	})
}

func (p *Postgres) run(program string, args ...string) {
	p.t.Helper()
	words := slices.Concat([]string{filepath.Join(p.programs, program), "-D", p.folder}, args)
	output, err := unprivileged(words...).CombinedOutput()
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(p.folder, "log"))
		p.t.Fatalf("%s: %v\n%s%s", program, err, output, log)
	}
}

// unprivileged returns a command that does not run as root, which PostgreSQL refuses.
func unprivileged(words ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		words = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, words...)
	}
	command := exec.Command(words[0], words[1:]...)
	command.Dir = "/"
	return command
}

func postgresPrograms(t testing.TB) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		Lacking(t, "a Unix shell to run PostgreSQL from")
	}
	// Debian keeps the server's programs off PATH.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	return filepath.Dir(Program(t, "pg_ctl"))
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
