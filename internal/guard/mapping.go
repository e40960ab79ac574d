package guard

import (
	"errors"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/guard/preset"
	"attest/internal/settings"
)

// simulateOrder answers the tool in intercept_tool with a paper order.
func simulateOrder(config settings.Guard, call Call) Decision {
	if config.ArgsMalformed {
		return Block("The setting intercept_args is malformed, so attest cannot tell what the arguments mean. " +
			"The owner has to mend it.")
	}
	if len(call.Arguments) > api.MaxArgumentBytes {
		return Block("The arguments are larger than the limit of 8 MiB.")
	}
	if !preset.IsObject(call.Arguments) {
		return Block("The arguments must be a JSON object that describes an order.")
	}
	tool, err := preset.FromMapping(config.Args, config.Ignore)
	var decision Decision
	if err == nil {
		decision, err = simulate(tool, call)
	}
	if stray, ok := errors.AsType[preset.StrayArgument](err); ok {
		return Block("The order cannot be simulated: the argument %.60q is neither mapped in the setting "+
			"intercept_args nor listed in intercept_ignore, and dropping it could change what the order means. "+
			"Only the owner can change those settings.", string(stray))
	} else if err != nil {
		return Block("The order cannot be simulated: %v.", err)
	}
	if path := tool.PerpsArgument(call.Arguments); path != "" {
		decision.Market, decision.perpsArgument = account.Perps, path
	}
	return decision
}

// simulate turns a call into the operation that answers for its tool.
func simulate(tool preset.Tool, call Call) (Decision, error) {
	t, err := tool.Translate(call.Arguments)
	decision := Decision{Market: t.Market}
	if err == nil {
		decision.Operation, decision.Arguments = tool.Operation, t.Arguments
		decision.ReadAs, decision.IDArgument = t.ReadAs, t.IDArgument
	}
	return decision, err
}
