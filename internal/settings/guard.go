package settings

// Guard holds the settings that keep real order tools from running.
type Guard struct{}

func guarding() []Setting { return nil }
