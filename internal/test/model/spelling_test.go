package model_test

import (
	"encoding/json"
	"maps"
	"math/big"
	"strings"

	"attest/internal/api"
	"attest/internal/test/model"
)

// spellOrder writes an order in one of the ways that models do.
func (s *simulation) spellOrder(o model.Order) api.Args {
	args := api.Args{
		pick(s, "symbol", "ticker"): s.spellTicker(o.Coin),
		pick(s, "side", "action"):   pick(s, o.Side, strings.ToUpper(o.Side)),
		pick(s, "quantity", "qty"):  s.spellQuantity(o.Size),

		"notional": s.spell(o.Notional), "limit_price": s.spell(o.Limit), "stop_price": s.spell(o.Stop),
		"client_order_id": o.ClientID, "dry_run": o.DryRun, "note": pick(s, "", "dip", "trend"),
	}
	maps.Copy(args, s.spellExits(o.Exits))
	if s.perps {
		s.spellPerpetual(o, args)
	}
	if o.TrailsBy != nil {
		args[api.TrailsByPct] = s.spell(o.TrailsBy)
	}
	if o.AllCash {
		args["notional"] = "all"
	}
	if o.GTC {
		args["time_in_force"] = "gtc"
	}
	if o.Day {
		args["time_in_force"] = "day"
	}
	return args
}

func (s *simulation) spellTicker(coin string) string {
	if s.stocks {
		return pick(s, coin, "$"+strings.ToLower(coin), strings.ReplaceAll(coin, ".", pick(s, "-", "/")))
	}
	return pick(s, coin, coin+"-USDT", "$"+strings.ToLower(coin), coin+"/usd")
}

func (s *simulation) spellPerpetual(o model.Order, args api.Args) {
	if _, named := args["symbol"]; named {
		args["symbol"] = o.Coin + pick(s, "", "-PERP", "-USDT-SWAP", "/USDT:USDT", "USDT.P")
	}
	if _, named := args["side"]; named && s.chance(50) {
		args["side"] = map[string]string{model.Buy: "long", model.Sell: "short"}[o.Side]
	}
	args["leverage"], args["reduce_only"] = s.spell(o.Leverage), o.ReduceOnly
}

func (s *simulation) spellExits(e model.Exits) api.Args {
	if e.StopLossPct != nil && s.chance(20) {
		e.StopLossPct = new(big.Rat).Neg(e.StopLossPct) // "-5%" can only mean 5% below.
	}
	return api.Args{
		"stop_loss":   s.spellEither(e.StopLoss, e.StopLossPct),
		"take_profit": s.spellEither(e.TakeProfit, e.TakeProfitPct),
		"trail_pct":   s.spell(e.TrailPct),
	}
}

func (s *simulation) spellQuantity(size model.Size) any {
	if size.All {
		return "all"
	}
	return s.spellEither(size.Quantity, size.Percent)
}

func (s *simulation) spellEither(amount, percent *big.Rat) any {
	if percent != nil {
		return model.Text(percent) + "%"
	}
	return s.spell(amount)
}

func (s *simulation) spell(amount *big.Rat) any {
	if amount == nil {
		return pick[any](s, nil, "", "null")
	}
	return pick[any](s, model.Text(amount), json.Number(model.Text(amount)))
}
