package api

import (
	"slices"
	"sync"
)

// Table lists every operation.
func Table() []Operation { return table() }

var table = sync.OnceValue(func() []Operation {
	return slices.Concat(
		tools(), hostOperations(), brokerOperations(), ownerOperations(), auditOperations(), tokenOperations())
})

// Tools lists the operations that may be offered to a model.
func Tools() []Operation {
	return slices.DeleteFunc(slices.Clone(Table()), func(op Operation) bool { return !op.Tool })
}

// NamesOfTools lists the names of the Tools.
func NamesOfTools() (names []string) {
	for _, tool := range Tools() {
		names = append(names, tool.Name)
	}
	return names
}

// Lookup finds an operation by name.
func Lookup(name string) (Operation, bool) {
	i := slices.IndexFunc(Table(), func(op Operation) bool { return op.Name == name })
	if i < 0 {
		return Operation{}, false
	}
	return Table()[i], true
}
