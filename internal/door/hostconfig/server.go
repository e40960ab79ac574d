package hostconfig

import (
	"slices"

	"attest/internal/home"
)

// A Server is a host's entry for an MCP server. A host is given only the fields that it knows.
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	// Trust, in Gemini CLI, and Approval, in Codex, let a headless run call the tools.
	Trust    bool   `json:"trust,omitempty"`
	Approval string `json:"default_tools_approval_mode,omitempty"`
	// Passed names the variables that Codex hands on.
	Passed []string `json:"env_vars,omitempty"`
}

// Server returns the entry that runs attest's own server or, for a broker, the proxy.
func (s Setup) Server() Server {
	if b := s.Broker; b != nil {
		args := slices.Concat([]string{"proxy", "--preset", b.Preset}, s.Flags, []string{"--"}, b.Command)
		return Server{Command: s.Binary, Args: args}
	}
	return Server{Command: s.Binary, Args: slices.Concat([]string{"mcp"}, s.Flags)}
}

// CodexServer also names the variables that Codex hides from a server but not from a hook.
// The two must find one ledger, and reach the exchanges in the same way.
func (s Setup) CodexServer() Server {
	server := s.Server()
	server.Approval = "approve"
	server.Passed = append([]string{"ATTEST_HOME", "ATTEST_ACCOUNT", home.OuterVariable, "XDG_DATA_HOME"},
		NetworkVariables()...)
	return server
}

// NetworkVariables names the environment variables that attest may need to reach an exchange.
func NetworkVariables() []string {
	return []string{
		"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR",
	}
}

func (s Setup) serverName() string {
	if s.Broker != nil {
		return s.Broker.name()
	}
	return "attest"
}
