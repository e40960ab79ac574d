package guard

import (
	"encoding/json"
	"fmt"
	"strings"

	"attest/internal/guard/command"
	"attest/internal/settings"
)

// ShellArguments lists, by tool, the arguments that hold a shell line. Those under "" count in
// any tool, since every host and every shell server has its own name for the tool itself.
func ShellArguments() map[string][]string {
	return map[string][]string{
		"": {"command", "cmd"},
		// These type into a program that is already running, which may be a shell.
		"process":     {"data", "text", "literal", "keys"},
		"write_stdin": {"chars"},
		// Hermes' Python is no shell line, and so is blocked if it names a program, as python -c is.
		"execute_code": {"code"},
	}
}

// shellLines returns the lines of a call that have to be judged.
func shellLines(config settings.Guard, call Call) (lines []string) {
	if !config.PaperMode || len(config.Programs) == 0 {
		return nil
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(call.Arguments, &fields) != nil {
		return []string{asLine(call.Arguments)}
	}
	names := ShellArguments()
	for _, name := range append(names[""], names[call.Tool]...) {
		if value, given := fields[name]; given {
			lines = append(lines, asLine(value))
		}
	}
	return lines
}

// asLine reads an argument as text or as a list of words. Any other JSON is judged as it is written.
func asLine(value json.RawMessage) string {
	var line string
	if json.Unmarshal(value, &line) == nil {
		return line
	}
	var words []string
	if json.Unmarshal(value, &words) != nil {
		return string(value)
	}
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

func decideForShell(config settings.Guard, call Call) Decision {
	for _, line := range shellLines(config, call) {
		program, cause := command.Check(line, config.Programs)
		if cause == "" {
			continue
		}
		decision := Block("The broker's program %.60s is in paper mode, and this line %s. None of the line was run. "+
			"Trade with attest's paper_order, get balances from get_portfolio, and do not try another route.%s",
			program, cause, describeReads(program))
		decision.Program = program
		return decision
	}
	return Decision{Pass: true}
}

func describeReads(program string) string {
	reads := command.Reads(program)
	if len(reads) == 0 {
		return ""
	}
	return fmt.Sprintf(" Called directly, %s may still be used for: %s.", program, strings.Join(reads, ", "))
}
