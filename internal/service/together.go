package service

import (
	"context"
	"sync"
)

// together lets callers with the same question share the work of answering it. Those who arrive
// during one piece of work share the next, so nobody gets an answer that was begun before they asked.
// The zero value is ready.
type together[Question comparable, Answer any] struct {
	mu     sync.Mutex
	queues map[Question]*queue[Answer]
}

type queue[Answer any] struct {
	// These two belong to the lock, and the rest to whoever has the turn.
	arrived, left int

	turn chan struct{}
	// served is how many had arrived when the work on the answer began.
	served int
	answer Answer
	err    error
}

func (t *together[Question, Answer]) do(
	ctx context.Context, question Question, work func() (Answer, error),
) (answer Answer, err error) {
	q, place := t.join(question)
	defer t.leave(question, q)
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
	case <-ctx.Done():
		return answer, ctx.Err()
	}
	if place <= q.served {
		return q.answer, q.err
	}
	t.mu.Lock()
	arrived := q.arrived
	t.mu.Unlock()
	// Work that was cut short, because its caller gave up, is no answer for the others.
	if answer, err = work(); ctx.Err() == nil {
		q.served, q.answer, q.err = arrived, answer, err
	}
	return answer, err
}

func (t *together[Question, Answer]) join(question Question) (q *queue[Answer], place int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues == nil {
		t.queues = map[Question]*queue[Answer]{}
	}
	if t.queues[question] == nil {
		t.queues[question] = &queue[Answer]{turn: make(chan struct{}, 1)}
	}
	q = t.queues[question]
	q.arrived++
	return q, q.arrived
}

func (t *together[Question, Answer]) leave(question Question, q *queue[Answer]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if q.left++; q.left == q.arrived {
		delete(t.queues, question)
	}
}
