package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"attest/internal/test/testkit"
)

// The JavaScript plugins, as installed, under stand-ins for their hosts.
func TestShims(t *testing.T) {
	node := testkit.Program(t, "node")
	h := testkit.NewHome(t, "intercept_servers: {okx: okx}", "on_wrong_reply: correct")
	u := newUser(t, map[string]string{"bin/openclaw": "#!/bin/sh\n", ".config/package.json": `{"type": "module"}`})
	u.expect("setup openclaw --install --home "+h.Path, 0)
	u.expect("setup opencode --install --home "+h.Path, 0)
	command := exec.Command(node, "--test", filepath.Join(testkit.Root(), "integrations", "tests", "shims.test.mjs"))
	command.Env = append(os.Environ(), "HOME="+u.home, "ATTEST_ACCOUNT=")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
