package dashboard

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"attest/internal/lazy"
)

// The tags of index.html that a file cannot use as they are.
var (
	faviconTag    = lazy.Regexp(`<link rel="icon"[^>]*>`)
	stylesheetTag = lazy.Regexp(`<link rel="stylesheet" href="([^"]+)">`)
	libraryTag    = lazy.Regexp(`<script defer src="([^"]+)"></script>`)
	mainScriptTag = lazy.Regexp(`<script type="module" src="[^"]+"></script>`)
	imageTag      = lazy.Regexp(`<img src="([^"]+\.svg)" alt="" ([^>]*)>`)
	noscriptTag   = lazy.Regexp(`<noscript>.*</noscript>`)
)

// standalonePage returns index.html with all that it loads inside it. Its policy allows
// those scripts and styles, by their hashes, and no request. Both arguments must be safe as HTML.
func standalonePage(data, withoutScript string) (string, error) {
	in := &inliner{hashes: map[string]string{}}
	page := in.read("index.html")
	replace := func(tag *regexp.Regexp, with func(parts []string) string) {
		page = tag.ReplaceAllStringFunc(page, func(found string) string { return with(tag.FindStringSubmatch(found)) })
	}
	replace(faviconTag(), func([]string) string { return "" })
	replace(imageTag(), func(parts []string) string {
		return strings.Replace(in.read(parts[1]), "<svg ", `<svg aria-hidden="true" `+parts[2]+" ", 1)
	})
	replace(stylesheetTag(), func(parts []string) string { return in.element("style", "", in.read(parts[1])) })
	replace(libraryTag(), func(parts []string) string {
		licence := "<!--\nThe charts are drawn by uPlot.\n\n" + in.read("assets/vendor/uPlot.LICENSE") + "\n-->\n"
		return licence + in.element("script", "", in.read(parts[1]))
	})
	replace(mainScriptTag(), func([]string) string {
		return in.element("script", ` type="module"`, bundle("snapshot.js", in.read))
	})
	replace(noscriptTag(), func([]string) string {
		return `<noscript><p class="notice">` + withoutScript + `</p></noscript>`
	})

	policy := fmt.Sprintf("default-src 'none'; script-src%s; style-src%s; base-uri 'none'; form-action 'none'",
		in.hashes["script"], in.hashes["style"])
	const charset = `<meta charset="utf-8">`
	return strings.NewReplacer(
		charset, charset+"\n  "+`<meta http-equiv="Content-Security-Policy" content="`+policy+`">`,
		"</body>", `<script type="application/json" id="snapshot-data">`+data+"</script>\n</body>",
	).Replace(page), in.err
}

// An inliner reads the embedded files, and keeps the first error.
type inliner struct {
	// hashes lists the content of each kind of element, as a policy names it.
	hashes map[string]string
	err    error
}

func (in *inliner) read(path string) string {
	text, err := files.ReadFile(path)
	if in.err == nil {
		in.err = err
	}
	// A browser hashes a script with plain line ends, whatever a checkout made of them.
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func (in *inliner) element(tag, attributes, content string) string {
	hash := sha256.Sum256([]byte(content))
	in.hashes[tag] += " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	return "<" + tag + attributes + ">" + content + "</" + tag + ">"
}
