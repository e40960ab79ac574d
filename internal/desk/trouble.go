package desk

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

const (
	// probeWait is on top of the call's budget, which a silent source may have used up.
	probeWait = 3 * time.Second
	// probedCoins allows for some of them being in trouble too.
	probedCoins = 3
)

// noteFailures decides what a round's failures mean for the other coins. If only some coins' candles
// are lacking, the rest go on without them. In an outage they wait, so that fills stay in order of time.
func (s *settler) noteFailures(ctx context.Context, pinned market.Pinned, failed map[account.Symbol]error) {
	var unexplained []account.Symbol
	for _, symbol := range slices.Sorted(maps.Keys(failed)) {
		s.failures[symbol] = failed[symbol]
		kind := market.KindOf(failed[symbol])
		if s.isAside(symbol) || kind == market.NoSuchPair || kind == market.Unusable || s.books.State.Replay != nil {
			s.setAside(symbol)
		} else {
			unexplained = append(unexplained, symbol)
		}
	}
	if unexplained != nil && !s.othersAnswer(ctx, pinned) {
		s.outage = failed[unexplained[0]]
		return
	}
	for _, symbol := range unexplained {
		s.setAside(symbol)
	}
}

func (s *settler) isAside(symbol account.Symbol) bool {
	_, isAside := s.history.Aside[symbol]
	return isAside
}

func (s *settler) setAside(symbol account.Symbol) {
	err := s.failures[symbol]
	s.history.Aside[symbol] = account.Trouble{Reason: err.Error(), Unlisted: market.KindOf(err) == market.NoSuchPair}
}

// othersAnswer asks for a candle of some coins that have not failed, and reports whether any came.
func (s *settler) othersAnswer(ctx context.Context, pinned market.Pinned) bool {
	ctx, cancel := context.WithTimeout(ctx, probeWait)
	defer cancel()
	// A coin that has just given a page is the surest, and the majors are seldom in trouble.
	coins := slices.Concat(slices.Sorted(maps.Keys(s.history.Pages)), s.books.State.Followed())
	coins = slices.DeleteFunc(coins, func(symbol account.Symbol) bool { return s.failureOf(symbol) != nil })
	coins = append(coins[:min(len(coins), probedCoins-1)], s.majorThatHasNotFailed()...)

	answered := make(chan bool, len(coins))
	for _, symbol := range coins {
		go func() {
			_, err := s.lastClose(ctx, pinned, symbol, s.began.Truncate(time.Hour))
			answered <- err == nil || market.KindOf(err) == market.NoSuchPair
		}()
	}
	someAnswered := false
	for range coins {
		if <-answered {
			someAnswered = true
			cancel()
		}
	}
	return someAnswered
}

func (s *settler) majorThatHasNotFailed() []account.Symbol {
	majors := []string{"BTC", "ETH"}
	if s.books.State.Market == account.Stocks {
		majors = []string{"SPY", "AAPL"}
	}
	for _, coin := range majors {
		if symbol := s.books.State.Market.Symbol(coin); s.failureOf(symbol) == nil {
			return []account.Symbol{symbol}
		}
	}
	return nil
}

// failureOf returns why a coin's candles could not be had, in this call or in the one that set it aside.
func (s *settler) failureOf(symbol account.Symbol) error {
	if trouble, isAside := s.history.Aside[symbol]; isAside {
		return errors.New(trouble.Reason)
	}
	return s.failures[symbol]
}
