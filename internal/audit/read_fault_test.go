package audit_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"attest/internal/audit"
	"attest/internal/ledger"
)

func TestAFailedReadIsNotBlamedOnTheExport(t *testing.T) {
	t.Parallel()
	full := errors.New("no space left on device")
	file := io.MultiReader(strings.NewReader(audit.OpeningLine+"\n"+`{"hash":"12`), iotest.ErrReader(full))
	if _, err := audit.ReadExport(file, func(ledger.Entry) error { return nil }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}
