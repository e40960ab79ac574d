// Lists the positions, and under them the cash and the equity that they add up to.

import { el, fill, table } from "./dom.js";
import { capitalised, cents, coin, funding, gain, price, quantity, times, whole } from "./format.js";
import { words } from "./market.js";

// A stock's mark says so when it is no bid.
const markOf = (p) => [price(p.mark), p.price_basis && el("small", p.price_basis.replace("_", " "))];

const figuresOf = (p) => [quantity(p.quantity), price(p.avg_cost), markOf(p), cents(p.value), gain(p.unrealized_pnl)];

const coinRows = (p) => [[el("strong", coin(p.symbol)), ...figuresOf(p)]];

// More columns would not fit, so the rest has a line of its own.
function perpetualRows(p) {
  const side = el(`span.side.${p.side}`, `${capitalised(p.side)} ${times(p.leverage)}`);
  const liquidation = Number(p.liquidation_price) === 0 ? "No price liquidates it" : `Liquidation at ${price(p.liquidation_price)}`;
  const rest = [liquidation, `Margin ${cents(p.margin)}`, capitalised(funding(p.funding_paid))];
  return [[[el("strong", coin(p.symbol)), " ", side], ...figuresOf(p)], [el("span.spread.muted", rest.map((text) => el("span", text)))]];
}

export function showPositions({ market, market_open, positions, cash, reserved_cash, equity, unrealized_pnl }) {
  const [rowsOf, name, cost] = market === "perps" ? [perpetualRows, "Contract", "Entry"] : [coinRows, capitalised(words.asset), "Average cost"];
  const rows = positions.flatMap(rowsOf);
  rows.push([["Cash", reserved_cash > 0 && el("span.muted", ` (${whole(reserved_cash)} reserved)`)], "", "", "", cents(cash), ""]);
  rows.push([el("strong", "Equity"), "", "", "", el("strong", cents(equity)), gain(unrealized_pnl)]);
  const closed = market_open === false && positions.length > 0 && el("p.muted.rest", "The market is closed, so the marks are the last close.");
  fill("positions", table([name, words.quantity, cost, "Mark", "Value", "Unrealized"], rows), closed);
}
