package api

// A Role is a caller's authority. Each includes the ones before it.
type Role int

// A Viewer reads one account and an Agent also trades it. An Owner does anything
// on any account, as whoever can open the ledger does.
const (
	Viewer Role = iota
	Agent
	Owner
)

func (r Role) String() string {
	return [...]string{Viewer: "viewer", Agent: "agent", Owner: "owner"}[r]
}

// ParseRole returns the role with a name, or else the weakest.
func ParseRole(name string) Role {
	for role := Owner; role > Viewer; role-- {
		if name == role.String() {
			return role
		}
	}
	return Viewer
}

// TokenMark is how every token begins.
const TokenMark = "attest_"

// TokenPrefix is how every token of a role begins. It lets a door refuse a token
// that is too strong without asking the server.
func TokenPrefix(role Role) string { return TokenMark + role.String() + "_" }

// RoleNames lists the roles, the most usual first.
func RoleNames() []string { return []string{Agent.String(), Viewer.String(), Owner.String()} }
