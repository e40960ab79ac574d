package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"attest/internal/door/remote"
	"attest/internal/door/view"
	"attest/internal/home"
	"attest/internal/ops"
)

// An app is what the commands of one run share.
type app struct {
	stdin          io.ReadCloser
	stdout, stderr io.Writer

	homeFlag, accountFlag, sessionFlag string
	jsonFlag                           bool

	// started is set once the command line has been found well formed.
	started bool
	opened  *ops.Service
}

// service returns the service on this machine's home.
func (a *app) service() (*ops.Service, error) {
	if a.opened == nil {
		folder, err := home.Find(a.homeFlag)
		if err != nil {
			return nil, err
		}
		a.opened = ops.NewService(folder, ops.RealWorld(folder))
	}
	return a.opened, nil
}

// caller returns what carries out this run's requests.
func (a *app) caller() (ops.Caller, error) {
	service, err := a.service()
	return remote.Router{Local: service}, err
}

// ownLedger is service for a command that needs the ledger itself, not a server.
func (a *app) ownLedger() (*ops.Service, error) {
	service, err := a.service()
	if err == nil && service.Settings(a.who().Account).ServerURL != "" {
		return nil, usagef("this command needs the ledger itself, and server_url names a server; run it on the server's machine, in the server's home")
	}
	return service, err
}

func (a *app) close() {
	if a.opened != nil {
		_ = a.opened.Close() // What was acknowledged is already on the disk.
	}
}

// who returns the account and session of this run's requests.
func (a *app) who() ops.Request {
	return ops.Request{Account: cmp.Or(a.accountFlag, os.Getenv("ATTEST_ACCOUNT")), Session: cmp.Or(a.sessionFlag, "cli")}
}

// show calls an operation and prints its answer.
func show[R any](ctx context.Context, a *app, operation string, args ops.Args, text func(view.Style, *R) string) error {
	answer, result, err := ask[R](ctx, a, operation, args)
	if err != nil {
		return err
	}
	return a.print(answer, func(s view.Style) string { return text(s, result) })
}

// ask calls an operation. It prints only a refusal, and then returns errRefused.
func ask[R any](ctx context.Context, a *app, operation string, args ops.Args) (json.RawMessage, *R, error) {
	answer, result, rejection, err := call[R](ctx, a, operation, args)
	if err != nil || rejection == nil {
		return answer, result, err
	}
	return nil, nil, a.refuse(rejection)
}

// askAtLength is ask for an operation that reads the whole journal: it shows progress.
func askAtLength[R any](ctx context.Context, a *app, label, operation string, args ops.Args) (*R, error) {
	caller, err := a.caller()
	if err != nil {
		return nil, err
	}
	bar, request := a.progress(label), a.who().With(operation, args)
	request.Progress = bar.update
	result, rejection, err := ops.Ask[R](ctx, caller, request)
	bar.finish()
	if rejection != nil {
		return nil, a.refuse(rejection)
	}
	return result, err
}

// call calls an operation and prints nothing.
func call[R any](ctx context.Context, a *app, operation string, args ops.Args) (json.RawMessage, *R, *ops.Rejection, error) {
	caller, err := a.caller()
	if err != nil {
		return nil, nil, nil, err
	}
	answer, err := caller.Call(ctx, a.who().With(operation, args))
	if err != nil {
		return nil, nil, nil, err
	}
	result, rejection, err := ops.Decode[R](answer)
	return answer, result, rejection, err
}

func (a *app) refuse(rejection *ops.Rejection) error {
	if a.jsonFlag {
		return cmp.Or(a.printJSON(rejection), errRefused)
	}
	fmt.Fprint(a.stderr, style(a.stderr).Rejection(rejection))
	return errRefused
}

// print writes a result as JSON under --json, and otherwise as its text.
func (a *app) print(result any, text func(view.Style) string) error {
	if a.jsonFlag {
		return a.printJSON(result)
	}
	_, err := io.WriteString(a.stdout, text(style(a.stdout)))
	return err
}

func (a *app) printJSON(result any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
