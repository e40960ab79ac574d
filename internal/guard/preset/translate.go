package preset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// A Translation is a call of a broker's tool in attest's terms.
type Translation struct {
	// Arguments is a JSON object.
	Arguments json.RawMessage
	// ReadAs explains what the model might misread, such as the unit of the size.
	ReadAs []string
	// IDArgument is the tool's name for ClientID, sent or not. It is empty if the tool has none.
	IDArgument string
	// Market is the only one whose accounts may answer the call, or is empty. It is set even with an error.
	Market account.Market
}

// A StrayArgument is the path of an argument that no rule accounts for.
type StrayArgument string

func (path StrayArgument) Error() string {
	return fmt.Sprintf("the argument %.60q is not simulated on such a call, "+
		"and dropping it could change what was meant", string(path))
}

// A Refusal is a preset's own reason for blocking a call.
type Refusal string

func (reason Refusal) Error() string { return string(reason) }

// Translate gives the arguments of the tool's Operation. Its error says why the
// call has no faithful translation.
func (t Tool) Translate(arguments json.RawMessage) (Translation, error) {
	given, err := t.read(arguments)
	if err != nil {
		return Translation{}, err
	}
	w := &walk{
		operation: t.Operation, sent: given, market: t.usualMarket(),
		values: map[string]string{}, from: map[string]string{}, known: map[string]bool{},
	}
	if err := w.follow(t.rule); err != nil {
		return Translation{Market: w.market}, err
	}
	translation := Translation{Arguments: t.encode(w.values), IDArgument: w.idArgument, Market: w.market}
	if !t.verbatim {
		translation.ReadAs = w.explain(w.unknown())
	}
	return translation, nil
}

func (t Tool) encode(values map[string]string) json.RawMessage {
	object := map[string]any{}
	for name, value := range values {
		object[name] = value
		if t.verbatim {
			object[name] = json.RawMessage(value)
		}
	}
	encoded, _ := json.Marshal(object) // Each value is text, or was read as JSON.
	return encoded
}

// A walk follows the rules that one call meets.
type walk struct {
	operation string
	sent      sent
	market    account.Market
	// values are attest's arguments, and from holds the path that each was taken from.
	values, from map[string]string
	// known are the paths that a rule has accounted for.
	known      map[string]bool
	idArgument string
	// explanations are those of the rules that applied.
	explanations []string
}

// follow applies a tool's rule, and checks what that makes of the call.
func (w *walk) follow(r rule) error {
	if err := w.apply(r, ""); err != nil {
		return err
	}
	if op, _ := api.Lookup(w.operation); op.Writes && len(w.unknown()) > 0 {
		return StrayArgument(w.unknown()[0])
	}
	// cancel_order would take this id to mean every order, which no broker does.
	if w.operation == Cancel && w.from["order_id"] != "" && strings.EqualFold(w.values["order_id"], "all") {
		return errors.New(w.from["order_id"] + ` must be one order's id, not "all"`)
	}
	return nil
}

// apply follows a rule. Errors include when, which names the case that the rule belongs to.
func (w *walk) apply(r rule, when string) error {
	w.market = r.marketAfter(w.market)
	if err := w.admit(r, when); err != nil {
		return err
	}
	for _, path := range r.Ignore {
		w.ignore(path.text)
	}
	for name, value := range r.Set {
		w.values[name.text] = value.text
		delete(w.from, name.text)
	}
	w.take(r.Take, "")
	w.take(r.TakePercent, "%")
	if r.Explain.text != "" {
		w.explanations = append(w.explanations, r.Explain.text)
	}
	for _, path := range keys(r.Switch) {
		if err := w.choose(path.text, r.Switch[path], w.sent[path.text]); err != nil {
			return err
		}
	}
	for _, path := range keys(r.Each) {
		items := strings.FieldsFunc(w.sent[path.text], func(r rune) bool { return r == ',' || r == ' ' })
		if err := w.choose(path.text, r.Each[path], items...); err != nil {
			return err
		}
	}
	return nil
}

// admit makes the checks of a rule that can block a call.
func (w *walk) admit(r rule, when string) error {
	if r.Refuse.text != "" {
		return Refusal(r.Refuse.text)
	}
	for _, path := range r.Require {
		if w.sent[path.text] == "" {
			return fmt.Errorf("%s is required%s, as a single value", path.text, when)
		}
	}
	for _, path := range keys(r.Match) {
		value, pattern := w.sent[path.text], r.Match[path].text
		if value != "" && !fits(pattern, value) {
			return fmt.Errorf("%s %.40q does not have the form %s", path.text, value, pattern)
		}
	}
	for _, path := range keys(r.Same) {
		if other := r.Same[path].text; w.sent[path.text] != w.sent[other] {
			return fmt.Errorf("%s must be the same as %s", path.text, other)
		}
		w.known[path.text] = true
	}
	return nil
}

func (w *walk) ignore(path string) {
	for sent := range w.sent {
		if sent == path || strings.HasPrefix(sent, path+".") {
			w.known[sent] = true
		}
	}
}

// take gives arguments a meaning, in place of any that an earlier rule gave them.
// Each value is made to end in the unit.
func (w *walk) take(paths map[word]word, unit string) {
	for _, path := range paths {
		for earlier, from := range w.from {
			if from == path.text {
				delete(w.values, earlier)
				delete(w.from, earlier)
			}
		}
	}
	for name, path := range paths {
		if name.text == ClientID {
			w.idArgument = path.text
		}
		if name.text == "symbol" && w.operation == Orders {
			w.sent.joinList(path.text)
		}
		if value := w.sent[path.text]; value != "" {
			value = strings.TrimSuffix(value, unit) + unit
			w.values[name.text], w.from[name.text], w.known[path.text] = value, path.text, true
		}
	}
}

func (w *walk) choose(path string, among cases, values ...string) error {
	w.known[path] = true
	for _, value := range values {
		key, found := among.find(value)
		switch {
		case !found && value == "":
			return fmt.Errorf("%s is required, and must be %s", path, among.allowed())
		case !found:
			return fmt.Errorf("%s must be %s on such a call, not %.40q", path, among.allowed(), value)
		}
		if err := w.apply(among[key], fmt.Sprintf(" when %s is %s", path, key.text)); err != nil {
			return err
		}
	}
	return nil
}

func (c cases) find(value string) (key word, found bool) {
	if value == "" {
		return c.listing(absent)
	}
	if key, found := c.listing(strings.ToLower(value)); found && !strings.EqualFold(value, absent) {
		return key, true
	}
	for _, key := range keys(c) {
		if pattern, isPattern := key.pattern(); isPattern && fits(pattern, value) {
			return key, true
		}
	}
	return c.listing(anyOther)
}

func (c cases) listing(value string) (key word, found bool) {
	for key := range c {
		if slices.Contains(key.alternatives(), value) {
			return key, true
		}
	}
	return word{}, false
}

func (c cases) allowed() string {
	var values []string
	for _, key := range keys(c) {
		if c[key].Refuse.text == "" {
			values = append(values, key.text)
		}
	}
	return strings.Join(values, " or ")
}

// unknown lists the arguments that no rule has accounted for.
func (w *walk) unknown() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.sent)), func(path string) bool { return w.known[path] })
}

func (w *walk) explain(unknown []string) (readAs []string) {
	units, sum := w.market.Wording().Units, w.market.Currency()
	if path := w.from["quantity"]; path != "" && !strings.HasSuffix(w.values["quantity"], "%") {
		readAs = append(readAs, fmt.Sprintf("%s was read as a number of %s, not a sum in %s.", path, units, sum))
	}
	if path := w.from[api.OKXContracts]; path != "" {
		readAs = append(readAs, path+" was read as a number of OKX's contracts. Quantities in results are coins.")
	}
	if path := w.from["notional"]; path != "" {
		readAs = append(readAs, fmt.Sprintf("%s was read as a sum in %s, not a number of %s.", path, sum, units))
	}
	pair := strings.ToUpper(w.values["symbol"])
	symbol, err := market.ParseSymbol(pair)
	if err == nil && w.market != account.Stocks && strings.HasSuffix(pair, "USD") && pair != symbol.Coin() {
		readAs = append(readAs, fmt.Sprintf("%s was read as %s: the paper account trades against %s, not USD.",
			pair, symbol, symbol.Currency()))
	}
	readAs = append(readAs, w.explanations...)
	if len(unknown) > 0 {
		readAs = append(readAs, fmt.Sprintf("The answer is not filtered by: %.200s.", strings.Join(unknown, ", ")))
	}
	return readAs
}
