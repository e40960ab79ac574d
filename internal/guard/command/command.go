// Package command reads a shell line to tell whether it could trade through a broker's program.
// It runs nothing. Every word that names the program blocks the line, unless it is known to be harmless.
package command

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a line is not parsed, and so is blocked if it names a guarded program.
const (
	MaxLineBytes = 256 << 10
	maxShells    = 8
	// maxFrames is how deep the parser's calls may go, which allows some hundreds of brackets inside each other.
	maxFrames = 10_000
)

// A Cause says why a line may not run.
type Cause string

// The causes.
const (
	NotARead   Cause = "runs it, and not for a public market read"
	Handed     Cause = "names it where another command could run it"
	Unreadable Cause = "names it, and cannot be parsed"
)

// inert commands do not run their arguments or their input.
var inert = []string{
	"cat", "cd", "cut", "echo", "file", "grep", "head", "jq", "ls", "mkdir", "sort", "stat", "tail", "tr", "true",
	"type", "uniq", "wc", "whereis", "which",
}

// isInert reports whether a command, which begins with some arguments, runs nothing.
func isInert(name string, args []string) bool {
	switch name {
	case "command":
		return len(args) > 0 && strings.EqualFold(args[0], "-v")
	case "attest": // An order's note may well name a broker.
		return len(args) > 0 && slices.Contains([]string{"buy", "sell"}, args[0])
	}
	return slices.Contains(inert, name)
}

// Check returns the first guarded program that a line could use for more than a public read.
// The cause is empty if there is none.
func Check(line string, guarded []string) (name string, cause Cause) {
	file := parse(line)
	for _, name := range guarded {
		if cause := check(line, file, lookUp(name), 0); cause != "" {
			return name, cause
		}
	}
	return "", ""
}

// check judges a line for one program. The file is the line as parsed, and shells counts the sh -c around it.
func check(line string, file *syntax.File, p program, shells int) Cause {
	if file == nil || shells > maxShells {
		if p.isNamedIn(line) {
			return Unreadable
		}
		return ""
	}
	r := &reading{program: p, shells: shells, excused: map[*syntax.Word]bool{}}
	syntax.Walk(file, r.visit)
	if r.cause == "" && r.named && r.runsUnknown {
		return Handed
	}
	return r.cause
}

// parse returns nil for a line that it cannot take.
func parse(line string) *syntax.File {
	if len(line) > MaxLineBytes {
		return nil
	}
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(line)}, "")
	if err != nil {
		return nil
	}
	return file
}

// A shallowReader fails once its caller is more than maxFrames deep. The parser has no bound on
// nesting, and a stack overflow ends the process, but it reads its input a little at a time.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("the line is nested too deep")
	}
	return r.Reader.Read(into)
}

// A reading goes through a line in the order of its text.
type reading struct {
	program program
	shells  int
	// around holds the nodes that enclose the present one.
	around []syntax.Node
	// excused words may name the program.
	excused map[*syntax.Word]bool

	// named is set once a word has named the program.
	named bool
	// reach is the offset up to which a command could run a name that an earlier one has
	// printed: the end of its pipeline or, if it went into a file, of the line.
	reach uint
	// redirected is set once exec has sent all later output to a file.
	redirected bool
	// runsUnknown is set by a command such as "$@" or $_, which could be any word of the line.
	runsUnknown bool
	cause       Cause
}

func (r *reading) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case nil:
		r.around = r.around[:len(r.around)-1]
		return true
	case *syntax.Stmt:
		r.readStatement(node)
	case *syntax.Word:
		if r.names(node) {
			r.named = true
			if !r.excused[node] {
				r.block(Handed)
			}
		}
	}
	r.around = append(r.around, node)
	return true
}

// block keeps the first cause.
func (r *reading) block(cause Cause) { r.cause = cmp.Or(r.cause, cause) }

func (r *reading) names(word *syntax.Word) bool {
	// The shell expands only an unquoted glob, and only one with a folder can reach a program.
	isGlob := strings.Contains(word.Lit(), "/") && r.program.fitsPattern(word.Lit())
	return isGlob || slices.ContainsFunc(spellings(word), r.program.isNamedIn)
}

func (r *reading) readStatement(statement *syntax.Stmt) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	args := withoutEnv(call.Args)
	switch name := programOf(args[0]); {
	case name == r.program.name:
		r.excuse(args)
		if !r.program.isRead(fixedStart(args[1:])) {
			r.block(NotARead)
		}
	case isInert(name, fixedStart(args[1:])):
		r.readInert(statement, args[1:])
	default:
		r.runsUnknown = r.runsUnknown || name == ""
		r.redirected = r.redirected || name == "exec" && slices.ContainsFunc(statement.Redirs, keepsOutput)
		if statement.Pos().Offset() < r.reach {
			r.block(Handed)
		}
		if word, script := scriptOf(args); word != nil {
			r.readScript(statement, word, script)
		}
	}
}

func (r *reading) excuse(words []*syntax.Word) {
	for _, word := range words {
		r.excused[word] = true
	}
}

// readInert excuses a command that runs nothing, as long as nothing else runs what it prints.
func (r *reading) readInert(statement *syntax.Stmt, args []*syntax.Word) {
	words := slices.Clone(args)
	for _, redirect := range statement.Redirs {
		words = append(words, redirect.Word)
		if redirect.Hdoc != nil {
			words = append(words, redirect.Hdoc)
		}
	}
	r.excuse(words)
	if slices.ContainsFunc(words, r.names) || statement.Pos().Offset() < r.reach {
		r.followOutput(statement)
	}
}

// readScript judges the text of sh -c as a line of its own.
func (r *reading) readScript(statement *syntax.Stmt, word *syntax.Word, script string) {
	r.excuse([]*syntax.Word{word})
	file := parse(script)
	r.block(check(script, file, r.program, r.shells+1))
	if r.names(word) && !r.isLoneRead(file) {
		r.followOutput(statement)
	}
}

// isLoneRead reports whether a script that has passed is just one call of the program, and so prints prices only.
func (r *reading) isLoneRead(file *syntax.File) bool {
	if file == nil || len(file.Stmts) != 1 {
		return false
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && programOf(call.Args[0]) == r.program.name
}

// followOutput finds what could run the output of a statement that may print the program's name, as `which` does.
func (r *reading) followOutput(statement *syntax.Stmt) {
	isKept, loops := r.redirected, false
	for _, node := range append(slices.Clone(r.around), statement) {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.FuncDecl:
			r.block(Handed)
		case *syntax.ForClause, *syntax.WhileClause:
			loops = true
		case *syntax.BinaryCmd:
			if (node.Op == syntax.Pipe || node.Op == syntax.PipeAll) && node.Y.Pos().After(statement.Pos()) {
				r.reach = max(r.reach, node.End().Offset())
			}
		case *syntax.Stmt:
			isKept = isKept || slices.ContainsFunc(node.Redirs, keepsOutput)
		}
	}
	if isKept {
		r.reach = MaxLineBytes
	}
	if isKept && loops { // In a loop, an earlier command can run the file too.
		r.block(Handed)
	}
}

// keepsOutput reports whether a redirection writes to a file or to another command.
func keepsOutput(redirect *syntax.Redirect) bool {
	target := redirect.Word.Lit()
	isOutput := strings.Contains(redirect.Op.String(), ">")
	return isOutput && !slices.Contains([]string{"/dev/null", "1", "2"}, target)
}
