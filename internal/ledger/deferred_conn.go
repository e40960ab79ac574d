package ledger

// A deferredConn is a conn that keeps its writes for a later transaction. Its queries
// see only what has been committed.
type deferredConn struct {
	read   func(use func(conn) error) error
	writes []func(conn) error
}

func (d *deferredConn) exec(statement string, args ...any) error {
	d.writes = append(d.writes, func(c conn) error { return c.exec(statement, args...) })
	return nil
}

func (d *deferredConn) script(statements string) error {
	d.writes = append(d.writes, func(c conn) error { return c.script(statements) })
	return nil
}

func (d *deferredConn) each(query string, args []any, use func(Scan) error) error {
	return d.read(func(c conn) error { return c.each(query, args, use) })
}

// runOn does the writes, and forgets them.
func (d *deferredConn) runOn(c conn) error {
	writes := d.writes
	d.writes = nil
	for _, write := range writes {
		if err := write(c); err != nil {
			return err
		}
	}
	return nil
}
