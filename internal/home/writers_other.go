//go:build !linux

package home

// isOpenForWriting is false, since only Linux tells.
func isOpenForWriting(string) bool { return false }
