package contract

import (
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/alerts"
	"attest/internal/api"
	"attest/internal/diagnose/doctor"
	"attest/internal/diagnose/sandbox"
	"attest/internal/diagnose/selfcheck"
	"attest/internal/door/install"
	"attest/internal/door/server"
	"attest/internal/door/slash"
	"attest/internal/settings"
)

// results has the result of each operation, and of each command that has none.
var results = map[string]any{
	"paper_order": api.OrderResult{}, "cancel_order": api.OrderResult{}, "force_cancel": api.OrderResult{},
	"amend_order": api.OrderResult{}, "set_exits": api.Exits{}, "(cancel of all)": api.Cancelled{},
	"get_quote": api.QuoteResult{}, "get_portfolio": api.Portfolio{}, "get_pnl": api.PnL{}, "get_orders": api.Orders{},
	"get_candles": api.Candles{}, "advance_time": api.Advanced{}, "advance": api.Advanced{},
	"set_leverage": api.Leverage{}, "get_leverage": api.Leverage{},
	"get_clock": api.Clock{}, "close_all_positions": api.ClosedAll{},
	"check_claims": api.Checked{}, "list_tools": api.ToolNames{}, "overview": api.Overview{},
	"resume": api.Done{}, "reset": api.Done{}, "write_off": api.Done{},
	"create_account": api.Done{}, "list_accounts": api.Accounts{},
	"verify": api.Verified{}, "read_journal": api.JournalPage{}, "report": api.Report{}, "report_all": api.Reports{},
	"create_token": api.NewToken{}, "list_tokens": api.Tokens{}, "revoke_token": api.Done{},
	"(rejection)": api.Rejection{}, "(fault)": api.Fault{}, "(import)": api.Restored{},
	"(check)": selfcheck.Report{}, "(doctor)": doctor.Report{}, "(install)": install.Report{},
	"(download)": api.Downloaded{},
	"(trials)":   api.Trials{},
	"(watch)":    alerts.Alert{},
}

func TestNothingPublicIsLostOrUnlisted(t *testing.T) {
	const file = "testdata/surface.txt"
	listed := strings.Split(strings.TrimSpace(read(t, "internal/test/contract/"+file)), "\n")
	offered := slices.Concat(commands(t, nil), operations(t), settingLines(), codes(t), routes(t))
	slices.Sort(offered)
	for _, line := range listed {
		if _, found := slices.BinarySearch(offered, line); !found && line != "" {
			t.Errorf("this was released and is gone: %s", line)
		}
	}
	if *update && !t.Failed() {
		must(t, os.WriteFile(file, []byte(strings.Join(slices.Compact(offered), "\n")+"\n"), 0o644))
		return
	}
	for _, line := range offered {
		if !slices.Contains(listed, line) {
			t.Errorf("this is new; if it is meant for good, run this test with -update: %s", line)
		}
	}
}

var (
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +[A-Z]`)
	helpFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)
)

func commands(t *testing.T, path []string) []string {
	help := attest(t, append([]string{"help"}, path...)...)
	_, help, _ = strings.Cut(help, "Usage:\n")
	_, help, _ = strings.Cut(help, "\n")
	help, _, _ = strings.Cut(help, "Example:")
	help, _, _ = strings.Cut(help, "Global flags:")
	name := strings.Join(append([]string{"command attest"}, path...), " ")
	lines := []string{name}
	for _, flag := range helpFlag.FindAllStringSubmatch(help, -1) {
		if flag[1] != "--help" {
			lines = append(lines, name+" "+flag[1])
		}
	}
	for _, sub := range helpCommand.FindAllStringSubmatch(help, -1) {
		lines = append(lines, commands(t, append(slices.Clone(path), sub[1]))...)
	}
	return lines
}

func operations(t *testing.T) (lines []string) {
	for _, op := range api.Table() {
		lines = append(lines, fmt.Sprintf("operation %s for %s", op.Name, op.Role))
		if op.Tool {
			lines = append(lines, "tool "+op.Name)
		}
		for _, param := range slices.Concat(op.On(account.Perps).Params, op.On(account.Stocks).Params) {
			lines = append(lines, fmt.Sprintf("argument %s %s %s", op.Name, param.Name, param.Type))
			if !param.Required {
				lines = append(lines, fmt.Sprintf("argument %s %s is optional", op.Name, param.Name))
			}
			for _, choice := range param.Choices {
				lines = append(lines, fmt.Sprintf("argument %s %s may be %s", op.Name, param.Name, choice))
			}
		}
		for _, param := range op.Unlisted {
			lines = append(lines, fmt.Sprintf("argument %s %s is unlisted", op.Name, param.Name))
		}
		if results[op.Name] == nil {
			t.Errorf("add the result of %s to the table in this file", op.Name)
		}
	}
	for name, result := range results {
		lines = append(lines, fields("result "+name+" ", reflect.TypeOf(result))...)
	}
	for _, command := range slash.Commands() {
		lines = append(lines, "command /attest "+command.Name)
	}
	return lines
}

// fields lists the JSON paths of a type, each with its kind of value.
func fields(path string, of reflect.Type) (lines []string) {
	switch {
	case of.Kind() == reflect.Pointer:
		return fields(path, of.Elem())
	case of.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " string"}
	case of.Implements(reflect.TypeFor[json.Marshaler]()):
		return []string{path + " custom"}
	case of.Kind() == reflect.Slice, of.Kind() == reflect.Map, of.Kind() == reflect.Array:
		return fields(path+"[]", of.Elem())
	case of.Kind() == reflect.String, of.Kind() == reflect.Bool:
		return []string{path + " " + of.Kind().String()}
	case of.Kind() != reflect.Struct:
		return []string{path + " number"}
	}
	for field := range of.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Type == reflect.TypeFor[api.Common]():
			lines = append(append(lines, path+" has the common fields"), fields("result (common) ", field.Type)...)
		case field.Anonymous && name == "":
			lines = append(lines, fields(path, field.Type)...)
		case field.Type == reflect.TypeFor[[]api.Order]():
			lines = append(lines, path+"."+name+"[] is an order")
		case field.IsExported() && name != "-":
			lines = append(lines, fields(path+"."+name, field.Type)...)
		}
	}
	return lines
}

func settingLines() (lines []string) {
	for _, setting := range settings.Table() {
		line := fmt.Sprintf("setting %s %s %s", setting.Key, setting.Kind, setting.Default)
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func codes(t *testing.T) (lines []string) {
	source := read(t, "internal/account/refusal.go") + read(t, "internal/guard/guard.go")
	for _, code := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(source, -1) {
		lines = append(lines, "code "+code[1])
	}
	return lines
}

// routes returns those of the known routes that a server answers.
func routes(t *testing.T) (lines []string) {
	known := []string{
		"GET /", "GET /healthz", "GET /openapi.json", "POST /mcp", "GET /sign-in", "POST /sign-in", "POST /sign-out",
		"GET /api/accounts", "GET /api/overview", "GET /api/report", "GET /api/verify",
		"GET /api/ranking", "GET /api/trials",
	}
	for _, op := range api.Table() {
		known = append(known, "POST /v1/"+op.Name)
	}
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		token := s.Do("create_token", `"role": "owner"`).Field("token")
		options := server.Options{Rate: 1000, Log: slog.New(slog.NewTextHandler(io.Discard, nil))}
		handler := server.New(s.Service, options).Handler()
		for _, route := range known {
			method, path, _ := strings.Cut(route, " ")
			request, answer := httptest.NewRequest(method, path, strings.NewReader("{}")), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+token)
			handler.ServeHTTP(answer, request)
			if answer.Code != http.StatusNotFound && answer.Code != http.StatusMethodNotAllowed {
				lines = append(lines, "route "+route)
			}
		}
	}))
	return lines
}
