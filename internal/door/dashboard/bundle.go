package dashboard

import (
	"fmt"
	"strings"

	"attest/internal/lazy"
)

// The only forms of import and export that the page's scripts may use.
var (
	importLine = lazy.Regexp(`(?m)^import (\{[\w\s,]+\}) from "\./([\w.]+)";$`)
	exportLine = lazy.Regexp(`(?m)^export ((?:const|function) (\w+))`)
)

// bundle joins a module in assets and all that it imports into one script, because a
// script inside a page cannot import from another. Each module keeps a scope of its own.
func bundle(entry string, read func(path string) string) string {
	var script strings.Builder
	script.WriteString("\nconst modules = {};\n")
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if added[name] {
			return
		}
		added[name] = true
		source := read("assets/" + name)
		for _, imported := range importLine().FindAllStringSubmatch(source, -1) {
			add(imported[2])
		}
		var exports []string
		for _, exported := range exportLine().FindAllStringSubmatch(source, -1) {
			exports = append(exports, exported[2])
		}
		source = importLine().ReplaceAllString(source, `const $1 = modules["$2"];`)
		source = exportLine().ReplaceAllString(source, "$1")
		fmt.Fprintf(&script, "\nmodules[%q] = (() => {\n%s\nreturn { %s };\n})();\n",
			name, source, strings.Join(exports, ", "))
	}
	add(entry)
	return script.String()
}
