package claims

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"attest/internal/lazy"
)

// A line is a run of text with its place in the reply's outline.
type line struct {
	span
	// depth grows as lines nest. Headings are negative, the largest lowest.
	depth int
	// opensBlock means that the line starts a paragraph, an item or a code block.
	opensBlock bool
	item, code bool
}

func (l line) isHeading() bool { return l.depth < 0 }

// marker is what Markdown begins a line with: a fence, a quotation, a heading, a bullet or a number.
var marker = lazy.Regexp("^(?:(```|~~~)|(>)|(#{1,6}) |([-+*]) |([0-9]{1,9})[.)] )")

// outline returns the lines of a reply from an offset on, without their markers and without block
// quotes, which are someone else's words. Depth is by indentation, as the writer saw it, and not by
// Markdown's rules. At one indentation, bullets stand under numbered items, and those under plain text.
func outline(source string, offset int) (lines []line) {
	const numbered, bullet, step, headingLevels = 1, 2, 3, 6
	opensBlock, fenced, quoted := true, false, false
	for whole := range strings.SplitSeq(lineEnds.Replace(source[offset:]), "\n") {
		text := strings.TrimLeft(whole, " \t")
		indent := len(whole) - len(text)
		l := line{span: span{offset + indent, offset + len(whole)}, depth: step * indent, code: fenced}
		l.opensBlock, opensBlock, offset = opensBlock, false, l.end+1
		m := marker().FindStringSubmatch(text)
		switch isFence := m != nil && m[1] != ""; {
		case isFence, text == "":
			opensBlock, quoted, fenced = isFence || !fenced, false, fenced != isFence
			continue
		case m == nil || fenced:
		case m[3] != "":
			l.depth, opensBlock = len(m[3])-headingLevels-1, true
		case m[4] != "":
			l.depth, l.item = l.depth+bullet, true
		default:
			l.depth, l.item = l.depth+numbered, true
		}
		if m != nil && !fenced {
			l.start, l.opensBlock, quoted = l.start+len(m[0]), true, m[2] != ""
		}
		switch last := len(lines) - 1; {
		case quoted:
		case !l.opensBlock && !fenced && wraps(source[lines[last].start:lines[last].end], text):
			lines[last].end = l.end
		default:
			lines = append(lines, l)
		}
	}
	return lines
}

// lineEnds keeps every offset as it is.
var lineEnds = strings.NewReplacer("\r\n", " \n", "\r", "\n")

// wraps reports whether next goes on with a sentence that was broken to fit a margin.
func wraps(before, next string) bool {
	const narrowestMargin = 60
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(before))
	return len(before) >= narrowestMargin && (isLetter(last) || last == ',') &&
		(unicode.IsLower(first) || isDigit(first) || first == '$' || first == '~') && !strings.ContainsAny(next, ":|")
}
