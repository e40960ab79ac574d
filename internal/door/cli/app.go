package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"

	"attest/internal/api"
	"attest/internal/door/remote"
	"attest/internal/door/view"
	"attest/internal/home"
	"attest/internal/service"
)

// An app is what the commands of one run share.
type app struct {
	stdin          io.ReadCloser
	stdout, stderr io.Writer

	homeFlag, accountFlag, sessionFlag string
	jsonFlag                           bool

	// started is set once the command line has been found well formed.
	started bool
	opened  *service.Service
}

// service returns the service on this machine's home.
func (a *app) service() (*service.Service, error) {
	if a.opened == nil {
		folder, err := home.Find(a.homeFlag)
		if err != nil {
			return nil, err
		}
		a.opened = service.New(folder, service.RealWorld(folder))
	}
	return a.opened, nil
}

// caller returns what carries out this run's requests.
func (a *app) caller() (api.Caller, error) {
	local, err := a.service()
	return remote.Router{Local: local}, err
}

// ownLedger returns the local service, and refuses if the settings send calls to a server.
func (a *app) ownLedger() (*service.Service, error) {
	local, err := a.service()
	if err != nil {
		return nil, err
	}
	switch config := local.Settings(a.who().Account); {
	case config.BeingSaved():
		return nil, config.TryAgain()
	case config.ServerURL != "":
		return nil, usagef("this command needs the ledger itself, and server_url names a server; " +
			"run it on the server's machine, in the server's home")
	}
	return local, nil
}

func (a *app) close() {
	if a.opened != nil {
		_ = a.opened.Close() // What was acknowledged is already on the disk.
	}
}

// who returns the account and session of this run's requests.
func (a *app) who() api.Request {
	return api.Request{
		Account: cmp.Or(a.accountFlag, os.Getenv("ATTEST_ACCOUNT")),
		Session: cmp.Or(a.sessionFlag, "cli"),
	}
}

// show calls an operation and prints its answer.
func show[R any](ctx context.Context, a *app, operation string, args api.Args, text func(view.Style, *R) string) error {
	answer, result, err := ask[R](ctx, a, operation, args)
	if err != nil {
		return err
	}
	return a.print(answer, func(s view.Style) string { return text(s, result) })
}

// ask calls an operation. It prints only a refusal, and then returns errRefused.
func ask[R any](ctx context.Context, a *app, operation string, args api.Args) (json.RawMessage, *R, error) {
	answer, result, rejection, err := call[R](ctx, a, operation, args)
	if err != nil || rejection == nil {
		return answer, result, err
	}
	return nil, nil, a.refuse(rejection)
}

// askWithProgress calls an operation that reads the whole journal, and shows a progress bar meanwhile.
func askWithProgress[R any](ctx context.Context, a *app, label, operation string, args api.Args) (*R, error) {
	caller, err := a.caller()
	if err != nil {
		return nil, err
	}
	defer collectLessOften()()
	bar, request := a.progress(label), a.who().With(operation, args)
	request.Progress = bar.update
	result, rejection, err := api.Ask[R](ctx, caller, request)
	bar.finish()
	if rejection != nil {
		return nil, a.refuse(rejection)
	}
	return result, err
}

// call calls an operation and prints nothing.
func call[R any](
	ctx context.Context, a *app, operation string, args api.Args,
) (json.RawMessage, *R, *api.Rejection, error) {
	caller, err := a.caller()
	if err != nil {
		return nil, nil, nil, err
	}
	answer, err := caller.Call(ctx, a.who().With(operation, args))
	if err != nil {
		return nil, nil, nil, err
	}
	result, rejection, err := api.Decode[R](answer)
	return answer, result, rejection, err
}

// open returns the named file, or standard input for "" and "-".
func (a *app) open(name string) (io.ReadCloser, error) {
	if name == "" || name == "-" {
		return a.stdin, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, usageError{err}
	}
	return file, nil
}
