package desk_test

import (
	"reflect"
	"testing"

	"attest/internal/account"
	"attest/internal/desk"
)

func TestBooksKeepTheNewsOfAnEarlierStep(t *testing.T) {
	earlier := desk.Books{
		RestingFills: []account.Filled{{}}, Actions: []account.Event{account.Split{}}, Unpaid: []string{"earlier"},
	}
	want := earlier
	want.Unpaid = []string{"earlier", "later"}
	if got := (desk.Books{Unpaid: []string{"later"}}).After(earlier); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
