package testkit

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Isolate is for a test that runs others' programs, which could reach an exchange. It runs the test again
// with loopback as its only network, and among processes that end with it. It returns true in that second run.
func Isolate(t *testing.T) bool {
	t.Helper()
	const marker = "ATTEST_TEST_IN_NAMESPACE"
	if os.Getenv(marker) != "" {
		interfaces, err := net.Interfaces()
		leadsOutside := func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }
		if err != nil || slices.ContainsFunc(interfaces, leadsOutside) {
			t.Fatalf("the namespace has more than loopback: %v (%v)", interfaces, err)
		}
		return true
	}
	unshare, flags := Program(t, "unshare"), []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Getuid() != 0 {
		flags = append(flags, "--map-root-user")
	}
	if exec.Command(unshare, append(flags, "true")...).Run() != nil {
		Lacking(t, "leave to make a network namespace")
	}
	// The shell stays as the first process, to reap what the programs leave behind.
	script := []string{"sh", "-c", `"$0" link set lo up && "$@"; exit $?`, Program(t, "ip"), os.Args[0]}
	args := slices.Concat(flags, script, []string{"-test.v", "-test.run=^" + t.Name() + "$"})
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	command := exec.CommandContext(t.Context(), unshare, args...)
	command.Env = append(os.Environ(), marker+"=1")
	output, err := command.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
	return false
}
