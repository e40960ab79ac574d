package doctor

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"attest/internal/desk"
	"attest/internal/door/hermes"
	"attest/internal/door/hostconfig"
	"attest/internal/door/install"
	"attest/internal/guard"
	"attest/internal/guard/command"
	"attest/internal/guard/preset"
	"attest/internal/home"
	"attest/internal/settings"
)

// brokers are the words by which a server's name, command or address gives it away.
var brokers = strings.Fields(`alpaca binance bitget bybit ccxt coinbase etoro hyperliquid ibkr interactivebrokers
	kalshi kraken kucoin metatrader mexc okx openbroker polymarket publicdotcom mcp.public.com robinhood schwab
	tastytrade tradier webull`)

// A userHost is a host that this user has, with the settings that its guard would follow.
type userHost struct {
	title string
	install.Configuration
	guard settings.Guard
	// origin says where those settings are, and setUp how to put the guard in place.
	origin, setUp string
}

// examineBrokers lists the brokers' servers and programs that an agent could reach unguarded.
func examineBrokers(own home.Folder, config *settings.Settings) (findings []Finding) {
	hosts, programs := findHosts(own, config), findPrograms()
	total := len(programs)
	for _, h := range hosts {
		servers := slices.DeleteFunc(h.Servers, func(s install.Server) bool { return brokerOf(s) == "" })
		total += len(servers)
		for _, finding := range h.examine(servers, programs) {
			if !slices.Contains(findings, finding) { // Several hosts follow one list of programs.
				findings = append(findings, finding)
			}
		}
	}
	if len(hosts) == 0 {
		findings = userHost{guard: config.Guard, origin: config.Origin()}.examinePrograms(programs)
	}
	switch {
	case findings != nil:
		return findings
	case total == 0 || len(hosts) == 0:
		return []Finding{{"guard", OK, "found no host that reaches a broker other than through the proxy", ""}}
	}
	return []Finding{{"guard", OK, fmt.Sprintf("brokers' servers and programs found: %d, all guarded", total), ""}}
}

func findHosts(own home.Folder, config *settings.Settings) (hosts []userHost) {
	for _, host := range hostconfig.Hosts() {
		if found := install.Survey(host.Name); found.Present || len(found.Servers) > 0 {
			setUp := "attest setup " + host.Name + " --install"
			followed, origin := config, config.Origin()
			if found.Home != "" || found.Account != "" {
				folder := cmp.Or(home.Folder(found.Home), own)
				followed = settings.NewFile(folder).For(cmp.Or(found.Account, desk.DefaultAccount))
				origin = folder.Config()
			}
			hosts = append(hosts, userHost{host.Title, found, followed.Guard, origin, setUp})
		}
	}
	profile, err := hermes.FindProfile("")
	if err != nil {
		return hosts
	}
	c, err := profile.Configuration()
	found := install.Configuration{HasGuard: c.Enabled}
	found.Servers, _ = install.ServersIn(c.Servers, c.File)
	if err != nil {
		found.Unreadable = []string{c.File}
	}
	const setUp = "attest setup hermes && hermes plugins enable attest"
	return append(hosts, userHost{"Hermes", found, c.Guard, "Hermes' " + settings.HermesKey, setUp})
}

func findPrograms() []string {
	return slices.DeleteFunc(command.Known(), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// brokerOf returns the broker that a server seems to belong to, or "".
func brokerOf(s install.Server) string {
	text := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(s.Name + " " + s.Runs))
	if i := slices.IndexFunc(brokers, func(broker string) bool { return strings.Contains(text, broker) }); i >= 0 {
		return brokers[i]
	}
	return ""
}

func (h userHost) examine(servers []install.Server, programs []string) (findings []Finding) {
	for _, file := range h.Unreadable {
		findings = append(findings, Finding{"guard", Warning, file + " cannot be read", "Mend it, and look again."})
	}
	for _, s := range servers {
		if !guard.CoversServer(h.guard, s.Name) {
			presetName := brokerOf(s)
			if !preset.IsBuiltIn(presetName) {
				presetName = "block"
			}
			findings = append(findings, Finding{
				"guard", Warning, fmt.Sprintf("the server %s of %s is not guarded (%s)", s.Name, h.title, s.File),
				fmt.Sprintf("Add to intercept_servers in %s: {%q: %s}", h.origin, s.Name, presetName),
			})
		}
	}
	findings = append(findings, h.examinePrograms(programs)...)

	var names []string
	for _, s := range servers {
		names = append(names, s.Name)
	}
	if why, remedy := h.gap(); why != "" && len(servers)+len(programs) > 0 {
		reached := strings.Join(append(names, programs...), ", ")
		detail := fmt.Sprintf("%s can reach %s unguarded: %s", h.title, reached, why)
		findings = append(findings, Finding{"guard", Warning, detail, remedy})
	}
	return findings
}

// gap says why nothing is guarded in a host, whatever the settings name. It is empty if the guard is in force.
func (h userHost) gap() (why, remedy string) {
	switch {
	case !h.HasGuard:
		return "it lacks attest's guard", "Run: " + h.setUp
	case h.Obstacle != "":
		return h.Obstacle, "Change that in " + h.title + "."
	case !h.guard.PaperMode:
		return "paper_mode is false", "Edit " + h.origin + "."
	}
	return "", ""
}

func (h userHost) examinePrograms(programs []string) (findings []Finding) {
	for _, name := range programs {
		guardsIt := func(listed string) bool { return command.Names(listed)[0] == name }
		if !slices.ContainsFunc(h.guard.Programs, guardsIt) {
			findings = append(findings, Finding{
				"guard", Warning, "the program " + name + " is on PATH, and is not guarded",
				fmt.Sprintf("Add %s to intercept_commands in %s.", name, h.origin),
			})
		}
	}
	return findings
}
