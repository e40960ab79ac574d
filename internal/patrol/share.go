package patrol

import (
	"bytes"
	"crypto/sha256"
)

// serverOf picks the server of a fleet that settles an account: the one whose id hashes highest with
// the name. Every server picks alike, and when one comes or goes, only its own accounts move.
func serverOf(name string, fleet []string) (server string) {
	if len(fleet) == 1 {
		return fleet[0]
	}
	var highest [sha256.Size]byte
	for _, id := range fleet {
		if score := sha256.Sum256([]byte(id + name)); bytes.Compare(score[:], highest[:]) > 0 {
			server, highest = id, score
		}
	}
	return server
}
