package settings

import (
	"fmt"
	"strings"
	"testing"
)

func TestNotifyURLIsKeptAsWritten(t *testing.T) {
	const url = "https://me:pw@chat.example/hook/?wait=true&m={{.text}}"
	if s := Parse([]byte("notify_url: "+url), "a"); s.NotifyURL != url || s.Warnings != nil {
		t.Errorf("got %q and %v", s.NotifyURL, s.Warnings)
	}
}

func TestAMistypedNotifyURLIsNotRepeated(t *testing.T) {
	const url = "https://chat.example/s3cr3t"
	for _, text := range []string{
		"notify_url: chat.example/s3cr3t", "notify_url: " + url + "%zz", "notify_url: " + url + " x",
		"notify_url: " + url + strings.Repeat("x", maxNotifyURLBytes), "notify_url: [" + url + "]",
		"notify_url:" + url, "notify_url:" + url + "\nfee_bps: 1", "notify_ur: " + url,
		"accounts: {a: {notify_url:" + url + "}}", "accounts: {notify_url: " + url + "}",
	} {
		s := Parse([]byte(text), "a")
		said := fmt.Sprint(s.Warnings, s.Broken, s.Overridden)
		if s.NotifyURL != "" || s.Warnings == nil && s.Broken == nil || strings.Contains(said, "s3cr3t") {
			t.Errorf("%.80q gave %q and %s", text, s.NotifyURL, said)
		}
	}
}
