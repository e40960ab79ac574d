package market

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A StockSource is where stocks' prices come from. Like a Source, it sends at most one request for
// a call and judges nothing. It need not know the market's hours.
type StockSource interface {
	// Info describes the source, without I/O.
	Info() Info
	// Ready says, without I/O, why the settings allow no request, if they do not.
	Ready() error
	// Snapshots leaves out the stocks that the source does not know.
	Snapshots(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]Snapshot, error)
	// Bars returns each stock's bars as traded, oldest first, and the Token for the rest if there are more.
	Bars(ctx context.Context, query BarQuery) (bars Bars, token string, err error)
	// Actions returns splits and dividends in any order, and the Token for the rest if there are more.
	Actions(ctx context.Context, query ActionQuery) (notices []Notice, token string, err error)
}

// A Snapshot is the latest that a source has of a stock. Any part may be missing, or from outside the hours.
type Snapshot struct {
	Ticker
	Trade Trade
	// Days are the last daily bars, each stamped with some time of its UTC date.
	Days []account.Candle
	// Clock is the source's time when it answered, or zero if it did not say.
	Clock time.Time
}

// A Trade is a price that was paid, and when.
type Trade struct {
	Price money.Amount
	Time  time.Time
}

// Bars are some stocks' candles.
type Bars = map[account.Symbol][]account.Candle

// A BarQuery asks for the bars that open in [From, To), which are whole minutes.
type BarQuery struct {
	Symbols  []account.Symbol
	From, To time.Time
	// Daily asks for days in place of minutes, each stamped with some time of its UTC date.
	Daily bool
	// Recent is set for a stretch that is too new for the consolidated tape, so that one exchange's bars must do.
	Recent bool
	Token  string
}

// An ActionQuery asks for a stock's splits and dividends that are processed between two dates.
// A dividend is processed when it is paid, which may be months after its ex-date.
type ActionQuery struct {
	Symbol   account.Symbol
	From, To time.Time
	Token    string
}

// A Notice announces one split or one dividend.
type Notice struct {
	// ID may be empty.
	ID string
	// ExDate is any time of that UTC date.
	ExDate   time.Time
	Split    account.Ratio
	Dividend money.Amount
}

// maxTokens bounds how many replies one question may take.
const maxTokens = 100

// stockVenue returns the one venue of a feed of stocks, if it can be asked.
func (f *Feed) stockVenue() (*venue, error) {
	if len(f.venues) == 0 {
		return nil, f.failure(nil)
	}
	return f.venues[0], f.venues[0].stocks.Ready()
}

// stockFailure puts the source's name before an error, if there is one.
func (f *Feed) stockFailure(err error) error {
	if err == nil || len(f.venues) == 0 {
		return err
	}
	failure := failureOf(f.venues, map[*venue]error{f.venues[0]: err})
	failure.Lasting = IsLasting(err)
	return failure
}

// followTokens makes a request, and then the next for as long as the reply has a token.
func (v *venue) followTokens(
	ctx context.Context, forHistory bool, request func(ctx context.Context, token string) (next string, err error),
) error {
	deadline, token := withDeadline, ""
	if forHistory {
		deadline = withHistoryDeadline
	}
	for range maxTokens {
		asked := token
		err := v.sendPatiently(ctx, v.Pace.Turns(1), !forHistory, func() {}, deadline,
			func(ctx context.Context) (err error) {
				token, err = request(ctx, asked)
				return err
			})
		if err != nil || token == "" {
			return err
		}
		if token == asked {
			break
		}
	}
	return unusable("broken reply (its pages do not end)")
}
