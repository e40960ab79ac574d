package model_test

// spotOutcomes are those that a run must have met, or it has shown too little.
var spotOutcomes = []string{
	"paper_order filled", "paper_order open", "paper_order preview", "paper_order replayed",
	"paper_order invalid_order", "paper_order order_id_reused", "paper_order possible_duplicate",
	"paper_order kill_switch", "paper_order symbol_not_allowed", "paper_order too_many_orders_today",
	"paper_order settling", "paper_order no_quote", "paper_order risk_unknown", "paper_order limit_not_marketable",
	"paper_order below_minimum", "paper_order order_too_large", "paper_order position_too_large",
	"paper_order insufficient_position", "paper_order insufficient_liquidity", "paper_order insufficient_cash",
	"priced from quote", "priced from book", "priced from candle",

	"largest order passed", "large sell of exactly what is held", "large sell exempted", "sell of a percentage",
	"buy with all the cash, priced from quote", "buy with all the cash, priced from book",
	"equal order warned of", "second stop warned of",

	"day started from opening_balance", "day started from midnight", "day started from midnight's closes",
	"day started from first_measurement", "day started from first_order", "drawdown lifted",

	"set_exits open", "set_exits invalid_order", "set_exits insufficient_position", "sells replaced by exits",
	"exit as a percentage", "exit shows what is left",
	"trailing stop raised by a quote", "trailing stop raised by a candle",
	"trailing stop filled from quote", "trailing stop filled from candle",

	"amend_order open", "amend_order filled", "amend_order replayed", "amend_order invalid_order",
	"amend_order order_not_open", "amend_order unknown_order", "amend_order order_too_large", "exit amended",

	"low first was worse", "high first was worse", "entry and exit in one candle", "fill in a gap",
	"fill in a candle without volume",

	"order held up by its delisted coin", "order held up by its coin's candles", "cancel of all left a coin out",
	"coin settled while another was held up", "quote passed over for a coin that is behind",
	"buy filled while another coin was behind", "sell filled while another coin was behind",
	"buy held up by an outage", "measuring held up by an outage", "sell filled while the books were well behind",
	"amend_order settling", "set_exits settling", "old fill not measured", "import resumed coins at different places",
	"fill while read by the hour", "trailing stop raised while read by the hour", "call ran out of time",

	"cancel_order cancelled", "cancel_order unchanged", "cancel_order settling", "cancel_order order_not_open",
	"cancel_order unknown_order", "several cancelled at once", "force_cancel cancelled",
	"resume done", "resume unchanged", "reset done", "write_off done",
	"order on a halted coin", "absurd tick", "account imported", "clock turned back",
}
