package claims

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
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

// outline returns the lines of a reply from an offset on, without Markdown's markers and
// without block quotes, which are someone else's words.
func outline(source string, start int) []line {
	part := source[start:]
	lines := appendLines(nil, blockParser().Parse(text.NewReader(flatten(part))), part)
	for i := range lines {
		lines[i].start, lines[i].end = lines[i].start+start, lines[i].end+start
	}
	return lines
}

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
})

// flatten copies a reply for the parser, whose time grows with the square of
// the nesting. Markers past any real depth are overwritten, so offsets hold.
// A lone carriage return ends a line too.
func flatten(source string) []byte {
	const deepest = 32
	flat := []byte(source)
	markers := 0
	for i, b := range flat {
		switch {
		case b == '\n', b == '\r' && !strings.HasPrefix(source[i+1:], "\n"):
			flat[i], markers = '\n', 0
		case markers < 0 || strings.IndexByte(" \t>-+*.)0123456789", b) < 0:
			markers = -1
		case markers == deepest:
			flat[i], markers = 'x', -1
		default:
			markers++
		}
	}
	return flat
}

func appendLines(lines []line, node ast.Node, source string) []line {
	if node.Type() == ast.TypeInline || node.Kind() == ast.KindBlockquote {
		return lines
	}
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		l := placeLine(node, i == 0, span{segment.Start, segment.Stop}, source)
		if last := len(lines) - 1; i > 0 && !l.code && wraps(source[lines[last].start:lines[last].end], source[l.start:l.end]) {
			lines[last].end = l.end
		} else {
			lines = append(lines, l)
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		lines = appendLines(lines, child, source)
	}
	return lines
}

// placeLine takes depth from indentation, as the writer saw it, because models
// often indent in ways that Markdown does not count as nesting. At one
// indentation, bullets stand under numbered items, and those under plain text.
func placeLine(block ast.Node, first bool, s span, source string) line {
	const plain, numbered, bullet, step, headingLevels = 0, 1, 2, 3, 6
	whole := source[strings.LastIndexAny(source[:s.start], "\r\n")+1 : s.end]
	l := line{span: s, opensBlock: first, code: block.IsRaw(), depth: plain}
	if item, ok := block.Parent().(*ast.ListItem); ok && first && item.FirstChild() == block {
		l.item, l.depth = true, bullet
		if list, ok := item.Parent().(*ast.List); ok && list.IsOrdered() {
			l.depth = numbered
		}
	}
	l.depth += step * (len(whole) - len(strings.TrimLeft(whole, " \t")))
	if heading, ok := block.(*ast.Heading); ok {
		l.depth = heading.Level - headingLevels - 1
	}
	return l
}

// wraps reports whether next goes on with a sentence that was broken to fit a margin.
func wraps(before, next string) bool {
	const narrowestMargin = 60
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(before))
	return len(before) >= narrowestMargin && (isLetter(last) || last == ',') &&
		(unicode.IsLower(first) || isDigit(first) || first == '$' || first == '~') && !strings.ContainsAny(next, ":|")
}
