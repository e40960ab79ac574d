package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// licences gathers the licence files of everything that is in the binary.
func (t target) licences() ([]byte, error) {
	goroot, err := t.run("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	modules, err := t.run("list", "-deps", "-f", format, "./cmd/attest")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"Go": goroot, "uPlot": "internal/door/dashboard/assets/vendor"}
	for line := range strings.Lines(modules) {
		if name, folder, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			folders[name] = folder
		}
	}

	var all bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		files, err := os.ReadDir(folders[name])
		files = slices.DeleteFunc(files, isNoLicence)
		if err != nil || len(files) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", name, folders[name])
		}
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(folders[name], file.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&all, "==== %s: %s ====\n\n%s\n\n", name, file.Name(), bytes.TrimSpace(text))
		}
	}
	return all.Bytes(), nil
}

func isNoLicence(file os.DirEntry) bool {
	name := strings.ToUpper(file.Name())
	isLegal := func(word string) bool { return strings.Contains(name, word) }
	legalWords := []string{"LICEN", "COPYING", "NOTICE", "PATENTS"}
	return file.IsDir() || strings.HasSuffix(name, ".GO") || !slices.ContainsFunc(legalWords, isLegal)
}
