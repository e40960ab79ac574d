package selfcheck

func journal() []check { return nil }
