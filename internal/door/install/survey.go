package install

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"attest/internal/door/hostconfig"
	"attest/internal/lazy"
)

// A Configuration is what a host's files say, those of the user and those of the working folder.
type Configuration struct {
	// Present is set if this user has run the host.
	Present bool
	Servers []Server
	// HasGuard is set if attest's guard hook is configured. Obstacle says why it does not run even so, if that shows.
	HasGuard bool
	Obstacle string
	// Home and Account are set if that hook is tied to one.
	Home, Account string
	// ByHand lists the files, other than the plugin's, that run attest's own server or its hook.
	ByHand     []string
	Unreadable []string
}

// A Server is an MCP server that a host has, other than attest's own and those behind its proxy.
type Server struct {
	Name, File string
	// Runs is the command or the address. It may hold a secret.
	Runs string
}

// Survey reads a host's configuration, and changes nothing.
func Survey(host string) (c Configuration) {
	folder, err := folderOf(host)
	if err != nil {
		return c
	}
	_, err = os.Stat(folder)
	c.Present = err == nil
	p := plugins[host](hostNamed(host), hostconfig.Setup{}, folder)
	own, flags := p.bundles[0], p.installedFlags()
	c.HasGuard = own.isInstalled() && !slices.ContainsFunc(p.bundles, bundle.lacksAFile)
	c.Home, c.Account = flagValue(flags, "--home"), flagValue(flags, "--account")
	for _, path := range filesOf(host, folder) {
		if !slices.ContainsFunc(own.files, func(f file) bool { return own.path(f.name) == path }) {
			c.add(path, readDocument(path))
		}
	}
	c.Obstacle = cmp.Or(c.Obstacle, obstacle(host, folder, own.isInstalled()))
	return c
}

func hostNamed(name string) hostconfig.Host {
	hosts := hostconfig.Hosts()
	return hosts[slices.IndexFunc(hosts, func(h hostconfig.Host) bool { return h.Name == name })]
}

// filesOf lists the files in which a host may have servers or hooks.
func filesOf(host, folder string) (paths []string) {
	user, _ := os.UserHomeDir() // folderOf has found it.
	here, _ := os.Getwd()       // Without it, the paths are relative.
	look := func(place string, patterns ...string) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(os.DirFS(place), pattern) // The patterns are well formed.
			for _, name := range names {
				paths = append(paths, filepath.Join(place, name))
			}
		}
	}
	switch host {
	case "claude":
		look(user, ".claude.json")
		look(folder, ".claude.json", "settings.json", "skills/*/.mcp.json", "plugins/cache/*/*/*/.mcp.json")
		look(here, ".mcp.json", ".claude/settings.json", ".claude/settings.local.json")
	case "codex":
		look(folder, "config.toml", "hooks.json", "plugins/cache/*/*/*/.mcp.json")
		look(here, ".codex/config.toml", ".codex/hooks.json")
		// Codex keeps a copy of attest's plugin among the others.
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return strings.HasPrefix(path, codexCopy(folder))
		})
	case "gemini":
		look(folder, "settings.json", "extensions/*/gemini-extension.json")
		look(here, ".gemini/settings.json")
	case "openclaw":
		look(folder, "extensions/*/openclaw.plugin.json")
		paths = append(paths, openClawConfig(folder))
	case "opencode":
		look(folder, "opencode.json", "opencode.jsonc", "config.json")
		look(here, "opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (c *Configuration) add(path string, d document) {
	if d.unreadable {
		c.Unreadable = append(c.Unreadable, path)
	}
	hooks := fmt.Sprint(d.at("hooks"))
	byHand := ownHook().MatchString(hooks)
	if line := ownGuard().FindStringSubmatch(hooks); line != nil && !c.HasGuard {
		flags, _ := shell.Fields(line[1], nil) // setup has quoted them.
		c.HasGuard, c.Home, c.Account = true, flagValue(flags, "--home"), flagValue(flags, "--account")
	}
	if d.at("disableAllHooks") == true || d.at("hooksConfig", "enabled") == false {
		c.Obstacle = path + " turns off all hooks"
	}
	if d.at("enabledPlugins", "attest@skills-dir") == false {
		c.Obstacle = path + " turns off the plugin"
	}

	tables := []any{d.at("mcpServers"), d.at("mcp_servers"), d.at("mcp"), d.at("mcp", "servers")}
	if filepath.Base(path) == ".mcp.json" {
		tables = append(tables, d.values) // A plugin may leave out the outer key.
	}
	projects, _ := d.at("projects").(object)
	for _, project := range slices.Sorted(maps.Keys(projects)) {
		tables = append(tables, d.at("projects", project, "mcpServers"))
	}
	for _, table := range tables {
		servers, hasOwn := ServersIn(table, path)
		c.Servers, byHand = append(c.Servers, servers...), byHand || hasOwn
	}
	if byHand {
		c.ByHand = append(c.ByHand, path)
	}
}

var (
	ownHook   = lazy.Regexp(`attest(\.exe)?'? hook (claude|codex|gemini)`)
	ownGuard  = lazy.Regexp(`attest(?:\.exe)?'? hook \w+([^|]*) --guard`)
	ownServer = lazy.Regexp(`attest(?:\.exe)? (mcp|proxy)\b`)
)

// ServersIn reads a table of MCP servers, in any host's form. hasOwn is set if one is `attest mcp`.
func ServersIn(table any, file string) (servers []Server, hasOwn bool) {
	entries, _ := table.(object)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, _ := entries[name].(object)
		var parts []string
		for _, key := range []string{"command", "args", "url", "httpUrl"} {
			if entry[key] != nil {
				parts = append(parts, strings.Trim(fmt.Sprint(entry[key]), "[]"))
			}
		}
		runs := strings.Join(parts, " ")
		if own := ownServer().FindStringSubmatch(runs); own != nil {
			hasOwn = hasOwn || own[1] == "mcp"
		} else if runs != "" && entry["enabled"] != false {
			servers = append(servers, Server{name, file, runs})
		}
	}
	return servers, hasOwn
}

// obstacle names what else keeps attest's hook from running, in the hosts that record that.
func obstacle(host, folder string, isPlugin bool) string {
	switch host {
	case "codex":
		config := readDocument(filepath.Join(folder, "config.toml"))
		trusted, _ := config.at("hooks", "state").(object)
		isGuard := func(key string) bool {
			return strings.Contains(key, ":pre_tool_use:") && (!isPlugin || strings.HasPrefix(key, codexPluginID))
		}
		switch {
		case config.at("features", "hooks") == false:
			return "its hooks are turned off"
		case isPlugin && config.at("plugins", codexPluginID, "enabled") != true:
			return "the plugin is not enabled"
		case !slices.ContainsFunc(slices.Collect(maps.Keys(trusted)), isGuard):
			return "you have not trusted attest's hooks in /hooks"
		}
	case "gemini":
		rules := readDocument(filepath.Join(folder, "extensions", "extension-enablement.json"))
		if strings.Contains(fmt.Sprint(rules.at("attest", "overrides")), "!") {
			return "the extension is disabled, at least in some folders"
		}
	case "openclaw":
		if readDocument(openClawConfig(folder)).at("plugins", "entries", "attest", "enabled") != true {
			return "the plugin is not enabled"
		}
	}
	return ""
}
