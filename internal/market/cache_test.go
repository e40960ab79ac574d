package market_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"attest/internal/market"
)

func limited(name string, retryAfter time.Duration) *scripted {
	s := source(name)
	s.err = &market.Failure{Kind: market.RateLimited, Reason: "rate limited", RetryAfter: retryAfter}
	return s
}

func TestAQuoteIsReusedAcrossProcesses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a := t.TempDir(), source("a")
		callsAfter := func(wait time.Duration) int {
			time.Sleep(wait)
			equal(t, btc(caching(process(dir, a))), "a")
			return a.calls()
		}
		equal(t, callsAfter(0), 1)
		equal(t, callsAfter(1999*time.Millisecond), 1)
		a.SetAge(9 * time.Second)
		equal(t, callsAfter(time.Millisecond), 2)
		equal(t, callsAfter(1001*time.Millisecond), 3) // past the age limit

		equal(t, btc(process(dir, a)), "a") // a feed that reuses nothing
		equal(t, a.calls(), 4)
	})
}

func TestRetryAfterBindsEveryProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a := t.TempDir(), limited("a", 2*time.Minute)
		running := process(dir, a)
		equal(t, btc(process(dir, a)), "a: rate limited, and asks for no request for 2m0s")
		a.err = nil
		time.Sleep(119 * time.Second)
		equal(t, btc(running), "a: not asked (its Retry-After holds for another 1s)")
		contains(t, market.NewFeed(process(dir, a)).Probe(t.Context())[0].Err.Error(), "Retry-After")
		equal(t, a.calls(), 1)
		time.Sleep(time.Second)
		equal(t, btc(running), "a")
	})
}

func TestProcessesQueueAtTheSourcesPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a, b := t.TempDir(), source("a"), source("b")
		a.pace = market.Pace{Interval: time.Second, Burst: 2}
		var processes sync.WaitGroup
		for range 4 {
			processes.Go(func() { equal(t, btc(process(dir, a)), "a") })
			synctest.Wait()
		}
		contains(t, btc(process(dir, a)), "rate limit")
		equal(t, took(func() { equal(t, btc(process(dir, a, b)), "b") }), 0)
		processes.Wait()
		for i, seconds := range []time.Duration{0, 0, 1, 2} {
			equal(t, a.asked[i].Sub(a.asked[0]), seconds*time.Second)
		}
		time.Sleep(time.Second)
		equal(t, btc(process(dir, a, b)), "a") // a full queue is not the source's fault
	})
}

func TestAQueuedRequestObeysANewRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, a := t.TempDir(), limited("a", time.Minute)
		a.pace, a.delay = market.Pace{Interval: time.Second, Burst: 1}, 100*time.Millisecond
		go btc(process(dir, a))
		synctest.Wait()
		contains(t, btc(process(dir, a)), "Retry-After")
		equal(t, a.calls(), 1)
	})
}

func TestRacingProcessesLoseNoUpdate(t *testing.T) {
	dir := t.TempDir()
	var sources []market.Source
	var processes sync.WaitGroup
	for i := range 16 {
		s := limited(fmt.Sprint("s", i), time.Hour)
		sources = append(sources, s)
		processes.Go(func() { btc(process(dir, s)) })
	}
	processes.Wait()
	equal(t, strings.Count(btc(process(dir, sources...)), "not asked"), len(sources))
}

func TestAClockSetBackMakesNothingImmortal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, quoted, barred := t.TempDir(), source("a"), limited("b", time.Minute)
		config := caching(process(dir, barred, quoted))
		equal(t, btc(config), "a")
		barred.err = nil

		const jump = 24 * time.Hour
		config.Now = func() time.Time { return time.Now().Add(-jump) }
		quoted.SetAge(jump)
		barred.SetAge(jump)
		equal(t, btc(config), "a")
		equal(t, quoted.calls(), 2)
		equal(t, barred.calls(), 1)
		time.Sleep(time.Minute)
		config.Cache = market.OpenCache(dir)
		equal(t, btc(config), "b")
	})
}

func TestADamagedCacheIsReplaced(t *testing.T) {
	hollowQuote := `{"a ":{"quotes":{"BTCUSDT":{"start":"2000-01-01T00:00:00Z","length":2000000000,` +
		`"quote":{"time":"2000-01-01T00:00:00Z"}}}}}`
	for _, content := range []string{
		"", `{"a ":{"quo`, "\x00\x00", "null", `{"a ":null}`, "[1]", hollowQuote, strings.Repeat(" ", 5<<20),
	} {
		synctest.Test(t, func(t *testing.T) {
			dir, a := t.TempDir(), source("a")
			equal(t, os.WriteFile(filepath.Join(dir, "market.json"), []byte(content), 0o600), nil)
			equal(t, btc(caching(process(dir, a))), "a")
			equal(t, btc(caching(process(dir, a))), "a")
			equal(t, a.calls(), 1)
		})
	}
}

func TestMemoryStandsInForAnUnusableFile(t *testing.T) {
	for name, spoil := range map[string]func(t *testing.T, dir string) error{
		"a file for a folder": func(_ *testing.T, dir string) error { return os.WriteFile(dir, nil, 0o600) },
		"a folder for a file": func(_ *testing.T, dir string) error {
			return os.MkdirAll(filepath.Join(dir, "market.json"), 0o700)
		},
		"a lock never released": func(t *testing.T, dir string) error {
			equal(t, os.Mkdir(dir, 0o700), nil)
			lock := flock.New(filepath.Join(dir, "market.json.lock"))
			t.Cleanup(func() { _ = lock.Unlock() })
			return lock.Lock()
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir, a := filepath.Join(t.TempDir(), "cache"), limited("a", time.Hour)
				equal(t, spoil(t, dir), nil)
				config := process(dir, a, source("b"))
				equal(t, took(func() { equal(t, btc(config), "b") }) <= 500*time.Millisecond, true)
				time.Sleep(time.Minute)
				equal(t, btc(config), "b")
				equal(t, a.calls(), 1)
			})
		})
	}
}

func TestTheCacheForgetsWhatHasExpired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		equal(t, btc(caching(process(dir, limited("a", time.Minute), source("b")))), "b")
		time.Sleep(24 * time.Hour)
		equal(t, outcome(process(dir, source("c")), pairsOf("ZED")[0]), "c: no such pair")
		content, _ := os.ReadFile(filepath.Join(dir, "market.json"))
		equal(t, string(content), "{}")
	})
}
