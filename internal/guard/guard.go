// Package guard keeps real order tools from running. Decide turns a foreign tool
// call into a pass, a block or one of attest's operations, and Enforce does what
// was decided.
package guard

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/guard/preset"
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
	// ReadAs tells the model how a preset took the call.
	ReadAs []string
	// IDArgument is the real tool's name for client_order_id, if that is known.
	IDArgument string
	// Market, if set, is the only one whose accounts may answer.
	Market account.Market
	// Program is the broker's program that a blocked shell line names.
	Program string
	// Reason says why a call with no operation is blocked.
	Reason string

	// onStocks is the decision for a stocks account, if that differs. For chooses between the two.
	onStocks *Decision
	// perpsArgument is the argument that ties a mapped order to a perps account.
	perpsArgument string
}

// Block returns the decision to block a call, with a formatted reason.
func Block(format string, args ...any) Decision {
	return Decision{Reason: fmt.Sprintf(format, args...)}
}

// Decide applies the owner's settings to a call. Of an unguarded tool's arguments
// it reads only a shell line, and only if programs are guarded.
func Decide(config *settings.Settings, call Call) Decision {
	if config.Broken != nil {
		return Block("%s cannot be read (%v), so attest cannot tell what is safe. "+
			"The owner has to mend the settings.", config.Origin(), config.Broken)
	}
	if decision := decideForShell(config.Guard, call); !decision.Pass {
		return decision
	}
	match := Find(config.Guard, call.Tool)
	switch {
	case match.Name != "":
		return simulateOrder(config.Guard, call)
	case match.Server != "":
		return decideForServer(match.Server, config.Guard.Servers[match.Server], call)
	}
	return Decision{Pass: true}
}

// Watches reports whether the settings have anything to say about a call.
func Watches(config settings.Guard, call Call) bool {
	return Find(config, call.Tool) != Match{} || len(shellLines(config, call)) > 0
}

// Warnings names the settings that are well formed and yet block every call that they guard.
func Warnings(config settings.Guard) (warnings []string) {
	if !config.PaperMode {
		return nil
	}
	if _, err := preset.FromMapping(config.Args, config.Ignore); err != nil && len(config.Tools) > 0 {
		warnings = append(warnings, fmt.Sprintf("No guarded order can be simulated: %v.", err))
	}
	for _, server := range slices.Sorted(maps.Keys(config.Servers)) {
		if _, err := loadPreset(config.Servers[server]); err != nil {
			warnings = append(warnings, fmt.Sprintf(serverBlocked, server, err))
		}
	}
	return warnings
}
