// Package guard keeps real order tools from running. Decide turns a foreign tool
// call into a pass, a block or one of attest's operations, and Carry does what
// was decided.
package guard

import (
	"encoding/json"
	"fmt"

	"attest/internal/account"
	"attest/internal/settings"
)

// Blocked is the code of a call that was neither run nor simulated.
const Blocked account.Code = "blocked"

// A Call is a call of a tool that is not attest's.
type Call struct {
	// Tool is the name that the host uses.
	Tool string
	// Arguments are kept as sent, so that numbers keep their digits.
	Arguments json.RawMessage
}

// A Decision says what becomes of a call. The zero value blocks it.
type Decision struct {
	// Pass lets the real tool run.
	Pass bool
	// Operation answers in place of the real tool, given Arguments.
	Operation string
	Arguments json.RawMessage
	// Reason says why a call with no operation is blocked.
	Reason string
}

// Block returns the decision to block a call, with a formatted reason.
func Block(format string, args ...any) Decision {
	return Decision{Reason: fmt.Sprintf(format, args...)}
}

// Decide applies the owner's settings to a call. It reads the arguments only if
// the tool is guarded.
func Decide(config *settings.Settings, call Call) Decision {
	if config.Broken != nil {
		return Block("config.yaml cannot be read (%v), so attest cannot tell what is safe. The owner has to mend the settings.", config.Broken)
	}
	match := Find(config.Guard, call.Tool)
	switch {
	case match.Name != "":
		return simulateOrder(config.Guard, call)
	case match.Server != "":
		return Block("The owner has put the server %.60q in paper mode (intercept_servers), and attest has no preset %.60q to answer for it. "+
			"Use attest's own tools instead.", match.Server, config.Guard.Servers[match.Server])
	}
	return Decision{Pass: true}
}
