package market

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/singleflight"

	"attest/internal/account"
)

const (
	cacheFile     = "market.json"
	maxCacheBytes = 4 << 20
	// lockWait is far longer than a running process holds the lock. One that was
	// suspended while holding it is left alone for lockRetry.
	lockWait  = 500 * time.Millisecond
	lockRetry = 5 * time.Second
)

// A Cache holds recent quotes, accepted prices, pairs' rules and statuses, and each
// source's limits: pauses, Retry-After and pacing. Processes share it through one file.
// It is disposable: when the file is damaged or cannot be written, the process goes on
// with what it has in memory. It is safe for concurrent use.
type Cache struct {
	dir    string
	leader *Cache // set in a follower
	// flights holds each source's *quoteFlights, by its key.
	flights sync.Map
	// asides lets orders that come together share a question about their pair.
	asides singleflight.Group

	mu      sync.RWMutex // never held during I/O
	records records

	fileMu       sync.Mutex
	lockFailedAt time.Time
	// merged is the file as it was last read or written. Memory has all that is in it.
	merged []byte
}

// OpenCache returns the cache kept in a folder, or in memory alone if dir is
// empty. It does no I/O, and the folder is made when first needed.
func OpenCache(dir string) *Cache { return &Cache{dir: dir, records: records{}} }

// follower returns a cache in memory that learns c's pauses and Retry-After and
// nothing else, and never writes to it.
func (c *Cache) follower() *Cache {
	follower := OpenCache("")
	follower.leader = c
	return follower
}

// pauses returns the pauses and Retry-After in memory and in the file, which is
// replaced whole and so can be read without its lock.
func (c *Cache) pauses(clock func() time.Time) records {
	stored := soundRecords(c.readFile())
	stored.expire(clock())
	c.mu.RLock()
	defer c.mu.RUnlock()
	pauses := records{}
	for _, known := range []records{stored, c.records} {
		for key, r := range known {
			pauses.of(key).merge(&record{Pause: r.Pause, RetryAfter: r.RetryAfter})
		}
	}
	return pauses
}

// A keptPair is what memory holds under one key about one pair. A part that it lacks
// is the zero value, which counts as expired.
type keptPair struct {
	quote    keptQuote
	rules    keptRules
	status   keptStatus
	accepted acceptedPrice
	actions  keptActions
}

func (c *Cache) pair(key string, symbol account.Symbol) keptPair {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if r := c.records[key]; r != nil {
		return keptPair{r.Quotes[symbol], r.Rules[symbol], r.Statuses[symbol], r.Accepted[symbol], r.Actions[symbol]}
	}
	return keptPair{}
}

// A keptPerp is what memory holds about a perpetual besides that.
type keptPerp struct {
	contract keptContract
	tiers    keptTiers
	lull     lull
}

func (c *Cache) perp(key string, symbol account.Symbol) keptPerp {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if r := c.records[key]; r != nil {
		return keptPerp{r.Contracts[symbol], r.Tiers[symbol], r.Lulls[symbol]}
	}
	return keptPerp{}
}

func (c *Cache) backlog(key string, toll Toll) span {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if r := c.records[key]; r != nil {
		return r.backlog(toll)
	}
	return span{}
}

// waits returns a record with only the pause and the Retry-After of a source.
func (c *Cache) waits(key string) record {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if r := c.records[key]; r != nil {
		return record{Pause: r.Pause, RetryAfter: r.RetryAfter}
	}
	return record{}
}

// refresh learns what other processes have written.
func (c *Cache) refresh(clock func() time.Time) { c.sync(clock, nil) }

// update changes a source's record for every process.
func (c *Cache) update(key string, clock func() time.Time, change func(r *record, now time.Time)) {
	c.sync(clock, func(now time.Time) { change(c.records.of(key), now) })
}

// sync merges the file into memory, applies a change, if there is one, and writes the result
// back, all under the file's lock.
func (c *Cache) sync(clock func() time.Time, change func(now time.Time)) {
	c.fileMu.Lock()
	defer c.fileMu.Unlock()
	if c.leader != nil {
		pauses := c.leader.pauses(clock)
		c.apply(pauses, clock(), change)
		return
	}
	if change == nil && bytes.Equal(c.readFile(), c.merged) {
		c.apply(nil, clock(), nil)
		return
	}
	lock := c.lockFile()
	if lock == nil {
		c.apply(nil, clock(), change)
		return
	}
	defer func() { _ = lock.Unlock() }()

	var stored records
	if data := c.readFile(); !bytes.Equal(data, c.merged) {
		stored, c.merged = soundRecords(data), data
	}
	// The clock is read under the lock, so nothing stored is later than it.
	c.apply(stored, clock(), change)
	// Writers hold fileMu, so the records can be read here without mu.
	if after, err := json.Marshal(c.records); err == nil && !bytes.Equal(c.merged, after) {
		replaceFile(filepath.Join(c.dir, cacheFile), after)
		c.merged = after
	}
}

func (c *Cache) apply(stored records, now time.Time, change func(now time.Time)) {
	stored.expire(now)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records.expire(now)
	for key, r := range stored {
		c.records.of(key).merge(r)
	}
	if change != nil {
		change(now)
	}
}

// lockFile returns the held lock, or nil if the file cannot be locked.
func (c *Cache) lockFile() *flock.Flock {
	if c.dir == "" || time.Since(c.lockFailedAt) < lockRetry || os.MkdirAll(c.dir, 0o700) != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(c.dir, cacheFile+".lock"))
	if held, _ := lock.TryLockContext(ctx, time.Millisecond); !held {
		c.lockFailedAt = time.Now()
		return nil
	}
	return lock
}

// readFile returns nothing if there is no file, or it cannot be read.
func (c *Cache) readFile() []byte {
	if c.dir == "" {
		return nil
	}
	file, err := os.Open(filepath.Join(c.dir, cacheFile))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, maxCacheBytes)) // A part of the file is no JSON.
	return data
}

// soundRecords returns whatever in the file's bytes is sound.
func soundRecords(data []byte) (stored records) {
	if json.Unmarshal(data, &stored) != nil {
		return nil
	}
	for _, r := range stored {
		if r != nil {
			r.dropUnsound()
		}
	}
	return stored
}

// replaceFile survives a killed process but, lacking a sync, not a power cut.
// After a failure the next change tries again.
func replaceFile(path string, data []byte) {
	if os.WriteFile(path+".new", data, 0o600) == nil {
		_ = os.Rename(path+".new", path)
	}
}
