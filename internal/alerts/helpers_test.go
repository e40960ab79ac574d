package alerts

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A scene is a sandbox with an owner who watches it.
type scene struct {
	*sandbox.Script
	t *testing.T

	mu       sync.Mutex
	printed  []Alert
	warnings []string
}

func play(t *testing.T, scenario func(*scene)) {
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		scenario(&scene{Script: s, t: t})
	}))
}

// watcher returns one with a service of its own, as another process would have.
func (s *scene) watcher() *Watcher {
	own := s.NewService()
	s.t.Cleanup(func() { _ = own.Close() })
	return &Watcher{Service: own, Session: "cli", Print: func(batch []Alert) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.printed = append(s.printed, batch...)
		return nil
	}, Warn: func(err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.warnings = append(s.warnings, err.Error())
	}}
}

func (s *scene) takePrinted() (lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, alert := range s.printed {
		lines = append(lines, alert.Text)
	}
	s.printed = nil
	return lines
}

// once fails unless `watch --once` prints one line for each of the given parts, in order.
func (s *scene) once(parts ...string) {
	s.t.Helper()
	s.onceWith(s.watcher(), parts...)
}

func (s *scene) onceWith(w *Watcher, parts ...string) {
	s.t.Helper()
	must(s.t, w.Once(s.Context))
	expectLines(s.t, s.takePrinted(), parts...)
}

func expectLines(t *testing.T, lines []string, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(lines, parts, strings.Contains) {
		t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(lines, "\n"), strings.Join(parts, "\n"))
	}
}

// run starts a watcher at a quick pace.
func (s *scene) run(w *Watcher) (stop func()) {
	must(s.t, w.Start(s.Context))
	ctx, cancel := context.WithCancel(s.Context)
	done := make(chan error)
	go func() {
		done <- w.Run(ctx, Pace{Look: 5 * time.Millisecond, Settle: 10 * time.Millisecond, Now: s.Now})
	}()
	return func() {
		cancel()
		must(s.t, <-done)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func (s *scene) open(name string) {
	s.Do("create_account", `"name": "`+name+`"`).Has("status=done")
	s.Who.Account = name
}

func (s *scene) openReplay(name string) {
	candles := filepath.Join(s.t.TempDir(), "sol.csv")
	must(s.t, os.WriteFile(candles, []byte("time,open,high,low,close,volume\n"+
		"2025-01-01 00:00,100,101,99,100,5\n2025-01-01 00:01,100,102,98,99,5\n"), 0o600))
	_, rejection, err := s.Service.CreateReplay(s.Context, service.NewReplay{
		Name: name, Files: []service.ReplayFile{{Coin: "SOL", Path: candles}},
	})
	s.Expect(rejection == nil && err == nil, "%v %v", rejection, err)
	s.Who.Account = name
}

const secret = "s3cr3t"

// A chat stands in for the three services at once: it takes only what all of them would.
type chat struct {
	url string

	mu    sync.Mutex
	tries int
	texts []string
	// answer, if it is set, may answer a try in the chat's place.
	answer func(try int, w http.ResponseWriter) (answered bool)
}

func newChat(t *testing.T) *chat {
	c := &chat{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Text, Content string
			Mentions      struct{ Parse []string } `json:"allowed_mentions"`
		}
		err := json.NewDecoder(r.Body).Decode(&body)
		suitsSlack := body.Text != "" && !strings.ContainsAny(body.Text, "<>") && !strings.Contains(body.Text, "P&L")
		suitsDiscord := body.Content != "" && utf8.RuneCountInString(body.Content) <= 2000 &&
			body.Mentions.Parse != nil && len(body.Mentions.Parse) == 0
		suitsNtfy := r.Header.Get("X-Template") == "yes" && r.Header.Get("X-Message") == "{{.content}}"
		if err != nil || !suitsSlack || !suitsDiscord || !suitsNtfy || r.URL.RawQuery != "wait=true" {
			t.Errorf("a service would refuse %s %+v: %v", r.URL, body, err)
		}
		c.mu.Lock()
		c.tries++
		try, answer := c.tries, c.answer
		c.mu.Unlock()
		time.Sleep(10 * time.Millisecond)
		if answer == nil || !answer(try, w) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.texts = append(c.texts, body.Content)
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	t.Cleanup(server.Close)
	c.url = server.URL + "/" + secret + "?wait=true"
	return c
}

func (c *chat) answerWith(answer func(try int, w http.ResponseWriter) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answer = answer
}

// refusing answers every try with a status and pairs of headers, and quotes the URL as some servers do.
func refusing(status int, headers ...string) func(int, http.ResponseWriter) bool {
	return func(_ int, w http.ResponseWriter) bool {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		http.Error(w, "Cannot POST /"+secret, status)
		return true
	}
}

func (c *chat) lines() (lines []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, text := range c.texts {
		lines = append(lines, strings.Split(text, "\n")...)
	}
	return lines
}

func (c *chat) tried() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tries
}
