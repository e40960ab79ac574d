package install

import (
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"github.com/titanous/json5"
)

// maxDocumentBytes allows for ~/.claude.json, which also holds every project's history.
const maxDocumentBytes = 64 << 20

// A document is one of a host's configuration files. It is empty if the file is absent.
type document struct {
	values object
	// unreadable is set if the file is there, but its values are not known.
	unreadable bool
}

func readDocument(path string) document {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return document{}
	}
	if !info.Mode().IsRegular() || info.Size() > maxDocumentBytes {
		return document{unreadable: true}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return document{unreadable: true}
	}
	return parseDocument(path, text)
}

// parseDocument reads JSON as JSON5, since three of the hosts allow comments.
func parseDocument(path string, text []byte) (d document) {
	unmarshal := json5.Unmarshal
	if filepath.Ext(path) == ".toml" {
		unmarshal = toml.Unmarshal
	}
	d.unreadable = unmarshal(text, &d.values) != nil
	return d
}

// at returns the value under some keys, or nil.
func (d document) at(keys ...string) any {
	var value any = d.values
	for _, key := range keys {
		fields, _ := value.(object)
		value = fields[key]
	}
	return value
}
