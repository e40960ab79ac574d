package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"attest/internal/door/hermes"
	"attest/internal/door/hostconfig"
	"attest/internal/door/install"
	"attest/internal/guard"
	"attest/internal/guard/command"
	"attest/internal/guard/preset"
	"attest/internal/settings"
)

// brokers are the words by which a server's name, command or address gives it away.
var brokers = strings.Fields(`alpaca binance bitget bybit ccxt coinbase etoro hyperliquid ibkr interactivebrokers
	kalshi kraken kucoin metatrader mexc okx openbroker polymarket robinhood schwab tastytrade tradier webull`)

// A post is a host that this user has, with the settings that its guard would follow.
type post struct {
	title string
	install.Configuration
	guard settings.Guard
	// origin says where those settings are, and setUp how to put the guard in place.
	origin, setUp string
}

// examineBrokers lists the brokers' servers and programs that an agent could reach unguarded.
func examineBrokers(config *settings.Settings) (findings []Finding) {
	posts, programs := findPosts(config), findPrograms()
	total := len(programs)
	for _, p := range posts {
		servers := slices.DeleteFunc(p.Servers, func(s install.Server) bool { return brokerOf(s) == "" })
		total += len(servers)
		for _, finding := range p.examine(servers, programs) {
			if !slices.Contains(findings, finding) { // Several hosts follow one list of programs.
				findings = append(findings, finding)
			}
		}
	}
	if len(posts) == 0 {
		findings = post{guard: config.Guard, origin: config.Origin()}.examinePrograms(programs)
	}
	switch {
	case findings != nil:
		return findings
	case total == 0 || len(posts) == 0:
		return []Finding{{"guard", OK, "found no host that reaches a broker other than through the proxy", ""}}
	}
	return []Finding{{"guard", OK, fmt.Sprintf("brokers' servers and programs found: %d, all guarded", total), ""}}
}

func findPosts(config *settings.Settings) (posts []post) {
	for _, host := range hostconfig.Hosts() {
		if found := install.Survey(host.Name); found.Present || len(found.Servers) > 0 {
			setUp := "attest setup " + host.Name + " --install"
			posts = append(posts, post{host.Title, found, config.Guard, config.Origin(), setUp})
		}
	}
	profile, err := hermes.FindProfile("")
	if err != nil {
		return posts
	}
	c, err := profile.Configuration()
	found := install.Configuration{Guarded: c.Enabled}
	found.Servers, _ = install.ServersIn(c.Servers, c.File)
	if err != nil {
		found.Unreadable = []string{c.File}
	}
	const setUp = "attest setup hermes && hermes plugins enable attest"
	return append(posts, post{"Hermes", found, c.Guard, "Hermes' " + settings.HermesKey, setUp})
}

func findPrograms() []string {
	return slices.DeleteFunc(append(command.Known(), "coinbase"), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// brokerOf returns the broker that a server seems to belong to, or "".
func brokerOf(s install.Server) string {
	words := strings.FieldsFunc(strings.ToLower(s.Name+" "+s.Runs), func(r rune) bool { return !unicode.IsLetter(r) })
	if i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(brokers, word) }); i >= 0 {
		return words[i]
	}
	return ""
}

func (p post) examine(servers []install.Server, programs []string) (findings []Finding) {
	for _, file := range p.Unreadable {
		findings = append(findings, Finding{"guard", Warning, file + " cannot be read", "Mend it, and look again."})
	}
	for _, s := range servers {
		if !guard.CoversServer(p.guard, s.Name) {
			presetName := brokerOf(s)
			if !preset.IsBuiltIn(presetName) {
				presetName = "block"
			}
			findings = append(findings, Finding{
				"guard", Warning, fmt.Sprintf("the server %s of %s is not guarded (%s)", s.Name, p.title, s.File),
				fmt.Sprintf("Add to intercept_servers in %s: {%q: %s}", p.origin, s.Name, presetName),
			})
		}
	}
	findings = append(findings, p.examinePrograms(programs)...)

	var names []string
	for _, s := range servers {
		names = append(names, s.Name)
	}
	if why, remedy := p.gap(); why != "" && len(servers)+len(programs) > 0 {
		reached := strings.Join(append(names, programs...), ", ")
		detail := fmt.Sprintf("%s can reach %s unguarded: %s", p.title, reached, why)
		findings = append(findings, Finding{"guard", Warning, detail, remedy})
	}
	return findings
}

// gap says why nothing is guarded in a host, whatever the settings name. It is empty if the guard is in force.
func (p post) gap() (why, remedy string) {
	switch {
	case !p.Guarded:
		return "it lacks attest's guard", "Run: " + p.setUp
	case p.Obstacle != "":
		return p.Obstacle, "Change that in " + p.title + "."
	case !p.guard.PaperMode:
		return "paper_mode is false", "Edit " + p.origin + "."
	}
	return "", ""
}

func (p post) examinePrograms(programs []string) (findings []Finding) {
	for _, name := range programs {
		if !slices.ContainsFunc(p.guard.Programs, func(listed string) bool { return command.Name(listed) == name }) {
			findings = append(findings, Finding{
				"guard", Warning, "the program " + name + " is on PATH, and is not guarded",
				fmt.Sprintf("Add %s to intercept_commands in %s.", name, p.origin),
			})
		}
	}
	return findings
}
