package hermes

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"attest/internal/home"
)

const (
	defaultProfile = "default"
	profilesFolder = "profiles"
)

// A Profile is one of Hermes' profiles, each of which has its own plugins.
type Profile struct {
	Name   string
	Folder string
}

// FindProfile returns the named profile, or else the one that Hermes would use:
// that of HERMES_HOME, or the one chosen with `hermes profile use`.
func FindProfile(name string) (Profile, error) {
	root, err := hermesHome()
	if err != nil {
		return Profile{}, err
	}
	if parent := filepath.Dir(root); filepath.Base(parent) == profilesFolder {
		name, root = cmp.Or(name, filepath.Base(root)), filepath.Dir(parent)
	}
	if !exists(root) {
		return Profile{}, fmt.Errorf(
			"there is no Hermes at %s. Run Hermes once, or set HERMES_HOME to its folder", root)
	}
	active, _ := os.ReadFile(filepath.Join(root, "active_profile")) // It is absent until a profile is chosen.
	name = cmp.Or(name, strings.TrimSpace(string(active)), defaultProfile)
	if name == defaultProfile {
		return Profile{name, root}, nil
	}

	profiles, _ := os.ReadDir(filepath.Join(root, profilesFolder))
	known := []string{defaultProfile}
	for _, profile := range profiles {
		if strings.EqualFold(profile.Name(), name) {
			return Profile{profile.Name(), filepath.Join(root, profilesFolder, profile.Name())}, nil
		}
		known = append(known, profile.Name())
	}
	return Profile{}, fmt.Errorf("there is no Hermes profile %.60q in %s. Choose one of these with --profile: %s",
		name, root, strings.Join(known, ", "))
}

func hermesHome() (string, error) {
	if chosen := strings.TrimSpace(os.Getenv("HERMES_HOME")); chosen != "" {
		return filepath.Abs(chosen)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find Hermes: %w. Set HERMES_HOME to its folder", err)
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "hermes"), nil
	}
	return filepath.Join(user, ".hermes"), nil
}

// Plugin is the folder that Hermes loads the shim from.
func (p Profile) Plugin() string { return filepath.Join(p.Folder, "plugins", "attest") }

// Home is the plugin's data folder, which outlives updates and removal.
func (p Profile) Home() home.Folder {
	return home.Folder(filepath.Join(p.Folder, "plugin-data", "attest"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
