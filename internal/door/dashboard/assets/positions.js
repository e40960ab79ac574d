// Lists the positions, and under them the cash and the equity that they add up to.

import { el, fill, table } from "./dom.js";
import { capitalised, cents, coin, gain, price, quantity, times, whole } from "./format.js";

// A market's columns come before the value and the unrealized P&L.
const coins = {
  headings: ["Coin", "Quantity", "Average cost", "Mark"],
  cells: (p) => [el("strong", coin(p.symbol)), quantity(p.quantity), price(p.avg_cost), price(p.mark)],
};

const perpetuals = {
  headings: ["Contract", "Quantity", "Entry", "Mark", "Liquidation", "Margin", "Funding paid"],
  cells: (p) => [
    [el("strong", coin(p.symbol)), " ", el(`span.side.${p.side}`, `${capitalised(p.side)} ${times(p.leverage)}`)],
    quantity(p.quantity), price(p.entry_price), price(p.mark),
    Number(p.liquidation_price) === 0 ? "none" : price(p.liquidation_price), cents(p.margin), cents(p.funding_paid),
  ],
};

export function showPositions({ market, positions, cash, reserved_cash, equity, unrealized_pnl }) {
  const { headings, cells } = market === "perps" ? perpetuals : coins;
  const blanks = headings.slice(1).map(() => "");
  const rows = positions.map((p) => [...cells(p), cents(p.value), gain(p.unrealized_pnl)]);
  rows.push([["Cash", reserved_cash > 0 && el("span.muted", ` (${whole(reserved_cash)} reserved)`)], ...blanks, cents(cash), ""]);
  rows.push([el("strong", "Equity"), ...blanks, el("strong", cents(equity)), gain(unrealized_pnl)]);
  fill("positions", table([...headings, "Value", "Unrealized"], rows));
}
