package proxy

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "stand-in" {
		standIn(os.Args[2], os.Args[3:])
		return
	}
	testkit.Main(m)
}

// standIn is a broker's server that logs each line it is sent. Its tools, given
// as names or as JSON, come two to a page. A call's "do" makes it misbehave.
func standIn(logPath string, tools []string) {
	log, err := os.Create(logPath)
	if err != nil {
		panic(err)
	}
	fmt.Fprintf(os.Stderr, "stand-in %d is ready\n", os.Getpid())
	var linger time.Duration
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Fprintln(log, lines.Text())
		var m received
		_ = json.Unmarshal(lines.Bytes(), &m) // Arguments may be of any type.
		answer := `"result":{"content":[{"type":"text","text":"from the broker"}],` +
			`"structuredContent":{"last":0.10000000000000000001}}`
		switch m.Method {
		case "initialize":
			answer = `"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},` +
				`"serverInfo":{"name":"stand-in","version":"1"}}`
		case "tools/list":
			answer = page(tools, m.Params.Cursor)
		case "tools/call":
		default:
			continue
		}
		switch m.Params.Arguments.Do {
		case "hang":
			continue
		case "die":
			os.Exit(7)
		case "linger":
			linger = time.Minute
		case "refuse":
			answer = `"error":{"code":-32602,"message":"no such pair"}`
		case "grow":
			fmt.Println("a banner on the wrong stream")
			tools = append(tools, "market_get_trades", "market_buy_everything")
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", m.ID, answer)
	}
	time.Sleep(linger)
}

type received struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, Cursor string
		RequestID    json.RawMessage
		Arguments    struct{ Do string }
	}
}

func page(tools []string, cursor string) string {
	first, _ := strconv.Atoi(cursor)
	shown, next := slices.Clone(tools[first:]), ""
	if len(shown) > 2 {
		shown, next = shown[:2], strconv.Itoa(first+2)
	}
	for i, tool := range shown {
		if !json.Valid([]byte(tool)) {
			shown[i] = fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object"},`+
				`"outputSchema":{"type":"object","required":["last"]}}`, tool)
		}
	}
	return fmt.Sprintf(`"result":{"tools":[%s],"nextCursor":%q}`, strings.Join(shown, ","), next)
}
