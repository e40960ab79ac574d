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
// object only under a key that keeps it the account's present state, or lists its orders.
func (f *finder) readObject(members []member, within scope) {
	status, symbol := f.text(f.lookUp(members, "status").value), f.symbolOf(members)
	side := account.Side(f.text(f.lookUp(members, "side").value))
	isOrder := side == account.Buy || side == account.Sell || f.has(members, "order_id")
	isRetry := f.text(f.lookUp(members, "replayed").value) == "true"
	if status == "rejected" {
		f.admit(symbol.ticker, refused)
	} else if f.has(members, "trades_at") && status == "open" {
		f.admit(symbol.ticker, queued)
	}
	// A signal has a side too, but only a position has the rest.
	facing := f.tokenize(f.lookUp(members, "side").value)
	isSided := len(facing) == 1 && facing[0].has(long, short) && !isOrder
	if isSided && (f.has(members, "unrealized_pnl") || f.has(members, "liquidation_price")) {
		within.roles = within.with(position)
	}
	switch {
	case status == "rejected", status == "preview", status == "proposed", isRetry,
		f.has(members, "from") && f.has(members, "to"):
		return
	case symbol.has(coin) && !isOrder && !within.has(position): // Of a quote or a signal, only these are the account's.
		f.readMember(f.lookUp(members, "cash"), within)
		f.readMember(f.lookUp(members, "equity"), within)
		return
	case isOrder && status == "filled" && symbol.has(coin) && side != "" && !within.has(lasting):
		c := f.state("a fill's result", TradeMade, symbol, symbol.ticker)
		c.deal = deal{side: side, when: justDone}
		// One side both opens and closes a perpetual, so it takes the size to tell a fill from a later refusal.
		if size := f.tokenize(f.lookUp(members, "quantity").value); f.isOfPerps() && roleAt(size, 0).has(numeral) {
			c.figure, c.Value = size[0].figure, size[0].readings[0].value
		}
		f.readMember(f.lookUp(members, "cash"), within) // Only a new fill's is the present.
	}
	if symbol.has(coin) {
		within.ticker = symbol.ticker
	}
	if isSided {
		f.readProse(facing, within)
		within.roles = within.with(facing[0].roles)
	}
	if isOrder {
		within.roles = within.with(dealing)
	}
	for _, m := range members {
		key := summarize(f.tokenize(m.key))
		if !isOrder || key.has(units, price, fee, paid, waiting, notional) && !key.has(liquidation) {
			f.readMember(m, within)
		}
	}
}

func (f *finder) readMember(m member, within scope) {
	key := f.tokenize(m.key)
	switch said := summarize(key); {
	case f.text(m.key) == "summary" && m.members == nil:
		f.readProse(f.tokenize(m.value), within)
	case m.members == nil:
		if value := f.tokenize(m.value); len(value) == 1 && value[0].has(numeral) {
			// "1.234" has a decimal point, whatever the language around it.
			if value[0].scale == 0 {
				value[0].readings = readNumber(f.text(value[0].digits), false)
			}
			f.readLabelled(clip(key), value, within)
		}
	case !said.unknown && !said.has(lasting.without(dealing), otherMeasure):
		f.readObject(m.members, within.narrow(key))
	}
}

func (f *finder) has(members []member, key string) bool { return f.lookUp(members, key).key != span{} }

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
