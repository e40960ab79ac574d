package session

// A delegated task has a session of its own, named after the session that it works for.
// In any collation, such names lie between that session's name and the same with afterTasks.
const taskMark, afterTasks = "/sub/", "/t"

// Task names the session of a task that a session has delegated. The claim check counts what
// the task did and was told as that session's too. The duplicate guard keeps them apart.
func Task(parent, task string) string { return parent + taskMark + task }

// inFamily is the condition for the rows of session $2 and its tasks. The range lets an index find them.
const inFamily = `(session >= $2 AND session < $2 || '` + afterTasks + `' AND
	(session = $2 OR substr(session, 1, length($2 || '` + taskMark + `')) = $2 || '` + taskMark + `'))`
