package preset

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// parse reads a preset file and checks all of it, so that no mistake waits for a call to find it.
func parse(text []byte) (*Preset, error) {
	f, err := decode(text)
	if err != nil {
		return nil, err
	}
	tools, lines := map[string]Tool{}, map[string]int{}
	for _, name := range slices.Concat(f.Pass, keys(f.Answer), keys(f.Block)) {
		if err := checkName(name); err != nil {
			return nil, err
		}
		if other, twice := lines[name.text]; twice {
			return nil, name.errorf("%.60q is listed twice, also on line %d", name.text, other)
		}
		a, answered := f.Answer[name]
		if answered {
			if err := a.check(name); err != nil {
				return nil, err
			}
		}
		tool := Tool{Pass: !answered, Operation: a.Operation.text, Advice: a.Advice.text, rule: a.Rule}
		if advice, blocked := f.Block[name]; blocked {
			tool = Tool{Advice: advice.text}
		}
		tools[name.text], lines[name.text] = tool, name.line
	}
	for _, name := range keys(f.AnswerOnStocks) {
		a, tool := f.AnswerOnStocks[name], tools[name.text]
		if err := cmp.Or(checkName(name), a.check(name)); err != nil {
			return nil, err
		}
		if tool.onStocks != nil {
			return nil, name.errorf("%.60q is listed twice under answer_on_stocks", name.text)
		}
		tool.onStocks = &Tool{Operation: a.Operation.text, Advice: a.Advice.text, rule: a.Rule, isForStocks: true}
		tools[name.text] = tool
	}
	return &Preset{Advice: f.Advice.text, tools: tools}, nil
}

func checkName(tool word) error {
	if tool.text == "" || strings.ContainsAny(tool.text, "*?,; \t\n") {
		return tool.errorf("%.60q is not a tool's name; list each tool by itself, in full", tool.text)
	}
	return nil
}

func (a answer) check(tool word) error {
	operations := []string{
		Order, Amend, SetExits, Cancel, Orders, Portfolio, PnL, SetLeverage, GetLeverage, Clock, CloseAll,
	}
	if !slices.Contains(operations, a.Operation.text) {
		tool.line = max(tool.line, a.Operation.line)
		return tool.errorf("the operation of %.60s must be one of %s", tool.text, strings.Join(operations, ", "))
	}
	return a.Rule.check(ArgumentsOf(a.Operation.text))
}

// check validates a rule against own, the names of the operation's arguments.
func (r rule) check(own []string) error {
	if err := checkMarket(r.Market); err != nil {
		return err
	}
	if r.Refuse.line > 0 && r.Refuse.text == "" {
		return r.Refuse.errorf("refuse is given no reason")
	}
	for _, given := range []map[word]word{r.Set, r.Take, r.TakePercent} {
		for _, name := range keys(given) {
			if !slices.Contains(own, name.text) {
				return name.errorf("%.60q is not among the operation's arguments (%s); "+
					"attest's name goes first, as in symbol: ticker",
					name.text, strings.Join(own, ", "))
			}
			if given[name].text == "" {
				return name.errorf("%s is given nothing", name.text)
			}
		}
	}
	for _, path := range keys(r.Match) {
		if _, err := regexp.Compile(r.Match[path].text); err != nil || r.Match[path].text == "" {
			return path.errorf("the pattern for %.60s is not a regular expression", path.text)
		}
	}
	for _, choices := range []map[word]cases{r.Switch, r.Each} {
		for _, path := range keys(choices) {
			if err := choices[path].check(path, own); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c cases) check(path word, own []string) error {
	if len(c) == 0 {
		return path.errorf("%.60s has no cases; list under it the values that are allowed", path.text)
	}
	seen := map[string]bool{}
	for _, key := range keys(c) {
		if pattern, isPattern := key.pattern(); isPattern {
			if _, err := regexp.Compile(pattern); err != nil {
				return key.errorf("the case %.60s is not a regular expression", key.text)
			}
		}
		for _, value := range key.alternatives() {
			if seen[value] {
				return key.errorf("the case %.60q is listed twice", value)
			}
			seen[value] = true
		}
		if err := c[key].check(own); err != nil {
			return err
		}
	}
	return nil
}
