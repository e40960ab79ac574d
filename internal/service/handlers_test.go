package service

import (
	"maps"
	"slices"
	"testing"

	"attest/internal/api"
)

func TestEveryOperationHasOneHandler(t *testing.T) {
	var operations []string
	for _, op := range api.Table() {
		operations = append(operations, op.Name)
	}
	slices.Sort(operations)
	if handled := slices.Sorted(maps.Keys(handlers)); !slices.Equal(handled, operations) {
		t.Errorf("the handlers are %v, but the operations %v", handled, operations)
	}
}
