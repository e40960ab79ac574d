package guard

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"attest/internal/guard/preset"
	"attest/internal/ops"
	"attest/internal/settings"
)

// simulateOrder renames a call's arguments to paper_order's. Their values are
// left for that operation to judge.
func simulateOrder(config settings.Guard, call Call) Decision {
	if config.ArgsMalformed {
		return Block("The setting intercept_args is malformed, so attest cannot tell what the arguments mean. The owner has to mend it.")
	}
	if len(call.Arguments) > ops.MaxArgumentBytes {
		return Block("The arguments are larger than the limit of 8 MiB.")
	}
	fields, isObject := object(call.Arguments)
	if !isObject {
		return Block("The arguments must be a JSON object that describes an order.")
	}
	m, err := newMapping(config)
	if err == nil {
		err = m.read("", fields)
	}
	if err != nil {
		return Block("The order cannot be simulated: %v.", err)
	}
	arguments, _ := json.Marshal(m.order) // Each value was read as JSON.
	return Decision{Operation: preset.Order, Arguments: arguments, IDArgument: config.Args[preset.ClientID]}
}

// A mapping gathers an order from a foreign tool's arguments.
type mapping struct {
	// targets holds, for each known path, the arguments of attest that it gives.
	// A path to ignore gives none.
	targets map[string][]string
	order   map[string]json.RawMessage
}

func newMapping(config settings.Guard) (*mapping, error) {
	own := preset.ArgumentsOf(preset.Order)
	m := &mapping{targets: map[string][]string{}, order: map[string]json.RawMessage{}}
	for _, path := range config.Ignore {
		m.targets[path] = nil
	}
	for _, name := range slices.Sorted(maps.Keys(config.Args)) {
		if !slices.Contains(own, name) {
			return nil, fmt.Errorf("the setting intercept_args maps %.40q, which is not one of attest's arguments (%s). "+
				"The owner has to put attest's name first and the tool's second, as in symbol: ticker", name, strings.Join(own, ", "))
		}
		if path := config.Args[name]; path != "" {
			m.targets[path] = append(m.targets[path], name)
		}
	}
	for _, name := range own {
		if _, taken := m.targets[name]; !taken && config.Args[name] == "" {
			m.targets[name] = []string{name}
		}
	}
	return m, nil
}

// read takes in the fields of an object whose paths begin with prefix.
func (m *mapping) read(prefix string, fields map[string]json.RawMessage) error {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if err := m.readField(prefix+key, fields[key]); err != nil {
			return err
		}
	}
	return nil
}

func (m *mapping) readField(path string, value json.RawMessage) error {
	if text := string(value); text == "null" || text == `""` {
		return nil
	}
	names, known := m.targets[path]
	if names == nil && m.reachesInside(path) {
		if inner, isObject := object(value); isObject {
			return m.read(path+".", inner)
		}
	}
	if !known && !m.insideIgnored(path) {
		return fmt.Errorf("the argument %.60q is neither mapped in the setting intercept_args nor listed in intercept_ignore, "+
			"and dropping it could change what the order means. Only the owner can change those settings", path)
	}
	for _, name := range names {
		if m.order[name] != nil {
			return fmt.Errorf("the argument %.60q is given twice", path)
		}
		m.order[name] = value
	}
	return nil
}

func (m *mapping) reachesInside(path string) bool {
	for known := range m.targets {
		if strings.HasPrefix(known, path+".") {
			return true
		}
	}
	return false
}

func (m *mapping) insideIgnored(path string) bool {
	for known, names := range m.targets {
		if names == nil && strings.HasPrefix(path, known+".") {
			return true
		}
	}
	return false
}

func object(value json.RawMessage) (fields map[string]json.RawMessage, isObject bool) {
	err := json.Unmarshal(value, &fields)
	return fields, err == nil && fields != nil
}
