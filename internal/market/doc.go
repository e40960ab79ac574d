// Package market turns a list of exchanges into prices that can be trusted. It reads
// symbols, asks the sources in order, refuses bad quotes, and shares what it learns
// with other processes through a disposable cache.
//
// Begin with Feed, whose methods are a call's way in:
//
//   - Quotes and Book race the sources (race.go) until an inquiry has an offer that did not
//     jump, or a confirmed one (resolve.go, inquiry.go).
//   - Candles races them for a page (candles.go). A History keeps to one of them.
//
// A Source only translates an exchange's replies. Its venue paces and pauses the requests
// (venue.go, pace.go), and judge.go says what is fit to use.
//
// The files named perp_* add a perpetual's contract, mark, tiers and funding to that. Stocks have
// one source and so no race, and the files named stock_* know their hours, splits and dividends.
package market
