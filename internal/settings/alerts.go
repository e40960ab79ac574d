package settings

import "strings"

const maxNotifyURLBytes = 2000

func alerting() []Setting {
	// Unlike a base URL, a webhook's may have a query, and is used exactly as it is written.
	webhook := scalar(Text, "an http(s) URL of up to 2,000 bytes, or off", func(s *Settings, text string) error {
		if isOff(text) {
			s.NotifyURL = ""
			return nil
		}
		if _, isHTTP := parseHTTP(text); !isHTTP || len(text) > maxNotifyURLBytes || strings.Contains(text, " ") {
			return errOutOfRange
		}
		s.NotifyURL = text
		return nil
	})
	return []Setting{
		{"notify_url", "", "A Slack, Discord or ntfy address to which watch and serve post alerts", webhook},
	}
}
