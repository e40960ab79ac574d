package settings

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Hosting holds the settings that put the ledger somewhere else than the home.
type Hosting struct {
	ServerURL, ServerToken string
	DatabaseURL            string
}

const databaseKey = "database_url"

func hosting() []Setting {
	database := scalar(Text, "a postgres:// URL", func(s *Settings, text string) error {
		if !strings.HasPrefix(text, "postgres://") && !strings.HasPrefix(text, "postgresql://") {
			return errOutOfRange
		}
		s.DatabaseURL = text
		return nil
	})
	return []Setting{
		{"server_url", "", "An attest server to act on, instead of the ledger in this home",
			vital("server_url", webAddress(func(s *Settings, url string) { s.ServerURL = url }))},
		{"server_token", "", "The bearer token for that server",
			scalar(Text, "a token", func(s *Settings, text string) error { s.ServerToken = text; return nil })},
		{databaseKey, "", "Keeps the ledger in PostgreSQL instead of attest.db", vital(databaseKey, database)},
	}
}

// vital marks the settings as broken on a bad value, since falling back to the default
// would send orders to another ledger.
func vital(key string, v Value) Value {
	store := v.store
	v.store = func(s *Settings, node *yaml.Node) error {
		if store(s, node) != nil {
			s.Broken = errors.Join(s.Broken, fmt.Errorf("line %d: %s must be %s", node.Line, key, v.Range))
		}
		return nil
	}
	return v
}
