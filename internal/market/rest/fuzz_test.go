package rest

import (
	"net/http"
	"testing"
	"time"
)

// No header makes a wait negative, or longer than its limit.
func FuzzRetryHeaders(f *testing.F) {
	const date = "Tue, 10 Mar 2026 08:00:00 GMT"
	f.Add("120", "1773129630", date)
	f.Add("Tue, 10 Mar 2026 08:02:00 GMT", "-1", date)
	f.Add("99999999999999999999", "140737488355327", "")
	f.Add("NaN", "", "")
	f.Add("1e400", "", "")
	f.Fuzz(func(t *testing.T, after, reset, date string) {
		header := http.Header{"Retry-After": {after}, "X-Ratelimit-Reset": {reset}, "Date": {date}}
		if wait := RetryAfter(header); wait < 0 || wait > maxRetryAfter {
			t.Errorf("%v asks for %s", header, wait)
		}
		if wait := untilReset(header); wait < 0 || wait > time.Minute {
			t.Errorf("%v resets in %s", header, wait)
		}
	})
}
