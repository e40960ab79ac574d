package model_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"math/big"
	"os"
	"slices"
	"testing"
	"testing/synctest"

	"attest/internal/diagnose/sandbox"
	"attest/internal/test/model"
	"attest/internal/test/testkit"
)

// A recordedBook has prices and quantities, best first.
type recordedBook struct{ Bids, Asks [][2]string }

// booksWalked is how many books are taken from a recording, evenly spread.
const booksWalked = 80

func TestWalksOfRecordedBooksAgreeWithTheModel(t *testing.T) {
	for _, recording := range []struct {
		file, coin, tick, lot string
		read                  func(*testing.T, []byte) []recordedBook
	}{
		{"binance_BTCUSDT_2024-08-08_top50_1s.jsonl.gz", "BTC", "0.01", "0.00001", readJSONBooks},
		{"binance_ETHUSDT_2024-08-08_top50_1s.jsonl.gz", "ETH", "0.01", "0.0001", readJSONBooks},
		{"unknown-venue_BTC_top5.csv.gz", "BTC", "0.1", "0.00000001", readCSVBooks},
	} {
		t.Run(recording.file, func(t *testing.T) {
			books := recording.read(t, unzipped(t, testkit.Shared(t, "market-data/books/"+recording.file)))
			synctest.Test(t, func(t *testing.T) {
				must(t, sandbox.Play(t.Context(), func(script *sandbox.Script) {
					s := newSimulation(t, script, spot, *firstSeed)
					s.setPairRules(recording.coin, model.Rules{
						Tick: model.Number(recording.tick), Lot: model.Number(recording.lot),
						MinNotional: model.Number("5"),
					})
					s.walkBooksWithoutLimits()
					for s.step = range booksWalked {
						s.walk(recording.coin, books[s.step*len(books)/booksWalked])
					}
					s.readPortfolio()
					s.compare("verify", nil, model.Fields{"ok": "true"})
					filled, tooLarge := s.tally["paper_order filled"], s.tally["paper_order insufficient_liquidity"]
					if filled < booksWalked || tooLarge == 0 {
						t.Errorf("the walks showed too little: %v", s.tally)
					}
				}))
			})
		})
	}
}

func (s *simulation) walkBooksWithoutLimits() {
	usual, plenty := s.world.Settings, model.Number("1e12")
	s.configure(model.Settings{
		WalkBook: true, FeeBps: usual.FeeBps, SlippageBps: usual.SlippageBps, MaxQuoteAge: usual.MaxQuoteAge,
		StartingBalance: plenty, MaxOrderNotional: plenty, MaxDailyLoss: plenty,
	})
	s.compare("reset", nil, s.caughtUp().Reset(nil))
}

// walk buys and sells up to a little more than a book holds, with and without a limit.
func (s *simulation) walk(coin string, book recordedBook) {
	bids, asks := readLevels(book.Bids), readLevels(book.Asks)
	s.setBook(coin, bids, asks)
	for _, side := range []string{model.Buy, model.Buy, model.Sell} {
		levels, depth := map[string][]model.Level{model.Buy: asks, model.Sell: bids}[side], new(big.Rat)
		for _, level := range levels[:1+s.random.IntN(len(levels))] {
			depth.Add(depth, level.Quantity)
		}
		o := model.Order{Session: "a", Coin: coin, Side: side, Limit: pick(s, nil, nil, pick(s, levels...).Price)}
		if s.chance(70) {
			o.Quantity = pick(s, depth, s.scaled(depth, 0, 120, 8))
		} else {
			o.Notional = s.scaled(depth.Mul(depth, levels[0].Price), 1, 120, 2)
		}
		s.send(o)
	}
}

func readLevels(rows [][2]string) (levels []model.Level) {
	for _, row := range rows {
		levels = append(levels, model.Level{Price: model.Number(row[0]), Quantity: model.Number(row[1])})
	}
	return levels
}

func readJSONBooks(t *testing.T, text []byte) (books []recordedBook) {
	for line := range bytes.Lines(text) {
		var book recordedBook
		must(t, json.Unmarshal(line, &book))
		books = append(books, book)
	}
	return books
}

// readCSVBooks reads rows of a step's number, five bids and five asks.
func readCSVBooks(t *testing.T, text []byte) (books []recordedBook) {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	must(t, err)
	for _, row := range rows[1:] {
		var levels [][2]string
		for level := range slices.Chunk(row[1:], 2) {
			levels = append(levels, [2]string(level))
		}
		books = append(books, recordedBook{levels[:5], levels[5:]})
	}
	return books
}

func unzipped(t *testing.T, path string) []byte {
	packed, err := os.ReadFile(path)
	must(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	text, err := io.ReadAll(reader)
	must(t, err)
	return text
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
