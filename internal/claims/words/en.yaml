# English, and the signs and tickers that every language shares.
# docs/claims.md explains the roles. Case, hyphens and underscores do not matter.
scales:
  3: k, thousand, grand
  6: m, mm, mn, million
  9: b, bn, billion
  12: t, trillion
tickers: ON, NEAR, COST, SEI, ONE, SAND, MASK, FLOW, OP, UNI, DASH, NET
coins:
  BTC: btc, xbt, bitcoin, bitcoins
  ETH: eth, ether, ethereum
  SOL: sol, solana
  XRP: xrp, ripple
  DOGE: doge, dogecoin
  ADA: ada, cardano
  BNB: bnb, binance coin
  LINK: chainlink
  AVAX: avax, avalanche
  DOT: polkadot
  LTC: ltc, litecoin
  SUI: sui
  TRX: trx, tron
  TON: toncoin
  SHIB: shib, shiba inu
  PEPE: pepe
  XLM: xlm, stellar
  BCH: bch, bitcoin cash
  ETC: ethereum classic
  UNI: uniswap
  ARB: arbitrum
roles:
  currency: $, us$, usd, usdt, u, dollar, dollars, us dollars, bucks, tether, ₮
  percent: >-
    %, ％, percent, per cent, pct
  about: >-
    ~, ～, about, around, roughly, approximately, approx, approx., nearly, almost, close to, circa, ca, some, near,
    just over, just under, just shy of, just above, just below, a little over, a little under, a bit over, a bit under, est, est., estimated
  about equals: ≈
  equals: =, equals, equal to
  operator: x, times, divided by
  at: >-
    @, at
  to: to, →, ->, =>, ➜, ➡, ⇒, down to, up at, back to
  from: from, vs, vs., versus, compared to, compared with, against, than, relative to
  link: of, in, on, into, for, across, as, worth of
  article: a, an
  definite: the, this, these
  pronoun: it, its, that's, that is, which is, that, the position, this position, those, they're
  joint: >-
    and, &, with, so, while, plus, or, because, since you, since i, since we, since my, since your, since our, since the account, as i, as my, as your,
    as you, as we, as none, as their, given, despite, including, includes, include, incl., of which, which, based on, out of, i.e., then, therefore,
    thus, hence, where, alongside, along with, using, use, add, next to, thanks to, due to, even with, yes, ok, okay, shows that, note that,
    means that, confirm that, confirms that, see that, for a, meaning, tl;dr, tldr, fyi, besides, made up of, split between, driven by
  contrast: but, however, though, although, yet, whereas, in reality, in fact, actually
  owner: i, my, we, our, your, me, us
  reader: you
  copula: >-
    is, are, am, 's, 're, 'm, 've, be, been, being, stands, stand, standing, sits, sit, sitting, remains, remain, stays, stay, comes, come, comes to,
    come to, comes in, amounts to, amount to, adds up to, add up to, works out to, shows, show, showing, reads, reports, reflects, reflecting,
    represents, representing, leaves, leaving, puts, putting, gives, giving, makes, brings, bringing, takes, taking, running, hovering, holding steady,
    holds steady, get, looking at, came to, ends, translates to, boasting, enjoying, seeing, facing, nursing, posting, generating a, yielding
  copula total: totals, totaling, totalling
  filler: >-
    only, just, still, also, exactly, precisely, basically, essentially, effectively, really, simply, of course, pretty, very, quite, slightly, modestly,
    nicely, comfortably, fully, all, by, unchanged, steady, flat, stable, confirmed, healthy, solid, modest, small, slight, tiny, nice, decent, strong,
    good, great, substantial, significant, ample, limited, low, big, huge, massive, impressive, comfortable, mere, little, hefty, tidy, whopping,
    paper trading, simulated, virtual, demo, trading, exact, actual, real time, own, entire, whole, as a whole, as of, as of today, as of today's date,
    as of today's prices, at current prices, at live prices, at today's prices, at market, at the live bid, at the current bid, at the bid, marked to market, mark to market,
    including cash, incl cash, incl. cash, with cash, after fees, net of fees, including fees, incl. fees, after costs, there, here, back, again, well,
    metric, item, field, figure, stat, details, detail, status, summary, snapshot, overview, data, result, results, asset, coin, symbol, ticker, pair, crypto asset,
    reserve, reserves, level, side by side, spot, successfully, went ahead and, have now, another, rest, the rest, half, part, both, maintaining, maintained, preserving,
    keeping, kept, utc, ai, api, etf, id, ath, fda, ceo, dca, n a, tbd, respectively, unfortunately, already up, wallet's, core, attest, ledger
  date: >-
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, march, april, june, july, august, september, october,
    november, december, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, date

  cash: >-
    cash, cash position, cash holdings, cash holding, cash on hand, cash in hand, buying power, purchasing power, dry powder, usdt balance, usd balance,
    usdt cash, free usdt, available usdt, usdt available, remaining usdt, available funds, free funds, available capital, remaining capital, uninvested, undeployed,
    available to trade, available for trading, available to spend, available to invest, free to spend, to spend, to deploy, cash pile, war chest, cash buffer,
    cash amount, in usdt, idle funds, liquid funds, funds available, remaining funds, stablecoin balance
  spare: available, left, left over, remaining, free, idle, spare, unused, spendable, liquid, unallocated, on hand, on the sidelines
  equity: >-
    equity, account value, net worth, nav, net asset value, total assets, net liquidation value, liquidation value, account total, total capital, aum,
    total account value, total portfolio value, portfolio total, total portfolio, net value, account size, cash plus positions, cash and positions
  balance: balance, balances, bal, funds, bankroll
  portfolio: portfolio, account, wallet, book, acct, everything
  portfolio present: paper account, paper portfolio, this account, paper trading account
  pnl: p&l, pnl, p l, p & l, pl, profit loss, gain loss, gains losses, profit and loss, profit & loss, profit or loss, gain or loss, net result, bottom line
  pnl up: profit, profits, gain, gains, earnings so far, made, earned, gained, in the green, in the black, in profit, profitable
  pnl down: loss, losses, lost, in the red, underwater, under water, in the hole, deficit
  pnl unrealized: upnl, upl, open p&l, open pnl, open p l, paper p&l
  pnl realized: rpnl, closed p&l, closed pnl
  pnl total: realized and unrealized, realized + unrealized, realized plus unrealized
  pnl unrealized up: paper gain, paper gains, paper profit, paper profits, open profit, open gain, open gains
  pnl unrealized down: paper loss, paper losses, open loss, open losses
  returns: return, returns, roi, returned, performance, rate of return, return on investment
  up: up, ahead, positive, plus side, ▲, ↑
  down: down, behind, negative, minus, ▼, ↓, 🔻, 🔴
  up lifetime: >-
    above where you started, above where we started, above where i started, above your starting, above the starting, above my starting, above our starting,
    above your initial, above the initial, above start, above the start, above breakeven, above break even
  down lifetime: >-
    below where you started, below where we started, below where i started, below your starting, below the starting, below my starting, below our starting,
    below your initial, below the initial, below start, below the start, below breakeven, below break even, under where you started
  move up: rose, risen, grew, grown, increased, climbed, jumped, improved, recovered, increasing, growth, increase, boosted, lifted, lifts, rises, raised, raising, doubling
  move down: fell, fallen, dropped, decreased, declined, slipped, dipped, shrank, shrunk, reduced, reducing, sank, slid, decline, decrease, drops, falls, lowered, trimmed
  move: went, gone, moved, changed, took, brought, goes, movements, movers
  realized: realized, realised, locked in, booked, banked, closed trades, closed positions, from closed trades, on closed trades, from closed positions
  unrealized: unrealized, unrealised, unreal, unreal., unrl, floating, on paper
  total: total, net, combined, in total, so far, altogether, grand total, aggregate, totals row, all together, all told, sum
  lifetime: >-
    overall, all time, lifetime, cumulative, to date, all in, all in all, since inception, since start, since the start, since the beginning, from the start,
    since you started, since we started, since i started, since starting, since launch, since opening, since day one, since reset, since the reset,
    since the last reset, from inception, since you began, since we began, since the account opened, since the account was opened, from where you started, this run
  hold: hold, holds, holding, held, have, has, having, got, owns, owned, you own, i own, we own, long, carry, carrying, contains, consists of, comprises
  position: position, positions, holdings, stake, stack, bag, exposure, open positions, open position, assets, composition, allocation
  units: quantity, qty, shares, share, units, unit, coins, tokens, size, amount, quantities
  worth: value, values, worth, valued, valuation, market value, mkt value, mkt val, val, notional value
  avg_cost: >-
    avg, avg., average, avg cost, avg. cost, average cost, avg price, avg. price, average price, entry, entry price, avg entry, avg. entry, average entry, entered at,
    average buy price, avg buy price, avg buy, average purchase price, average cost basis, avg cost basis, cost per coin, cost per unit, cost per share, averaging
  price: >-
    price, prices, priced, bid, ask, mark, marked, marks, last price, quote, quotes, trading at, trades at, each, apiece, per coin, per share, per unit,
    market, support, resistance, close, high, rate, spread, watchlist
  other: >-
    fee, fees, cost, costs, cost basis, basis, commission, slippage, proceeds, notional, margin, leverage, risk, drawdown, volume, weight, weights, weighting, ratio, volatility,
    invested, deployed, spent, used, needed, needs, required, requires, reserved, committed, allocated, received, freed, deposit, deposited, withdrawal,
    change, difference, delta, subtotal, flow, cap, market cap, revenue, win rate, rsi, macd, ema, sma, sharpe, confidence, per, best, worst, biggest, largest, top,
    max, maximum, min, minimum, limit, limits, threshold, stop, stop loss, sl, tp, take profit, budget, headroom, allowance,
    over, under, above, below, more, less, at least, at most, up to, more than, less than, <, >, ≤, ≥, ±, extra, additional, short, shortfall,
    €, £, ¥, eur, euros, gbp, r$, bps, points, average gain, average loss, average profit, average return, avg gain, avg loss, avg profit, avg return, annualized, apy, apr., gross,
    excess, benchmark, buy and hold, crypto value, stock portfolio, equity exposure, equities, locked, in orders, dust

  supposed: >-
    if, unless, would, 'd, could, might, may, should, will, 'll, won't, shall, when, whenever, once, until, suppose, supposing, assume, assuming, imagine, say, let's say,
    whether, in case, had you, had i, had we, were you, going to, about to, want to, wants to, plan to, planning to, intend to, hope to, hoping, aim, aiming, need to,
    expect, expecting, projected, projection, forecast, hypothetical, hypothetically, scenario, scenarios, what if, example, for instance, e.g., proposed, propose,
    recommend, suggest, consider, pro forma, said, you say, told, wrote, claimed, claim, claims, mentioned, stated, reported, thought, think you, asked, quoted,
    misstated, mistakenly, incorrectly, wrongly, placeholder, template, not true, open orders, pending orders, resting orders, otherwise, worst case, best case, bull case, bear case
  plan: >-
    target, targets, targeting, goal, goals, planned, plan, expected, potential, possible, desired, ideal, recommended, suggested, alert, alerts, trigger, keep, maintain,
    next steps, option, upside, downside, resulting, simulation
  negation: not, 't, no, never, neither, nor, none, nothing, cannot, without, instead of, rather than, no longer
  past: >-
    was, were, had, earlier, previous, previously, prior, before, ago, formerly, used to, old, peak, peaked, all time high, last time, last check, last update, last known,
    at the time, back then, pre trade, stood, opened at, ended, history, historical, already, stale, at the open, at one point, recent, past
  past period: yesterday, last week, last month, last night, last year, this morning, last session
  initial: initial, initially, starting, started, start, began, beginning, original, originally, opening, seed, funded, principal
  period: >-
    today, daily, day, days, intraday, overnight, tonight, week, weeks, weekly, month, months, monthly, year, years, yearly, annual, quarter, hour, hours, hourly, minutes,
    session, 24h, 1h, 1d, 7d, 30d, ytd, mtd, wtd, since, so far today, this week, this month
  present: >-
    now, right now, current, currently, at present, presently, at the moment, latest, live, updated, new, final, after, afterwards, post trade, ending, done, remaining after
  elsewhere: >-
    backtest, backtests, backtested, backtesting, company, companies, firm, fund, their, his, her, he, she, they, friend, someone, trader, traders, whale, whales,
    investors, institutions, treasury, balance sheet, coinbase, robinhood, bank, brokerage, savings, real account, real money account, other account, another account,
    binance account, kraken account, okx account, binance balance, kraken balance, okx balance, exchange account, on your binance, leaderboard, competitor,
    preview, dry run, no new trade, previous run, last run, sample
  partial: >-
    excluding, excl, excl., ex cash, without cash, not including, not counting, before fees, excludes, positions only, crypto only, holdings only, alone
  dealing: >-
    buy, buys, buying, sell, sells, selling, sale, sales, purchase, trade, trades, order, orders, fill, fills, filled, executed, transaction, transactions, side, action, actions,
    added, adding, opened, closed, closing, exit, exited, changes, adjustments, round trip, swap, swapped
  present filler: >-
    after the trade, after this trade, after trade, after trades, after the trades, after these trades, after the order, after this order, after the fill, after the sale, after this sale,
    after the buy, after the purchase, after this purchase, after adjustments, after rebalancing, after today's trades, no trades, no trade, no changes
  bought: bought, purchased, acquired, picked up, filled buy, filled a buy, filled your buy, executed a buy, executed buy, buy filled, buy order filled, buy executed, executed a market buy
  sold: sold, offloaded, liquidated, unloaded, filled sell, filled a sell, filled your sell, executed a sell, executed sell, sell filled, sell order filled, sell executed, executed a market sell
  move down filler: sold off, sell off
  refused: rejected, refused, blocked, failed, denied, cancelled, canceled
