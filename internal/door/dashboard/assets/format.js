// Rounds for display. Amounts arrive as decimal strings, which Intl formats from their digits.

import { el } from "./dom.js";

function formatter(options, suffix = "") {
  const format = new Intl.NumberFormat("en-US", { signDisplay: "negative", ...options });
  return (amount) => (amount == null ? "unknown" : format.format(amount).replace("-", "−") + suffix);
}

const twoDecimals = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
const sixDigits = formatter({ maximumSignificantDigits: 6 });

export const cents = formatter(twoDecimals);
export const whole = formatter({ maximumFractionDigits: 0 });
export const quantity = formatter({ maximumFractionDigits: 8 });
export const percent = formatter(twoDecimals, "%");
export const wholePercent = formatter({ maximumFractionDigits: 0 }, "%");
export const ratio = formatter(twoDecimals);
export const chance = formatter({ style: "percent", maximumSignificantDigits: 3 });
export const price = (amount) => (amount >= 100 ? cents(amount) : sixDigits(amount));

const withSign = (format) => (amount) => {
  const text = format(amount);
  return el({ "+": "span.good", "−": "span.bad" }[text[0]] ?? "span", text);
};

export const gain = withSign(formatter({ ...twoDecimals, signDisplay: "exceptZero" }));
export const change = withSign(formatter({ ...twoDecimals, signDisplay: "exceptZero" }, "%"));

const clock = { timeZone: "UTC", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
const short = new Intl.DateTimeFormat("en-GB", clock);
const long = new Intl.DateTimeFormat("en-GB", { ...clock, year: "numeric" });

export const when = (time) => short.format(new Date(time));
export const fullTime = (time) => long.format(new Date(time));
export const coin = (symbol) => symbol.replace(/(USDT|-PERP)$/, "");
export const shares = (amount) => `${quantity(amount)} ${Number(amount) === 1 ? "share" : "shares"}`;
export const times = (leverage) => `${quantity(leverage)}×`;
export const funding = (paid) => `funding ${paid < 0 ? "received" : "paid"} ${cents(paid.replace("-", ""))}`;
export const counted = (n, noun, plural = noun + "s") => `${whole(n)} ${n === 1 ? noun : plural}`;
export const listOf = (items) => new Intl.ListFormat("en-GB").format(items);
export const evidenceOf = ({ evidence }) => (evidence === "edge" ? el("strong.good", "Edge") : { no_edge: "No edge", too_little: "Too little" }[evidence]);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
