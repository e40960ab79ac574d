package model

import (
	"fmt"
	"math/big"
	"strconv"
	"time"
)

// Fields are what an answer must hold, by paths such as "positions.0.cost".
type Fields map[string]string

// These paths stand for warnings, whose words the model does not know.
const (
	// WarnsOfEqualOrder is the id of the order that is named, or "absent".
	WarnsOfEqualOrder = "warning of an equal order"
	// WarnsOfSecondStop is "true" or "false".
	WarnsOfSecondStop = "warning of a second stop"
	// WarnsOfLateStop, one beyond the liquidation price, is "true" or "false".
	WarnsOfLateStop = "warning of a late stop"
	// WarnsOfLateStart is "true" or "false".
	WarnsOfLateStart = "warning of a late start"
)

func rejected(code string) Fields {
	return Fields{"status": "rejected", "code": code, "price": "absent", "largest_order": "absent"}
}

// list adds a list's length, as "#", and its items.
func (f Fields) list(name string, items []Fields) {
	f[name+".#"] = strconv.Itoa(len(items))
	for i, item := range items {
		for path, value := range item {
			f[fmt.Sprintf("%s.%d.%s", name, i, path)] = value
		}
	}
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// optional writes an amount that is left out when there is none.
func optional(n *big.Rat) string {
	if n == nil {
		return "absent"
	}
	return Text(n)
}

// flag writes a truth that is left out when it does not hold.
func flag(holds bool) string {
	if holds {
		return "true"
	}
	return "absent"
}

// optionalID writes an order's id, of which 0 is none.
func optionalID(id int) string {
	if id == 0 {
		return "absent"
	}
	return strconv.Itoa(id)
}
