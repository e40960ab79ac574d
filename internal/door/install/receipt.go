package install

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"attest/internal/door/hostconfig"
)

// receipt is the first file of a plugin. It says which home and account the plugin was set up for.
func receipt(setup hostconfig.Setup, folder string) file {
	return file{folder + "/attest-setup.json", hostconfig.JSON(object{"about": stamp, "flags": setup.Flags})}
}

// installedFlags reads the receipt of the plugin that is there now.
func (p plugin) installedFlags() []string {
	var r struct{ Flags []string }
	text, _ := os.ReadFile(p.bundles[0].path(p.bundles[0].files[0].name)) // Without one, there are none.
	_ = json.Unmarshal(text, &r)
	return r.Flags
}

// flagValue returns what follows a flag, or "".
func flagValue(flags []string, name string) string {
	if i := slices.Index(flags, name); i >= 0 && i+1 < len(flags) {
		return flags[i+1]
	}
	return ""
}

// keepChoices adds the earlier flags that were not given again. Dropping a home would move the guard's settings.
func keepChoices(given, earlier []string) (flags []string) {
	for _, name := range []string{"--home", "--account"} {
		if value := cmp.Or(flagValue(given, name), flagValue(earlier, name)); value != "" {
			flags = append(flags, name, value)
		}
	}
	return flags
}
