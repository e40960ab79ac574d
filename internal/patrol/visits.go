package patrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A lane is a reason to visit. Each has workers of its own, so that neither a
// rising market nor a silent exchange can keep the other accounts waiting.
type lane int

const (
	reachedLane lane = iota
	changedLane
	routineLane
	troubledLane
	lanes
)

const visitsInALane = 4

var errLags = errors.New("prices or candles are lacking, so fills and trips may be late; see attest doctor")

// A visit replaces the post that it began with. It may outlast its round.
type visit struct {
	lane          lane
	before, after *post
}

// visitDue starts visits for the length of a round, and returns the names of their accounts.
func (p *Patrol) visitDue(ctx context.Context, now time.Time) (visited []string) {
	queues, roundIsOver := p.queues(now), time.After(roundLength)
	for {
		for l := range lanes {
			for ; len(queues[l]) > 0 && p.visiting[l] < visitsInALane; queues[l] = queues[l][1:] {
				due := queues[l][0]
				due.isBeingVisited, visited = true, append(visited, due.name)
				p.visiting[l]++
				go func(name, trouble string) {
					after := &post{name: name, visited: now}
					after.trouble = p.logOnce(ctx, trouble, p.settle(ctx, after), "account", name)
					p.ended <- visit{l, due, after}
				}(due.name, due.trouble)
			}
		}
		if p.visiting == [lanes]int{} {
			return visited
		}
		select {
		case v := <-p.ended:
			p.end(v)
		case <-roundIsOver:
			return visited
		case <-ctx.Done():
			return visited
		}
	}
}

// queues lists the posts that are due, with the longest wait first.
func (p *Patrol) queues(now time.Time) (queues [lanes][]*post) {
	for _, post := range p.posts {
		if l, isDue := post.lane(now); isDue {
			queues[l] = append(queues[l], post)
		}
	}
	for _, queue := range queues {
		slices.SortFunc(queue, func(a, b *post) int {
			return cmp.Or(a.visited.Compare(b.visited), cmp.Compare(a.name, b.name))
		})
	}
	return queues
}

func (p *Patrol) end(v visit) {
	p.visiting[v.lane]--
	if p.posts[v.before.name] == v.before { // Otherwise the account has gone to another server, or to other settings.
		p.posts[v.before.name] = v.after
	}
}

func (p *Patrol) awaitVisits() {
	for p.visiting != [lanes]int{} {
		p.end(<-p.ended)
	}
}

// settle settles an account, and notes in its new post what to watch for next.
func (p *Patrol) settle(ctx context.Context, at *post) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error: %v", bug)
		}
	}()
	desk, err := p.service.Desk(ctx, at.name)
	if err != nil {
		return err
	}
	priced, calm, err := desk.Watch(ctx)
	if err != nil {
		return err
	}
	at.rest(desk, priced.Books, calm)
	if len(priced.Behind.Coins) > 0 || len(priced.Prices.Missing) > 0 {
		return errLags
	}
	return nil
}
