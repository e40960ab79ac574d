package contract

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

// A package may import only from the layers before its own, and from its own
// subpackages. Nothing imports those of the last layer.
var layers = [][]string{
	{"lazy"},
	{"money", "version", "home", "scratch", "nyse", "integrations"},
	{"account", "replay/candlefile"},
	{"market", "claims"},
	{"ledger", "settings"},
	{"session", "audit", "replay"},
	{"desk", "report"},
	{"api"},
	{"guard", "door/export", "door/view", "door/mcpserver"},
	{"service"},
	{"door/remote", "diagnose/sandbox", "trial", "alerts", "patrol"},
	{"diagnose/demo", "door/dashboard", "door/hook"},
	{"diagnose/selfcheck", "door/proxy", "door/server", "door/hostconfig"},
	{"door/slash", "door/install"},
	{"door/hermes"},
	{"diagnose/doctor"},
	{"door/cli"},
	{"cmd", "release", "test/testkit", "test/model", "test/e2e", "test/contract", "test/hosts"},
}

// pure packages are given their time, prices and storage.
var pure = []string{"money", "nyse", "account", "claims", "test/model"}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		"./cmd/...", "./internal/...", "./integrations/...")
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
			other, above := layerOf(imported)
			forbidden := owner == "test/model" || other != owner && above >= layer
			if strings.HasPrefix(imported, "attest/") && forbidden {
				t.Errorf("%s imports %s", paths[0], imported)
			}
			doesIO := slices.Contains([]string{"os", "net", "net/http", "database/sql"}, imported)
			if slices.Contains(pure, owner) && doesIO {
				t.Errorf("%s is meant to be pure, and imports %s", paths[0], imported)
			}
		}
	}
}

// layerOf returns the nearest package around an import path that has a layer.
func layerOf(importPath string) (owner string, layer int) {
	name := strings.TrimPrefix(strings.TrimPrefix(importPath, "attest/"), "internal/")
	for owner = name; owner != "."; owner = path.Dir(owner) {
		layer = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, owner) })
		if layer >= 0 {
			return owner, layer
		}
	}
	return name, -1
}

func TestTheServiceOpensNoTransaction(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testkit.Root(), "internal", "service", "*.go"))
	if must(t, err); len(files) == 0 {
		t.Fatal("the service has moved")
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if must(t, err); !strings.HasSuffix(file, "_test.go") && bytes.Contains(source, []byte("ledger.Tx")) {
			t.Errorf("%s works in a transaction, which is the desk's job", file)
		}
	}
}
