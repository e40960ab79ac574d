package ledger

import "sync"

// A memo saves parsing an account's row again. It is used only if the row just
// read equals its own, so a stale memo, or one of a failed write, does no harm.
type memo struct {
	row      accountRow
	snapshot Snapshot
}

const maxMemos = 10_000

type memos struct {
	mu     sync.Mutex
	byName map[string]memo
}

func (m *memos) parse(row accountRow) (Snapshot, error) {
	m.mu.Lock()
	known := m.byName[row.name]
	m.mu.Unlock()
	if known.row == row {
		return known.snapshot, nil
	}
	snapshot, err := row.parse()
	if err == nil {
		m.keep(row, snapshot)
	}
	return snapshot, err
}

// last returns the account as it was last parsed or written, which it may no longer be.
func (m *memos) last(name string) (Snapshot, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	known, found := m.byName[name]
	return known.snapshot, found
}

func (m *memos) keep(row accountRow, snapshot Snapshot) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byName == nil || len(m.byName) > maxMemos {
		m.byName = map[string]memo{}
	}
	m.byName[row.name] = memo{row, snapshot}
}
