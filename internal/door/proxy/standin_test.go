package proxy

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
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
// as names or as JSON, come two to a page. A call's "do" makes it misbehave,
// and so does a file beside the log: see quirk.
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
		layout := `{"jsonrpc":"2.0","id":%s,%s}`
		switch cmp.Or(m.Params.Arguments.Do, quirk(logPath, m.Method)) {
		case "go deaf":
			time.Sleep(time.Minute)
		case "delay":
			for quirk(logPath, m.Method) != "" {
				time.Sleep(5 * time.Millisecond)
			}
		case "NaN":
			layout = `{"result":{"id":1,"last":NaN},"jsonrpc":"2.0","id":%[1]s}`
		case "flood":
			layout = `{"result":"` + strings.Repeat("x", maxMessageBytes) + `","jsonrpc":"2.0","id":%[1]s}`
		case "chatter":
			layout = `fetching {'pair': "BTC"} {} ...` + layout + " done"
		case "log first":
			fmt.Printf("got %s\n"+`sending {"id":%s,"result":...`+"\n", lines.Text(), m.ID)
		case "wrong id":
			m.ID = json.RawMessage("1")
		case "no result":
			answer = `"outcome":1`
		case "null content":
			answer = `"result":{"content":[null]}`
		case "Latin-1":
			answer = `"result":{"content":[{"type":"text","text":"caf` + "\xe9" + `"}]}`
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
		fmt.Printf(layout+"\n", m.ID, answer)
	}
	time.Sleep(linger)
}

// quirk returns the "do" for every request of a method, which a test can set and take back at any time.
func quirk(logPath, method string) string {
	do, _ := os.ReadFile(quirkPath(logPath, method)) // Most have none.
	return string(do)
}

func quirkPath(logPath, method string) string { return logPath + "." + path.Base(method) }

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
