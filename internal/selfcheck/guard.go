package selfcheck

func guarding() []check { return nil }
