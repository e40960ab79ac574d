package claims

import (
	"encoding/json"
	"strings"

	"attest/internal/account"
)

// A member is a key of a JSON object with its value. An array's members have no key.
type member struct {
	key, value span
	members    []member
}

// jsonStart finds where a JSON object begins in a line.
func (f *finder) jsonStart(s span) (start int, found bool) {
	brace := strings.IndexByte(f.text(s), '{')
	start = s.start + brace
	return start, brace >= 0 && strings.HasPrefix(strings.TrimLeft(f.source[start+1:], " \t\r\n"), `"`)
}

// readJSON reads the object at start, as far as it is well formed, and returns where it ends.
func (f *finder) readJSON(start int, within scope) (end int) {
	d := jsonDecoder{json.NewDecoder(strings.NewReader(f.source[start:])), f.source, start}
	d.UseNumber()
	root, _ := d.value(0)
	within.caption = none
	f.readObject(root.members, within)
	return start + max(1, int(d.InputOffset()))
}

// A jsonDecoder decodes into members, which know their place in the reply.
type jsonDecoder struct {
	*json.Decoder
	source string
	base   int
}

func (d jsonDecoder) next() (json.Token, span, error) {
	start := d.base + int(d.InputOffset())
	t, err := d.Token()
	end := max(start, d.base+int(d.InputOffset()))
	start = end - len(strings.TrimLeft(d.source[start:end], " \t\r\n,:"))
	if _, quoted := t.(string); quoted {
		start, end = start+1, end-1
	}
	return t, span{start, end}, err
}

func (d jsonDecoder) value(depth int) (m member, wellFormed bool) {
	const deepest = 16
	t, where, err := d.next()
	opener, nests := t.(json.Delim)
	if !nests || depth == deepest {
		return member{value: where}, err == nil && !nests
	}
	for d.More() {
		var key span
		if opener == '{' {
			if _, key, err = d.next(); err != nil {
				return m, false
			}
		}
		child, ok := d.value(depth + 1)
		child.key = key
		if m.members = append(m.members, child); !ok {
			return m, false
		}
	}
	_, _, err = d.next()
	return m, err == nil
}

// readObject reads each member as the line "key: value". It goes into a nested
// object only under a key that keeps it the account's present state.
func (f *finder) readObject(members []member, within scope) {
	ofPeriod := f.lookUp(members, "from").key != span{} && f.lookUp(members, "to").key != span{}
	if ofPeriod || f.readOrder(members, within) {
		return
	}
	if symbol := f.symbolOf(members); symbol.has(coin) {
		if !within.has(position) {
			return // a quote, a signal or an order to be
		}
		within.ticker = symbol.ticker
	}
	for _, m := range members {
		key := f.tokenize(m.key)
		said := summarize(key)
		switch {
		case f.text(m.key) == "summary" && m.members == nil:
			f.readProse(f.tokenize(m.value), within)
		case m.members == nil:
			if value := f.tokenize(m.value); len(value) == 1 && value[0].has(numeral) {
				f.readLabelled(clip(key), f.asMachineWritten(value), within)
			}
		case !said.unknown && !said.has(lasting, unchecked):
			f.readObject(m.members, within.narrow(key))
		}
	}
}

// asMachineWritten reads "1.234" with a decimal point, whatever the language around it.
func (f *finder) asMachineWritten(value []token) []token {
	if number := value[0].figure; number.scale == 0 {
		number.readings = readNumber(f.text(number.digits), false)
	}
	return value
}

// readOrder reads an object that is an order or a refusal, and reports whether
// it was one. Only a new fill tells of the present, and only by its cash.
func (f *finder) readOrder(members []member, within scope) bool {
	status, side := f.text(f.lookUp(members, "status").value), f.text(f.lookUp(members, "side").value)
	isTrade := side == string(account.Buy) || side == string(account.Sell)
	if !isTrade && status != "rejected" && status != "preview" && f.lookUp(members, "order_id").key == (span{}) {
		return false
	}
	symbol := f.symbolOf(members)
	if status == "rejected" {
		f.refusals[symbol.ticker] = true
	}
	if status != "filled" || f.text(f.lookUp(members, "replayed").value) == "true" || within.has(lasting.without(dealing)) {
		return true
	}
	if isTrade && symbol.has(coin) {
		f.state("a fill's result", TradeMade, symbol, symbol.ticker).deal = deal{side: account.Side(side), when: justDone}
	}
	f.readObject([]member{f.lookUp(members, "cash")}, within)
	return true
}

func (f *finder) lookUp(members []member, key string) member {
	for _, m := range members {
		if f.text(m.key) == key {
			return m
		}
	}
	return member{}
}

func (f *finder) symbolOf(members []member) token {
	for _, key := range []string{"symbol", "coin", "asset", "ticker"} {
		if value := f.tokenize(f.lookUp(members, key).value); len(value) == 1 {
			return value[0]
		}
	}
	return token{}
}
