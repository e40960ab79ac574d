package preset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	maxArgumentBytes = 64 << 10
	maxPathBytes     = 256
	maxDepth         = 8
)

// sent holds a call's arguments as text, each under its dotted path. A number
// keeps its digits, and what is null or empty is left out.
type sent map[string]string

func (t Tool) read(raw json.RawMessage) (sent, error) {
	s := sent{}
	if t.verbatim {
		return s, s.addVerbatim(t.rule, "", fieldsOf(raw))
	}
	if len(raw) > maxArgumentBytes {
		return nil, errors.New("the arguments are larger than the limit of 64 KiB")
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if len(bytes.TrimSpace(raw)) > 0 && decoder.Decode(&fields) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	return s, s.addFields("", fields)
}

func (s sent) addFields(prefix string, fields map[string]any) error {
	if strings.Count(prefix, ".") > maxDepth {
		return fmt.Errorf("the arguments are nested more than %d deep", maxDepth)
	}
	// Each field gets its own copy of the prefix.
	if len(prefix) > maxPathBytes {
		return fmt.Errorf("the name of the argument %.60q is longer than the limit of %d bytes", prefix, maxPathBytes)
	}
	for name, value := range fields {
		if err := s.add(prefix+name, value); err != nil {
			return err
		}
	}
	return nil
}

// add takes a list of one as that one, since a tool that accepts many ids is
// mostly given one. A longer list's items are numbered from 0.
func (s sent) add(path string, value any) error {
	switch value := value.(type) {
	case nil:
		return nil
	case map[string]any:
		return s.addFields(path+".", value)
	case []any:
		if len(value) == 1 {
			return s.add(path, value[0])
		}
		items := map[string]any{}
		for i, item := range value {
			items[fmt.Sprint(i)] = item
		}
		return s.addFields(path+".", items)
	}
	// attest takes "null" for absent. If the rules did not, a limit order priced so would become a market order.
	if text := strings.TrimSpace(fmt.Sprint(value)); text != "" && text != "null" {
		return s.set(path, text)
	}
	return nil
}

// joinList turns a longer list at a path into one value with commas.
func (s sent) joinList(path string) {
	if s[path] != "" {
		return
	}
	var items []string
	for item := path + ".0"; s[item] != ""; item = fmt.Sprintf("%s.%d", path, len(items)) {
		items = append(items, s[item])
		delete(s, item)
	}
	if items != nil {
		s[path] = strings.Join(items, ",")
	}
}

func (s sent) set(path, text string) error {
	if s[path] != "" {
		return fmt.Errorf("the argument %.60q is given twice", path)
	}
	s[path] = text
	return nil
}
