package alerts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"attest/internal/settings"
)

// routes are the settings' values of notify_url at one moment.
type routes struct {
	general string
	// own holds those of the accounts that have settings of their own, by name in lower case.
	own map[string]string
	// mistyped is the first notify_url that the settings ignore, if any. Silence would pass for calm.
	mistyped error
}

// routes refuses settings that cannot be read, which would otherwise pass for ones with no URL.
func (w *Watcher) routes() (routes, error) {
	config := w.Service.Settings(everyAccount)
	r, names := routes{config.NotifyURL, map[string]string{}, mistyped(config, "attest doctor")}, config.Overridden
	if w.Account != "" {
		r.general, names = "", []string{w.Account}
	}
	for i := 0; i < len(names) && config.Broken == nil; i++ {
		config = w.Service.Settings(names[i])
		r.own[strings.ToLower(names[i])] = config.NotifyURL
		r.mistyped = cmp.Or(r.mistyped, mistyped(config, "attest doctor --account "+names[i]))
	}
	if config.Broken != nil {
		return r, fmt.Errorf("%s cannot be read (%w). Any alerts wait until it is mended",
			config.Origin(), config.Broken)
	}
	return r, nil
}

func mistyped(config *settings.Settings, command string) error {
	if !slices.ContainsFunc(config.Warnings, func(text string) bool { return strings.Contains(text, "notify_url") }) {
		return nil
	}
	return fmt.Errorf("notify_url is mistyped in %s, so alerts may not be posted. Run %s", config.Origin(), command)
}

func (r routes) urlOf(name string) string {
	if url, hasOwn := r.own[strings.ToLower(name)]; hasOwn {
		return url
	}
	return r.general
}

func (r routes) isPosted(name string) bool { return r.urlOf(name) != "" }

// postsAny reports whether any account has a URL, open or not.
func (r routes) postsAny() bool {
	for _, url := range r.own {
		if url != "" {
			return true
		}
	}
	return r.general != ""
}
