package preset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/guard/preset"
)

func TestALongNameOverAListIsRefused(t *testing.T) {
	_, err := preset.Tool{}.Translate([]byte(`{"` + strings.Repeat("k", 300) + `": [1, 1]}`))
	if err == nil || !strings.Contains(err.Error(), "limit of 256 bytes") {
		t.Errorf("got %v, want a refusal of the name", err)
	}
}

func TestAWordOfAPresetHasALimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	for size, fits := range map[int]bool{1000: true, 1001: false} {
		if err := os.WriteFile(path, []byte("pass: ["+strings.Repeat("a", size)+"]"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := preset.Load(path); (err == nil) != fits {
			t.Errorf("a name of %d bytes: got %v", size, err)
		}
	}
}
