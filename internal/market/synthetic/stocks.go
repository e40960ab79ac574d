package synthetic

import (
	"context"
	"slices"
	"strconv"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/nyse"
)

// Stocks is a market.StockSource that sends nothing. Its quotes, minutes and faults are set as a Source's
// are. The last trade is at the bid, and so is the last close of a stock without minutes in the last week.
type Stocks struct {
	*Source
	trades  map[account.Symbol]market.Trade
	notices map[account.Symbol][]market.Notice
}

// NewStocks returns a source that lists no stock yet and stamps its quotes by now.
func NewStocks(name string, now func() time.Time) *Stocks {
	s := &Stocks{
		Source: New(name, now),
		trades: map[account.Symbol]market.Trade{}, notices: map[account.Symbol][]market.Notice{},
	}
	s.market, s.pageSize = account.Stocks, 10_000
	return s
}

// SetLastTrade leaves a stock with no bid and ask until the next Set, and with a trade at the present time.
func (s *Stocks) SetLastTrade(ticker, price string) {
	s.Set(ticker, "", "")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trades[s.market.Symbol(ticker)] = market.Trade{Price: money.MustParse(price), Time: s.now()}
}

// AddSplit announces a split for the UTC date of exDate. It changes no price.
func (s *Stocks) AddSplit(ticker string, exDate time.Time, newShares, oldShares int64) {
	ratio := account.Ratio{New: money.Int(newShares), Old: money.Int(oldShares)}
	s.announce(ticker, market.Notice{ExDate: exDate, Split: ratio})
}

// AddDividend announces a dividend for the UTC date of exDate. It changes no price.
func (s *Stocks) AddDividend(ticker string, exDate time.Time, rate string) {
	s.announce(ticker, market.Notice{ExDate: exDate, Dividend: money.MustParse(rate)})
}

func (s *Stocks) announce(ticker string, notice market.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	symbol := s.market.Symbol(ticker)
	s.notices[symbol] = append(s.notices[symbol], notice)
}

// FailActions makes the requests for splits and dividends fail, or work again.
func (s *Stocks) FailActions(fail bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failing[Actions] = fail
}

// Ready needs no key.
func (*Stocks) Ready() error { return nil }

// Snapshots returns the prices that were set.
func (s *Stocks) Snapshots(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Snapshot, error) {
	tickers, err := s.Tickers(ctx, symbols)
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshots := make(map[account.Symbol]market.Snapshot, len(tickers))
	for symbol, ticker := range tickers {
		trade := s.trades[symbol]
		if bid, err := money.Parse(ticker.Bid); err == nil {
			trade = market.Trade{Price: bid, Time: ticker.Time}
		}
		day := account.Candle{Time: nyse.Latest(trade.Time).Opens, Close: trade.Price}
		snapshots[symbol] = market.Snapshot{Ticker: ticker, Trade: trade, Days: []account.Candle{day}, Clock: s.now()}
	}
	return snapshots, err
}

// Bars returns the finished minutes that were asked for, those outside the hours too, or the days that they make.
func (s *Stocks) Bars(ctx context.Context, query market.BarQuery) (bars market.Bars, token string, err error) {
	now, err := s.receive(ctx, Candles, 0)
	s.mu.Lock()
	defer s.mu.Unlock()
	fails := slices.ContainsFunc(query.Symbols, func(symbol account.Symbol) bool { return s.candlesFail[symbol] })
	if err := s.countPage(err, fails || s.onlyMinutes && query.Daily); err != nil {
		return nil, "", err
	}
	sent, _ := strconv.Atoi(query.Token)
	bars, passed := market.Bars{}, 0
	for _, symbol := range query.Symbols {
		for _, bar := range s.barsOf(symbol, query, now) {
			if passed == sent+s.pageSize {
				return bars, strconv.Itoa(passed), nil
			}
			if passed++; passed > sent {
				bars[symbol] = append(bars[symbol], bar)
			}
		}
	}
	return bars, "", nil
}

func (s *Stocks) barsOf(symbol account.Symbol, query market.BarQuery, now time.Time) []account.Candle {
	first, _ := search(s.minutes[symbol], query.From)
	end, _ := search(s.minutes[symbol], market.Earliest(query.To, now.Truncate(time.Minute)))
	minutes := s.minutes[symbol][first:max(first, end)]
	if !query.Daily {
		return minutes
	}
	isExtended := func(c account.Candle) bool { return !nyse.From(c.Time).Holds(c.Time) }
	return market.Aggregate(slices.DeleteFunc(slices.Clone(minutes), isExtended), 24*time.Hour)
}

// Actions returns all that was announced of a stock.
func (s *Stocks) Actions(ctx context.Context, query market.ActionQuery) ([]market.Notice, string, error) {
	_, err := s.receive(ctx, Actions, 0)
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notices[query.Symbol]), "", err
}
