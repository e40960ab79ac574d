package install

import (
	"attest/integrations"
	"attest/internal/api"
	"attest/internal/door/hostconfig"
)

// shim returns the files of a JavaScript plugin, for a folder inside its bundle.
func shim(host hostconfig.Host, setup hostconfig.Setup, env map[string]string, folder string) (files []file) {
	values := hostconfig.JSON(object{
		"binary": setup.Binary, "flags": append([]string{}, setup.Flags...), "env": env,
		"tools": api.NamesOfTools(), "instructions": api.Instructions, "guardFailure": host.GuardFailure(),
	})
	files = []file{receipt(setup, folder), {folder + "/setup.js", "// " + stamp + ".\nexport const setup = " + values}}
	for _, name := range []string{"binary.js", host.Name + ".js"} {
		text, _ := integrations.Files.ReadFile("node/" + name) // It is embedded.
		files = append(files, file{folder + "/" + name, string(text)})
	}
	return files
}

// openCodePlugin keeps all but its entry in a subfolder, since OpenCode loads each file in plugins.
func openCodePlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	const entry = "// " + stamp + ".\nexport { Attest } from \"./attest/opencode.js\";\n"
	return plugin{
		bundles: []bundle{
			{folder, shim(host, setup, map[string]string{}, "plugins/attest")},
			{folder, []file{{"plugins/attest.js", entry}}},
		},
		next: []string{"Restart OpenCode, or try: opencode run 'Buy $500 of BTC on paper'", guardStep},
	}
}
