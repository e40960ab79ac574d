package model_test

import "slices"

// outcomes are those that a run must have met, or it has shown too little.
var outcomes = []string{
	"paper_order filled", "paper_order open", "paper_order preview", "paper_order replayed",
	"paper_order invalid_order", "paper_order kill_switch", "paper_order no_quote",
	"paper_order order_too_large", "paper_order position_too_large",
	"paper_order insufficient_position", "paper_order insufficient_cash", "largest order passed",
	"day started from midnight's closes", "set_exits open", "amend_order open", "exit amended",
	"trailing stop raised by a candle", "trailing stop filled from candle",
	"low first was worse", "account imported",
}

var cryptoOutcomes = slices.Concat(outcomes, []string{
	"high first was worse",
	"paper_order settling", "paper_order risk_unknown", "fill while read by the hour", "clock turned back",
})

var perpsOutcomes = slices.Concat(cryptoOutcomes, []string{
	"flip to a long from quote", "flip to a short from quote",
	"flip to a long from candle", "flip to a short from candle",
	"flip refused as kill_switch", "position added to", "order cut to the position", "close cut to its margin",
	"paper_order leverage_too_high", "leverage above the tier's", "adding at another leverage",
	"waiting order came to open more", "waiting order cancelled as it triggered", "trailing stop lowered",

	"funding paid by a long", "funding paid by a short", "funding received by a long", "funding received by a short",
	"funding at midnight", "position outlasted its venue's trading",

	"long liquidated from mark_candle", "long liquidated from candle", "long liquidated from mark",
	"short liquidated from mark_candle", "short liquidated from candle", "short liquidated from mark",
	"stop saved a long", "stop saved a short", "late stop warned of",
	"stop met beyond the liquidation price", "stop would have slipped beyond the liquidation price",
})

var spotOutcomes = slices.Concat(cryptoOutcomes, []string{
	"paper_order order_id_reused", "paper_order possible_duplicate", "paper_order symbol_not_allowed",
	"paper_order too_many_orders_today", "paper_order limit_not_marketable", "paper_order below_minimum",
	"paper_order insufficient_liquidity", "priced from quote", "priced from book", "priced from candle",

	"large sell of exactly what is held", "large sell exempted", "sell of a percentage",
	"buy with all the cash, priced from quote", "buy with all the cash, priced from book", "equal order warned of",
	"second stop warned of",

	"day started from opening_balance", "day started from midnight", "day started from first_measurement",
	"day started from first_order", "drawdown lifted",

	"set_exits invalid_order", "set_exits insufficient_position", "sells replaced by exits", "exit as a percentage",
	"exit shows what is left", "trailing stop raised by a quote", "trailing stop filled from quote",

	"amend_order filled", "amend_order replayed", "amend_order invalid_order", "amend_order order_not_open",
	"amend_order unknown_order", "amend_order order_too_large",

	"entry and exit in one candle", "fill in a gap", "fill in a candle without volume",

	"order held up by its delisted coin", "order held up by its coin's candles", "cancel of all left a coin out",
	"coin settled while another was held up", "quote passed over for a coin that is behind",
	"buy filled while another coin was behind", "sell filled while another coin was behind",
	"buy held up by an outage", "measuring held up by an outage", "sell filled while the books were well behind",
	"amend_order settling", "set_exits settling", "old fill not measured", "import resumed coins at different places",
	"trailing stop raised while read by the hour", "call ran out of time",

	"cancel_order cancelled", "cancel_order unchanged", "cancel_order settling", "cancel_order order_not_open",
	"cancel_order unknown_order", "several cancelled at once", "force_cancel cancelled", "resume done",
	"resume unchanged", "reset done", "write_off done", "order on a halted coin", "absurd tick",
})

var stocksOutcomes = slices.Concat(outcomes, []string{
	"order queued at night", "order queued at a weekend", "order queued on a holiday", "order refused at a last trade",
	"queued buy met the open, from a candle", "queued sell met the open, from a candle",
	"queued buy met the open, from a quote", "quote left to the opening bar",
	"queued sum became shares", "queued buy with all the cash", "queued sell cut to what is held",
	"queued buy could not be paid", "queued limit cancelled at the open", "queued limit went on waiting",
	"lone trailing stop raised", "lone trailing stop filled", "day order lapsed", "day order lapsed on a half day",

	"overnight gap past a stop to buy", "overnight gap past a stop to sell",
	"overnight gap past a limit to buy", "overnight gap past a limit to sell",
	"target met at the open that filled its buy",

	"forward split of a position", "forward split of a waiting buy", "forward split of an exit",
	"forward split of a trailing stop", "reverse split of a position", "reverse split of a waiting buy",
	"reverse split of an exit", "reverse split of a trailing stop", "split of a queued order", "split of a buy's exits",
	"split rounded a position down", "split left nothing of a position", "split left nothing of an order",
	"dividend paid", "dividend paid on the day of a split",

	"action booked late", "action booked sessions later", "read while splits were unknown",
	"action booked with the switch on",
	"switch tripped on the day of a split: false", "switch tripped on the day of a split: true",
	"switch tripped on the day of a dividend: false", "switch tripped on the day of a dividend: true",
})
