// Holds the words of the account's market, and says when that is open.

import { fill } from "./dom.js";
import { when } from "./format.js";

const crypto = { currency: "USDT", asset: "coin", quantity: "Quantity" };
const stocks = { currency: "USD", asset: "stock", quantity: "Shares" };

export const words = { ...crypto };

// A page shows one account, and whichever of its answers comes first tells the market.
export function useWordsOf(market) {
  Object.assign(words, market === "stocks" ? stocks : crypto);
  fill("currency", words.currency);
}

// Only a stocks account has hours.
export function hoursOf({ market_open: isOpen, next_open, next_close }) {
  if (isOpen === undefined) return null;
  return isOpen ? `Market open until ${when(next_close)} UTC` : `Market closed until ${when(next_open)} UTC`;
}
