package hermes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/door/view"
	"attest/internal/home"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func holds(path, text string) bool {
	got, err := os.ReadFile(path)
	return err == nil && string(got) == text
}

// newHermes gives the test a user of its own, whose Hermes has a profile "trader".
func newHermes(t *testing.T) Profile {
	root := filepath.Join(t.TempDir(), "my hermes")
	write(t, filepath.Join(root, "profiles", "trader", "config.yaml"), "")
	t.Setenv("HERMES_HOME", root)
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("ATTEST_HOME", "")
	return Profile{defaultProfile, root}
}

func install(t *testing.T, profile Profile) *Installation {
	t.Helper()
	done, err := Install(profile, "/opt/attest")
	if err != nil {
		t.Fatal(err)
	}
	return done
}

func TestFindProfile(t *testing.T) {
	root := newHermes(t).Folder
	trader := filepath.Join(root, "profiles", "trader")
	for _, c := range []struct{ hermesHome, active, asked, want, problem string }{
		{hermesHome: root, want: root},
		{hermesHome: root, asked: "Trader", want: trader},
		{hermesHome: root, active: "trader\n", want: trader},
		{hermesHome: root, active: "trader\n", asked: "default", want: root},
		{hermesHome: trader, want: trader},
		{hermesHome: trader, asked: "default", want: root},
		{hermesHome: root, asked: "..", problem: "default, trader"},
		{hermesHome: root + "x", problem: "there is no Hermes at"},
	} {
		t.Setenv("HERMES_HOME", c.hermesHome)
		write(t, filepath.Join(root, "active_profile"), c.active)
		got, err := FindProfile(c.asked)
		if got.Folder != c.want || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v gives %+v, %v", c, got, err)
		}
	}
}

func TestInstallingAgainMendsTheShimAndKeepsTheLedger(t *testing.T) {
	profile := newHermes(t)
	install(t, profile)
	entry := filepath.Join(profile.Plugin(), "__init__.py")
	write(t, entry, "damaged")
	write(t, profile.Home().Ledger(), "books")
	done := install(t, profile)
	if found, _ := home.Find(""); found != profile.Home() || done.CommandLineHome != found {
		t.Errorf("the command line's home is %s, reported as %s", found, done.CommandLineHome)
	}
	if holds(entry, "damaged") || !holds(profile.Home().Ledger(), "books") {
		t.Error("the shim was not replaced, or the ledger was")
	}
}

func TestTheCommandLineKeepsItsLedger(t *testing.T) {
	profile := newHermes(t)
	standard, _ := home.Standard()
	write(t, standard.Ledger(), "books")
	text := install(t, profile).Text(view.Style{})
	if found, _ := home.Find(""); found != standard || !strings.Contains(text, "--home") {
		t.Errorf("the command line's home is %s, after:\n%s", found, text)
	}
}

func TestSettingsLeftBehindAreNamed(t *testing.T) {
	profile := newHermes(t)
	standard, _ := home.Standard()
	write(t, standard.Config(), "max_order_notional: 50")
	if text := install(t, profile).Text(view.Style{}); !strings.Contains(text, "does not read "+standard.Config()) {
		t.Error(text)
	}
}

func TestAnotherPluginOfTheSameNameIsLeftAlone(t *testing.T) {
	profile := newHermes(t)
	manifest := filepath.Join(profile.Plugin(), "plugin.yaml")
	write(t, manifest, "name: attest")
	if _, err := Install(profile, "/opt/attest"); err == nil || !holds(manifest, "name: attest") {
		t.Errorf("it was replaced (%v)", err)
	}
}
