package e2e

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"attest/internal/test/testkit"
)

// A serving is an `attest serve` process on a port of its own.
type serving struct {
	*exec.Cmd
	url string
}

func startServing(t testing.TB, home *testkit.Home, flags ...string) serving {
	t.Helper()
	command := home.Command(append([]string{"serve", "--listen", "127.0.0.1:0", "--rate", "1000000"}, flags...)...)
	log, err := command.StderrPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The test's end has killed it.
	var first struct{ URL string }
	line, _ := bufio.NewReader(log).ReadBytes('\n')
	if json.Unmarshal(line, &first) != nil || first.URL == "" {
		t.Fatalf("the server began with %s", line)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return serving{command, first.URL}
}

// expectExit fails unless a run has the exit code and printed the words. It returns standard output.
func expectExit(t testing.TB, exit testkit.Exit, code int, words string) string {
	t.Helper()
	if exit.Code != code || !strings.Contains(exit.Stdout+exit.Stderr, words) {
		t.Fatalf("got %+v, want exit code %d and %q", exit, code, words)
	}
	return exit.Stdout
}

func newToken(t testing.TB, home *testkit.Home, role string) string {
	t.Helper()
	printed := expectExit(t, home.Run("tokens", "create", "--role", role), 0, "cannot be shown again")
	return strings.TrimSuffix(printed, "\n")
}

func clientHome(t testing.TB, url, token string, settings ...string) *testkit.Home {
	t.Helper()
	return testkit.NewHome(t, append(settings, "server_url: "+url, "server_token: "+token)...)
}

func TestServeRefusesToStartUnsafely(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	for flags, want := range map[string]string{
		"--listen :0": "in the clear", "--listen 8750": "a host and a port", "--tls-cert a.pem": "go together",
		"--tls-cert a.pem --tls-key b.pem": "cannot load", "--rate 0": "--rate must be",
	} {
		expectExit(t, home.Run(strings.Fields("serve "+flags)...), 2, want)
	}
	home.Configure("database_url: mysql://elsewhere")
	expectExit(t, home.Run("serve", "--listen", "127.0.0.1:0"), 3, "database_url must be")
}

func TestServingOverTLSUntilTerminated(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE adds a trusted certificate only on Linux")
	}
	// The standard library's test server lends a certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	defer lender.Close()
	certificate, key := writeCertificate(t, lender.TLS.Certificates[0])
	home := testkit.NewHome(t)
	server := startServing(t, home, "--tls-cert", certificate, "--tls-key", key)
	token := newToken(t, home, "agent")

	plainURL := strings.Replace(server.url, "https", "http", 1)
	expectExit(t, clientHome(t, plainURL, token).Run("status"), 3, "Check server_url")
	client := clientHome(t, server.url, token)
	expectExit(t, client.Run("buy", "SOL", "1"), 3, "certificate")
	t.Setenv("SSL_CERT_FILE", certificate)
	expectExit(t, client.Run("buy", "SOL", "1", "--json"), 0, `"order_id": "1"`)

	browser := lender.Client()
	browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := browser.PostForm(server.url+"/sign-in", map[string][]string{"token": {token}})
	must(t, err)
	must(t, response.Body.Close())
	if cookies := response.Cookies(); len(cookies) != 1 || !cookies[0].Secure {
		t.Errorf("the cookies are %v", cookies)
	}
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
}

func writeCertificate(t *testing.T, pair tls.Certificate) (certificate, key string) {
	t.Helper()
	private, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(t, err)
	certificate, key = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	block := &pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}
	must(t, os.WriteFile(certificate, pem.EncodeToMemory(block), 0o600))
	must(t, os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	return certificate, key
}
