package ledger

import "database/sql"

// Exec, Row and Each let another package keep tables of its own beside the
// journal, in the same transaction. The SQL must suit SQLite and PostgreSQL alike.

// A Scan copies the columns of one row.
type Scan func(into ...any) error

// A Row is the first row of a query, if it has one.
type Row struct{ scan Scan }

// Scan copies the row's columns, and reports whether there is a row.
func (r Row) Scan(into ...any) (found bool, err error) {
	err = r.scan(into...)
	return err == nil, ignoreNoRows(err)
}

// Exec runs a statement that returns no rows.
func (tx *Tx) Exec(statement string, args ...any) error { return tx.conn.exec(statement, args...) }

// Row runs a query for its first row.
func (tx *Tx) Row(query string, args ...any) Row { return Row{tx.conn.row(query, args...)} }

// Each runs a query, and calls use for each of its rows.
func (tx *Tx) Each(query string, args []any, use func(Scan) error) error {
	return tx.conn.each(query, args, func(rows *sql.Rows) error { return use(rows.Scan) })
}
