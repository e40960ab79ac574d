package contract

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"attest/internal/testkit"
)

// A package may import only from the layers before its own, and from its own
// subpackages. Nothing imports those of the last layer.
var layers = [][]string{
	{"money", "version", "home", "integrations"},
	{"account", "candlefile"},
	{"market", "claims"},
	{"ledger", "settings"},
	{"broker", "audit", "report", "market/replay"},
	{"ops"},
	{"view", "remote", "preset", "sandbox", "mcpserver"},
	{"guard", "demo", "dashboard", "hook"},
	{"selfcheck", "doctor", "proxy", "server", "hostconfig"},
	{"hermes"},
	{"cli"},
	{"cmd", "release", "testkit", "model", "e2e", "contract"},
}

// pure packages are given their time, prices and storage.
var pure = []string{"money", "account", "claims", "model"}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...", "./internal/...", "./integrations/...")
	list.Dir = testkit.Root()
	output, err := list.Output()
	must(t, err)
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		owner, layer := layerOf(paths[0])
		if layer < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if other, above := layerOf(imported); strings.HasPrefix(imported, "attest/") && (owner == "model" || other != owner && above >= layer) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
			if slices.Contains(pure, owner) && slices.Contains([]string{"os", "net", "net/http", "database/sql"}, imported) {
				t.Errorf("%s is meant to be pure, and imports %s", paths[0], imported)
			}
		}
	}
}

func layerOf(path string) (owner string, layer int) {
	name := strings.TrimPrefix(strings.TrimPrefix(path, "attest/"), "internal/")
	top, _, _ := strings.Cut(name, "/")
	for _, owner := range []string{name, top} {
		if layer := slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, owner) }); layer >= 0 {
			return owner, layer
		}
	}
	return name, -1
}
