package ledger

// Exec, Row and Each let another package keep tables of its own beside the
// journal, in the same transaction. The SQL must suit SQLite and PostgreSQL alike.

// Exec runs a statement that returns no rows. It may be put off until the next
// query or the commit, which then returns its error. Queries always see its effect.
func (tx *Tx) Exec(statement string, args ...any) error { return tx.conn.exec(statement, args...) }

// Row runs a query for its first row.
func (tx *Tx) Row(query string, args ...any) Row { return queryRow(tx.conn, query, args...) }

// Each runs a query, and calls use for each of its rows.
func (tx *Tx) Each(query string, args []any, use func(Scan) error) error {
	return tx.conn.each(query, args, use)
}

// A Scan copies the columns of one row.
type Scan func(into ...any) error

// A Row is the first row of a query, if it has one.
type Row struct {
	conn  conn
	query string
	args  []any
}

func queryRow(c conn, query string, args ...any) Row { return Row{c, query, args} }

// Scan copies the row's columns, and reports whether there is a row.
func (r Row) Scan(into ...any) (found bool, err error) {
	err = r.conn.each(r.query, r.args, func(scan Scan) error {
		if found {
			return nil
		}
		found = true
		return scan(into...)
	})
	return found && err == nil, err
}

// read is Scan for a query that always has a row, such as a count.
func (r Row) read(into ...any) error {
	_, err := r.Scan(into...)
	return err
}

// queryColumn returns the one value of each of a query's rows.
func queryColumn[T any](c conn, query string, args ...any) (values []T, err error) {
	err = c.each(query, args, func(scan Scan) error {
		var value T
		err := scan(&value)
		values = append(values, value)
		return err
	})
	return values, err
}
