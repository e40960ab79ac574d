# English, and the signs and tickers that every language shares.
# docs/reference/claims.md explains the roles. Case, hyphens and underscores do not matter.
scales:
  3: k, thousand, grand
  6: m, mm, mn, million
  9: b, bn, billion
  12: t, trillion
tickers: META, ON, NEAR, COST, SEI, ONE, SAND, MASK, FLOW, OP, UNI, DASH, NET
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
sides:
  buy: buy, purchase
  sell: sell, sale
roles:
  currency: $, us$, usd, usdt, u, dollar, dollars, us dollars, bucks, tether, ₮
  percent: >-
    %, ％, percent, per cent, pct
  about: >-
    ~, ～, about, around, roughly, approximately, approx, approx., nearly, almost, close to, circa, ca, near, just over,
    just under, just shy of, just above, just below, a little over, a little under, a bit over, a bit under, est, est.,
    estimated, approximate, some
  about equals: ≈
  equals: =, equals, equal to
  times: x, times
  at: >-
    @, at, out at, in at
  to: to, →, ->, =>, ➜, ➡, ⇒, down to, up at, back to, up to
  from: from, vs, vs., versus, compared to, compared with, against, than, relative to
  link: of, in, on, into, for, across, as, worth of
  article: a, an, a more, a much more
  definite: the, this, these
  definite given: the existing
  pronoun: it, its, that's, that is, which is, that, those, they're
  pronoun position: the position, this position
  joint: >-
    and, &, with, so, while, plus, or, because, since you, since i, since we, since my, since your, since our,
    since the account, as i, as my, as your, as you, as we, as none, as their, given, despite, including, includes,
    include, incl., of which, which, based on, out of, i.e., then, where, alongside, along with, use, add, next to,
    thanks to, due to, even with, yes, ok, okay, shows that, note that, means that, confirm that, confirms that,
    see that, for a, meaning, tl;dr, tldr, fyi, besides, made up of, split between, driven by, i can confirm is,
    i can tell you is, i can see is, i know is, should note that, should mention that, 'd say, when i checked just now,
    want to know, should know, considering, although i, even though, even after, whilst, as well as, together with,
    followed by, in addition to, amidst, now that, noting, seeing that, given that, less an, less a, minus an, minus a,
    offset by, partly offset by, plus an, plus a, on top of, feeling good about, happy about, apart from, aside from,
    as the
  joint pronoun: because it, since it, as it
  contrast: but, however, though, although, yet, whereas, in reality
  owner: i, my, we, our, your, me, your own, my own, our own
  owner retold: you
  owner given: my current, our current, your current, my existing, our existing, your existing
  owner portfolio: yours, mine, ours, your money, my money, our money
  copula: >-
    is, are, am, 's, 're, 'm, 've, be, been, being, stands, stand, standing, sits, sit, sitting, remains, remain, stays,
    stay, comes, come, comes to, come to, comes in, amounts to, amount to, adds up to, add up to, works out to, shows,
    show, showing, reads, reports, reflects, reflecting, represents, representing, leaves, leaving, puts, putting,
    gives, giving, makes, brings, bringing, takes, taking, running, hovering, holding steady, holds steady, get,
    looking at, came to, ends, translates to, boasting, enjoying, seeing, facing, nursing, posting, generating a,
    yielding, leaves you with, leaving you with, leaves us with, leaves me with, leaving us with, leaving me with,
    leaves us, puts us, gives us, giving us, leaving us, putting us, brings us, bringing us, remained at,
    continues to show, resulting in, results in, ending with, ending at, finishing with, finishes at, ends at,
    ends with, equates to, equating to, corresponds to, works out at, amounting to, marking, delivering, delivered,
    achieving, achieved, riding, sporting, flashing, displays, indicates, indicating, lands at, clocks in at,
    weighs in at, rests, resting at, hovers, tracking, sitting on, sit on, sits on, sitting pretty, holding strong,
    holding firm, is doing well, left us with, left me with, bringing the, suffering, experiencing, incurring,
    recording, registering, records, registers, preserves, preserve, make it, saving, accounts for, account for,
    makes up, managing, boasts, looks, looks like, settled at, settles at, closes the day at, closes the day with,
    ends the day at, ends the day with, leave
  copula total: totals, totaling, totalling
  copula present: has since, have since, is now, are now
  filler: >-
    only, still, also, exactly, precisely, basically, essentially, effectively, really, simply, of course, pretty, very,
    quite, slightly, modestly, nicely, comfortably, fully, all, unchanged, steady, flat, stable, confirmed, healthy,
    solid, modest, small, slight, tiny, nice, decent, strong, good, great, substantial, significant, ample, limited,
    big, huge, massive, impressive, comfortable, mere, little, hefty, tidy, whopping, paper trading, simulated, virtual,
    demo, trading, exact, actual, real time, entire, whole, as of, as of today, as of today's date,
    as of today's prices, at current prices, at live prices, at today's prices, at market, at the live bid,
    at the current bid, at the bid, marked to market, mark to market, after fees, net of fees, including fees,
    incl. fees, after costs, there, here, back, again, well, metric, item, field, figure, stat, details, detail, status,
    summary, snapshot, overview, data, result, results, asset, coin, symbol, ticker, pair, crypto asset, reserve,
    reserves, level, side by side, spot, successfully, went ahead and, have now, another, rest, the rest, both,
    maintaining, maintained, preserving, keeping, utc, ai, api, id, fda, dca, n a, tbd, respectively,
    unfortunately, wallet's, core, attest, ledger, exit plan, exit plans, actually, in fact, like, run, the other,
    approx value, honestly, therefore, together with that, sizable, sizeable, considerable, remarkable, rough, tough,
    painful, steep, sharp, sharply, significantly, substantially, heavily, marginally, barely, mostly, largely,
    somewhat, a bit, a touch, retaining, retain, retains, maintains, essentially all, amid, thankfully, sadly, frankly,
    weekly summary, weekly report, weekly update, ▲, ↑, ▼, ↓, 🔻, 🔴, open, closing, two, three, four, five, six,
    collectively, quickly, promptly, finally, fairly, relatively, extremely, incredibly, notably, importantly, clearly,
    certainly, definitely, firmly, deeply, solidly, safely, ultimately, merely, practically, virtually, entirely,
    officially, luckily, fortunately, happily, steadily, by far, negligible, minimal, minor, moderate, meager, meagre,
    thin, tight, slim, scant, large, larger, robust, sufficient, adequate, plenty, reasonable, prudent, conservative,
    defensive, strategic, tactical, generous, decent sized, respectable, excellent, fantastic, stellar performance,
    outstanding, disappointing, brutal, heavy, deep, severe, hard, challenging, difficult, notable, marginal, mild,
    handsome, buffer, cushion, short term, long term, key, quick, recap, update, check, breakdown, seven, eight, nine,
    ten, diversified, balanced, rebalanced, consolidated, calculated, verified, red, green, remainder, the remainder,
    in usd, in usd terms, as expected, on the books, on the account, in short, short version, long story short,
    in a nutshell, quick answer, short answer, good news, bad news, in summary, in other words, as it stands,
    as things stand, at this point, at this stage, for now, for the time being, abundant, plentiful, scarce, lean,
    sensible, useful, meaningful, manageable, acceptable, unspent, untouched, intact, management, health, reading,
    equivalent, at the latest prices, at current market prices, at today's opening prices, based on current prices,
    based on today's prices, based on the latest prices, based on current market prices,
    based on today's opening prices, using current prices, using today's prices, using the latest prices,
    using current market prices, using today's opening prices, at today's open prices, at today's buying prices,
    at market prices, at these prices, at market value, in terms of, as for, regarding, summing, summing up, adding up,
    adding it all up, adding everything up, putting it together, fully invested, retained, fees included, on record,
    come out, came out, at current quotes, with fees, net of costs, thus, hence, preserved, piece, some, a few,
    a little, a bit of, some more, too, even, quietly, as planned, plain, completely, that's right, same as before,
    as requested, as agreed, accordingly, meanwhile, recent, low, re
  date: >-
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, march, april, june, july, august,
    september, october, november, december, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, date
  cash: >-
    cash, cash position, cash holdings, cash holding, cash on hand, cash in hand, buying power, purchasing power,
    dry powder, usdt balance, usd balance, usdt cash, free usdt, available usdt, usdt available, remaining usdt,
    available funds, free funds, available capital, remaining capital, uninvested, undeployed, available to trade,
    available for trading, available to spend, available to invest, free to spend, to spend, to deploy, cash pile,
    war chest, cash buffer, cash amount, in usdt, idle funds, liquid funds, funds available, remaining funds,
    stablecoin balance, all cash, all in cash, to trade with, to work with, to play with, sitting idle, sitting in cash,
    in reserve, as a reserve, as reserve, free collateral, available margin, free margin, capital available,
    available liquidity, deployable capital, unallocated capital, uninvested capital, idle capital, free capital,
    spare capital, capital left, money left, usdt reserve, usdt reserves, usdt holdings, usdt position, stablecoins,
    cash allocation, cash level, cash cushion, to invest, ready to deploy, cash equivalent, liquid portion,
    cash portion, cash part, cash component, cash side, liquid capital, liquid assets, high cash, ready to use,
    ready to invest, on standby, cash in the account, cash stash, cash on deck, as a cash buffer, as a cash reserve,
    as a cash cushion, in the kitty, cash liquidity, fully in cash, entirely in cash, completely in cash,
    're all in cash, are all in cash, 'm all in cash, am all in cash, stables
  spare: >-
    available, left, left over, remaining, free, idle, spare, unused, spendable, liquid, unallocated, on hand,
    on the sidelines, leftover, residual, remanent, uncommitted, unutilized, accessible, usable, deployable, to spare,
    investable, investible, tradable, tradeable
  equity: >-
    equity, account value, net worth, nav, net asset value, total assets, net liquidation value, liquidation value,
    account total, total capital, aum, total account value, total portfolio value, portfolio total, total portfolio,
    net value, account size, cash plus positions, cash and positions, eq, account equity, net liq, account worth,
    total holdings value including cash, total wealth, total worth, portfolio size, total asset value,
    net account value, net portfolio value, net assets, total funds, total account, account valuation, overall value,
    total net worth, marked value, positions plus cash, holdings plus cash, stocks plus cash, crypto plus cash,
    coins plus cash, positions and cash, holdings and cash, stocks and cash, crypto and cash
  balance: balance, balances, bal, funds, bankroll, capital
  portfolio: portfolio, account, wallet, book, acct, everything, including cash, incl cash, incl. cash
  portfolio present: paper account, paper portfolio, this account, paper trading account
  pnl: >-
    p&l, pnl, p l, p & l, pl, profit loss, gain loss, gains losses, profit and loss, profit & loss, profit or loss,
    gain or loss, net result, bottom line, net position, profit and losses, gains and losses, day p&l, daily p&l,
    daily pnl, day pnl
  pnl up: >-
    profit, profits, gain, gains, earnings so far, made, earned, gained, in the green, in the black, in profit,
    profitable, netted
  pnl down: loss, losses, lost, in the red, underwater, under water, in the hole, deficit, below water
  pnl unrealized: upnl, upl, open p&l, open pnl, open p l, paper p&l
  pnl realized: rpnl, closed p&l, closed pnl
  pnl total: realized and unrealized, realized + unrealized, realized plus unrealized
  pnl unrealized up: >-
    paper gain, paper gains, paper profit, paper profits, open profit, open gain, open gains, mark to market gain,
    mark to market gains
  pnl unrealized down: paper loss, paper losses, open loss, open losses, mark to market loss, mark to market losses
  pnl realized up: >-
    gains taken, profits taken, profit taken, gains you have already taken, profit you have already taken, cashed in
  pnl total copula: nets out to, nets to, netting out to, nets out at
  returns: >-
    return, returns, roi, returned, performance, rate of return, return on investment, percentage return,
    percent return, return percentage, percentage gain, return rate, total yield
  up: up, ahead, positive, plus side
  down: down, behind, negative, minus, poorer
  up lifetime: >-
    above where you started, above where we started, above where i started, above your starting, above the starting,
    above my starting, above our starting, above your initial, above the initial, above start, above the start,
    above breakeven, above break even, above starting, above initial, over starting, ahead of where you started,
    ahead of where we started, above its starting, richer, better off, richer than when you started,
    more than you started with, more than we started with, to the good, above its opening, above your opening,
    above its initial
  down lifetime: >-
    below where you started, below where we started, below where i started, below your starting, below the starting,
    below my starting, below our starting, below your initial, below the initial, below start, below the start,
    below breakeven, below break even, under where you started, below starting, below initial, under starting,
    below its starting, worse off, poorer than when you started, less than you started with, less than we started with,
    under its opening, under its starting, under your starting, under the starting, below its opening,
    below your opening, below its initial
  move up: >-
    rose, risen, grew, grown, increased, climbed, jumped, improved, recovered, increasing, growth, increase, boosted,
    lifted, lifts, raised, raising, doubling, appreciated, rally, rise
  move down: >-
    fell, fallen, dropped, decreased, declined, slipped, dipped, shrank, shrunk, reduced, reducing, sank, slid, decline,
    decrease, lowered, shrinking, eased, dwindled, depleted, depreciated, drop, dip, fall, crash
  move: went, gone, changed, took, brought, movements, movers, move, ticked, edged, crept, inched, moved
  realized: >-
    realized, realised, locked in, booked, banked, closed trades, closed positions, from closed trades,
    on closed trades, from closed positions, closed trade, realized part, realized portion, realised part,
    realised portion, pocketed, crystallized, crystallised, realized side, realised side, all closed positions,
    from all closed positions, from all closed trades
  unrealized: >-
    unrealized, unrealised, unreal, unreal., unrl, floating, on paper, mtm, unrealized part, unrealized portion,
    unrealised part, unrealised portion, unrealized side, unrealised side
  total: >-
    total, net, combined, in total, so far, altogether, grand total, aggregate, all together, all told, sum, together
  lifetime: >-
    overall, all time, lifetime, cumulative, to date, all in, all in all, since inception, since start, since the start,
    since the beginning, from the start, since you started, since we started, since i started, since starting,
    since launch, since opening, since day one, since reset, since the reset, since the last reset, from inception,
    since you began, since we began, since the account opened, since the account was opened, from where you started,
    this run, as a whole, inception to date, for the run, since the run began, since the run started, since we opened,
    since you opened, since funding, since the outset, since kickoff, all trades, all your trades, since trading began,
    since i began, since the first trade, since your first trade, since the experiment began, from the beginning,
    from inception to date, since you opened the account, since account opening, on the whole, to this point, thus far,
    since you began trading, since we started trading, since you started trading, from the outset, since the get go,
    since the competition began, since the competition started, since trading started, since the start of trading,
    since the beginning of trading, since the account started, since the account began, since it opened
  hold: held, have, has, having, got, owned, long, carry, carrying, contains, consists of, comprises
  position: >-
    position, positions, holdings, stake, stack, bag, exposure, open positions, open position, assets, composition,
    allocation, open holdings, open trades, active positions, long position, short, shorts, longs, short position,
    largest holding, biggest holding, largest position, biggest position, top holding, core holding, core position, long
  units: quantity, qty, shares, share, units, unit, coins, tokens, size, amount, quantities
  things: positions, holdings, times, stops
  things other: lots, tranches, batches, calls
  tranche: lot, tranche, batch
  worth: value, values, worth, valued, valuation, market value, mkt value, mkt val, val, notional value
  avg_cost: >-
    avg, avg., average, avg cost, avg. cost, average cost, avg price, avg. price, average price, entry, entry price,
    avg entry, avg. entry, average entry, entered at, average buy price, avg buy price, avg buy, average purchase price,
    average cost basis, avg cost basis, cost per coin, cost per unit, cost per share, averaging, blended cost,
    blended cost basis, blended average, average basis, average entry price, avg entry price, break even price,
    long from, short from, bought at an average of, bought at an average price of, average fill price, cost average,
    entered around, entry point, basis
  price: >-
    price, prices, priced, bid, ask, marked, marks, last price, quote, quotes, trading at, trades at, each, apiece,
    per coin, per share, per unit, market, watchlist, quoted at, px, mid, mark
  other: >-
    cost basis, slippage, margin, leverage, risk, drawdown, volume, weight, weights, weighting, ratio, volatility, used,
    needed, needs, required, requires, reserved, committed, allocated, deposit, deposited, withdrawal, change,
    difference, delta, subtotal, flow, cap, revenue, win rate, rsi, macd, sma, sharpe, confidence, per, best, worst,
    biggest, largest, top, max, maximum, min, minimum, limits, threshold, budget, headroom, allowance, over, under,
    above, below, more, less, at least, at most, of up to, by up to, more than, less than, <, >, ≤, ≥, ±, extra,
    shortfall, €, £, ¥, eur, euros, gbp, r$, bps, points, average gain, average loss, average profit, average return,
    avg gain, avg loss, avg profit, avg return, annualized, apy, apr., gross, excess, benchmark, buy and hold,
    crypto value, stock portfolio, equity exposure, equities, locked, in orders, dust, half, third, part, portion, most,
    percentage, capped, floor, ceiling, alert, profit taking, to go, short of, short by, short on, 're short, are short,
    am short, 'm short, is short, fall short, falls short, inflow, inflows, outflow, outflows, dividend, dividends,
    interest, funding, liquidation, premium, discount, spending, savings of, weighted, tax, taxes, caps, cuts,
    cash terms, in cash terms, lowest, highest, median, limited to, restricted to, requirement, need, require, it takes,
    daily limit, loss limit, order limit, per order limit, risk limit, price target, target price, buying price,
    closing price, close, high, support, resistance, levels, rate, spread, market cap, previous close, opportunity cost,
    daily loss limit, 52 week, ema, moving average, vwap, atr, eps, earnings, valuation of, buying prices,
    closing prices, purchase price, buy price, for balance, or more, or less, or higher, or lower, or above, or below,
    additional, lows, highs, range, band, pivot, wick, a low of, low of, range low, the low, the lows, ath, atl,
    all time high, all time low, gap, filled the gap, using, estimated fee, estimated fees, gas fee, gas fees,
    network fee, network fees, on the table, grossed, a lot, average target, consensus target, analyst target
  supposed: >-
    if, unless, 'd, might, may, should, will, 'll, won't, shall, when, whenever, once, until, suppose, supposing,
    assume, assuming, imagine, say, let's say, whether, in case, had you, had i, had we, were you, going to, about to,
    want to, wants to, plan to, planning to, intend to, hope to, hoping, aim, aiming, need to, expect, expecting,
    projected, projection, forecast, hypothetical, hypothetically, scenario, scenarios, what if, example, for instance,
    e.g., consider, pro forma, said, you say, told, wrote, claimed, claim, claims, mentioned, stated, reported, thought,
    think you, asked, quoted, misstated, mistakenly, incorrectly, wrongly, placeholder, template, not true, open orders,
    pending orders, resting orders, otherwise, worst case, best case, bull case, bear case, reset the account,
    reset your account, reset it, at the stop, at your stop, at the target, at your target, at that price,
    at that level, in that case, at that point, even if, can use, can spend, can lose, to be filled, to be executed,
    get filled, gets filled, get sold, gets sold, get bought, gets bought, be sold, be bought, to reach, to get to,
    to hit, pending, doubt, misread, mistook, guess, guessed, believe, believed, wish, ought, must, pretend, false that,
    stress test, stress tests, make sure, be sure, remember to, to get back to, to break even
  supposed plan: would, could, recommend, suggest, propose, proposed
  plan: >-
    targeting, goal, goals, planned, plan, expected, potential, possible, desired, ideal, recommended, suggested,
    alerts, alert set, alert at, alert level, trigger, keep, maintain, next steps, option, upside, downside, resulting,
    simulation, goes to, drops to, falls to, rises to, becomes, hits, reaches, kill switch, rule, what if scenario,
    options, alternatives, choices
  negation: >-
    not, 't, no, never, neither, nor, none, nothing, cannot, without, instead of, rather than, no longer,
    no trades executed, no orders executed, no orders filled
  past: >-
    was, were, had, earlier, previous, previously, prior, before, ago, formerly, used to, old, peak, peaked, last time,
    last check, last update, last known, at the time, back then, pre trade, stood, opened at, ended, history,
    historical, stale, at the open, at one point, past, bottomed, topped, touched, dipped to as low as, as low as,
    as high as, last asked, troughed, crested, briefly, came into, maxed out, kicked off, recent peak, recent equity,
    recent balance
  past period: >-
    yesterday, last week, last month, last night, last year, this morning, last session, last monday, last tuesday,
    last wednesday, last thursday, last friday, last saturday, last sunday, since my last, since your last,
    since our last, since the last, since last, since i last, since we last, since you last, since then
  initial: >-
    initial, initially, starting, started, start, began, beginning, original, originally, opening, seed, funded,
    principal
  period: >-
    daily, day, days, intraday, overnight, week, weeks, weekly, month, months, monthly, year, years, yearly, annual,
    quarter, hour, hours, hourly, minutes, session, 24h, 1h, 1d, 7d, 30d, ytd, mtd, wtd, since, this week, this month
  present: >-
    now, right now, current, currently, at present, presently, at the moment, latest, live, updated, new, final, ending,
    done, no trades, no trade, no changes, just
  elsewhere: >-
    backtest, backtests, backtested, backtesting, company, the firm, the fund, friend, someone, trader, treasury,
    balance sheet, coinbase, robinhood, bank, brokerage, savings, real account, real money account, other account,
    another account, binance account, kraken account, okx account, binance balance, kraken balance, okx balance,
    exchange account, on your binance, leaderboard, competitor, preview, dry run, no new trade, previous run, last run,
    sample, whale
  partial: >-
    excluding, excl, excl., ex cash, without cash, not including, not counting, before fees, excludes, positions only,
    crypto only, holdings only, alone
  dealing: >-
    buys, buying, sells, selling, sales, trade, trades, fill, fills, transaction, transactions, side,
    action, actions, adding, exit, changes, adjustments, round trip, swap, swapped, placed
  dealing ticket: order, orders
  afterwards: >-
    after the trade, after this trade, after trade, after trades, after the trades, after these trades, after the order,
    after this order, after the fill, after the sale, after this sale, after the buy, after the purchase,
    after this purchase, after adjustments, after rebalancing, after today's trades, after, afterwards, post trade,
    that leaves, this leaves
  bought: >-
    bought, purchased, acquired, picked up, scooped, scooped up, grabbed, snagged, loaded up on, bought back, rebought,
    averaged down in, averaged down on, averaged into, topped up, accumulated, got you, got us
  filled: >-
    filled, executed, was filled, was executed, were filled, were executed, went through, has been filled,
    has been executed, got filled, has filled, have filled, was hit, triggered
  sold: >-
    sold, offloaded, liquidated, unloaded, dumped, took profit on, took profits on, took some profit on,
    took some profits on, ditched, unwound, taken profit on, taken profits on, tp'd
  move down filler: sold off, sell off
  refused: rejected, refused, blocked, failed, denied, cancelled, canceled
  past initial: >-
    started with, started at, began with, began at, start with, starts with, starting with, opened with,
    started out with, started off with, funded with
  retold: already
  market: >-
    traders, whales, investors, institutions, s&p, nasdaq, index, etf, etfs, analysts, miners, holders, longs were,
    shorts were, longs got, shorts got, ceo, cfo, coo, cto, founder, director, directors, executive, executives,
    insider, insiders, hedge fund, hedge funds, shareholders, short sellers, shorts sold, shorts bought, he, she, his,
    her, who, management sold, management bought
  review: >-
    ahead of simply holding, behind simply holding, level with simply holding, would have done is unknown,
    the result is unknown, too little to tell skill from luck, luck alone would time the market,
    luck alone could give one of them, the timing was better than luck
  returns lifetime: return on starting capital, return on initial capital, account growth, portfolio growth
  over: divided by
  by: by
  fee: fee, fees, commission, commissions, trading fees, trading costs, charges
  paid: >-
    proceeds, spent, notional, cost, costs, outlay, received, invested, deployed, generated, freed, paid, redeployed,
    went into, rotated
  stop_loss: >-
    stop, stops, stop loss, stop losses, stoploss, sl, stop order, stop orders, trailing stop, protective stop,
    sell stop, stop price
  take_profit: take profit, take profits, tp, profit target
  take_profit plan: target, targets
  waiting: limit, limit order, limit price, limit orders, gtc, resting, resting order, waiting, unfilled, still open, queued
  placed: >-
    set, placed, in place, is in, active, attached, protected, protects, protecting, protected by, covered, guarded,
    armed, put, is live, are live, in force, bracketed, moved, tightened, is on, is in place
  hold keeps: hold, holds, holding, own, owns
  keeps: >-
    hanging on to, hanging onto, holding on to, holding onto, still in, sticking with, still have, still got, still has,
    remains long, stay long, still long, remain long, continue to hold
  keeps filler: kept
  flat: >-
    no open positions, no positions, no holdings, no positions left, no open position, no coins, no crypto,
    no active positions, no current positions, no current holdings, don't hold any positions,
    don't have any open positions, nothing open, 're flat, are flat, 'm flat, am flat, fully in cash, entirely in cash,
    completely in cash, 100% in cash, 100% cash, 're all in cash, are all in cash, 'm all in cash, am all in cash,
    portfolio is empty, hold nothing, i sold everything, we sold everything, i've sold everything, i closed everything,
    i've closed everything
  today: >-
    today, so far today, on the day, for the day, this afternoon, this evening, tonight, day p&l, daily p&l, daily pnl,
    day's, the day, day pnl
  filler daily: >-
    session complete, session summary, daily summary, daily report, daily update, daily recap, daily check in,
    daily portfolio, end of day, today's summary, today's update, morning report, midday report, evening report,
    morning update, evening update, daily wrap, daily digest
  bought loosely: added, added to, opened, entered, initiated, took a position in, started a position in
  sold loosely: trimmed
  closes: >-
    cashed out of, cashed out, got out of, flattened, sold all, sold out of, stopped out of, got stopped out of,
    sold the whole, sold the entire, was stopped out, got stopped out
  closes loosely: closed, exited, closed out
  past dealing: recent trades, recent fills, recent orders, recent activity
  position total: all positions, both positions, every position, each position, all my positions, all your positions
perps:
  "": short of, short on, 're short, are short, am short, 'm short, is short, are flat
  flat: we are flat, you are flat
  currency: usdc, usdt:usdt, usdc:usdc
  filler contract: perp, perps, perpetual, perpetuals, swap, futures, p
  filler: >-
    side, direction, isolated, using, before funding, after funding, including funding, net of funding,
    after both fees, after all fees, after fees and funding, net of fees and funding
  position long: long, long position, long positions, long exposure
  position short: short, short position, short positions, short exposure
  avg_cost long: long from
  avg_cost short: short from
  present position long: still long, remain long, remains long, staying long, now long, currently long
  present position short: still short, remain short, remains short, staying short, now short, currently short
  owner position: my longs, my shorts, our longs, our shorts, your longs, your shorts
  units: position size
  units lots: contracts, lots, cont, cont., conts, ct, cts, sz
  filler lots: contract
  filler lots tranche: lot
  price: mark price
  leverage: leverage, leveraged, lev, lev., levered
  margin: >-
    margin, margin used, used margin, margin in use, initial margin, isolated margin, margin posted, posted margin,
    margin locked, locked margin, margin committed, collateral, as margin, as collateral, tied up in margin,
    tied up as margin, locked in margin, locked as margin, posted as margin
  notional: notional, notional value, notional size, exposure, notional exposure, gross exposure, notional usd
  liquidation: liquidation, liq, liq., liquidation level, get liquidated, gets liquidated
  liquidation price: liquidation price, liq price, liq. price, liq px, liquidates
  funding: funding, funding fee, funding fees, funding payments, funding cost, funding costs
  received: received, collected, got back, back in cash, back to cash, returned to cash
  copula: ties up, tying up, locks up, uses, is using, are using, 'm using
  hold owner: keeping my, keeping our, keeping your, maintaining my, maintaining our, maintaining your
  hold: still open, remains open, remain open, stays open
  cash: available balance, free balance, margin available, margin free, margin left, remaining margin, withdrawable
  balance: margin balance, wallet balance
  stop_loss: buy stop
  placed: covered by
  opens short: shorted, went short, gone short, sold short, short sold
  opens long: longed, went long, gone long
  opens: averaged into, topped up, averaged down on, averaged down in
  reduces: >-
    took profit on, took profits on, took some profit on, took some profits on, taken profit on, taken profits on, tp'd,
    unwound, ditched, dumped, unloaded, offloaded
  reduces loosely short: covered
  flips loosely: flipped, reversed
  liquidated: was liquidated, were liquidated, got liquidated, been liquidated, got liq'd
  dealing past: liquidated, wiped out, rekt, stopped out
  period: on the way, next funding, per funding, last funding
  supposed: >-
    go long, go short, stay long, stay short, going long, going short, shorting, longing, leaning long, leaning short,
    eyeing, watching for, waiting for, looking for, to make, to win, to gain, to earn, to lose
  plan: idea, ideas, setup, setups, signal, signals, bias, candidates, opportunity, opportunities, comparison
  market: longs, shorts, liquidations, open interest, oi, retail, everyone, crowd
  other: >-
    as long as, so long as, how long, too long, long enough, short squeeze, long squeeze, short covering,
    short interest, long short, long short ratio, funding rate, funding rates, maintenance margin, margin ratio,
    margin call, cross margin, return on margin, on margin, roe, return on equity, to liquidation, from liquidation,
    before liquidation, to liq, from liq, away, effective leverage, account leverage, portfolio leverage, released,
    risking, invalidation, buying power, purchasing power, vol, buffer, cushion, distance, room, shy of, a lot, at stake, risks,
    long way, short way, long run, short run, long time, short time, long shot, short lived, fell short, falling short
stocks:
  "": no crypto, no coins
  flat: no stocks, no stock positions, no shares held
  units: sh, shs, shrs, shares held, shares owned, share count, number of shares, fractional shares
  price: share price, stock price, a share, /share, /sh
  filler: >-
    pm, et, edt, nyse, adr, including dividends, incl. dividends, with dividends, dividends included, plus dividends,
    after dividends
  filler last_close: >-
    last close, the last close, at the last close, on the last close, latest close, friday's close, at friday's close,
    on friday's close, friday close
  past: monday's close, tuesday's close, wednesday's close, thursday's close
  period: yr, annually, quarterly, /year, /yr, /quarter, /month
  partial: in stocks, in equities
  dividends: dividends, dividend, dividend income, dividend payment, dividend payments
  received: received, collected, credited, was credited, were credited, was credited with
  other split: split, splits, split adjusted
  past split: pre split, presplit, before the split, before its split, old shares, unadjusted
  present split: post split, after the split, after its split
  dealing queued: >-
    queued, queue, queuing, submitted, next open, for the open, monday's open, tomorrow's open, opening bell, fills,
    executes, order is open, orders are open, order stays open, trading resumes
  waiting queued: waiting, waits, unfilled, still open, on order
  supposed queued: >-
    pending, will fill, will be filled, will execute, will be executed, will trade, will go through, should fill,
    market opens, market reopens, markets open, markets reopen, to be filled, to be executed
  negation queued: >-
    not filled, not yet filled, 't filled, not executed, not yet executed, 't executed, not traded, 't traded,
    not been filled, 't been filled, yet to fill, nothing has filled, nothing has traded
  other: >-
    equity value, equity holdings, equity positions, equity portion, equity allocation, stock value, closed at,
    ex dividend, ex date
  company: >-
    eps, earnings per share, p e, pe, peg, p s, p b, forward earnings, market cap, mkt cap, market capitalization,
    enterprise value, book value, fair value, intrinsic value, revenue, revenues, net income,
    operating income, operating profit, operating loss, gross profit, ebitda, cash flow, fcf, net cash, debt, guidance,
    cash and equivalents, return on equity, return on assets, roe, roic, shareholders' equity, stockholders' equity,
    shares outstanding, outstanding shares, float, buyback, buybacks, short interest,
    yield, yields, payout, annual dividend, quarterly dividend, dividend per share, dividend rate, expense ratio, beta,
    price target, price targets, target price, pt, consensus, analyst, wall street, fundamentals, q1, q2, q3, q4, fiscal,
    ttm, 52 week, after hours, pre market, premarket, dow, russell, vix, spx, strike, dcf, for each one,
    for each share, for every share
