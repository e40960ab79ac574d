package service

import (
	"context"
	"testing"
	"testing/synctest"
)

func TestThoseWhoArriveDuringSomeWorkShareTheNext(t *testing.T) {
	for name, firstGivesUp := range map[string]bool{"patient": false, "the first gives up": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var shared together[string, int]
				begun, finish, answers := 0, make(chan struct{}), make(chan int, 21)
				ask := func(ctx context.Context) {
					answer, _ := shared.do(ctx, "report", func() (int, error) {
						begun++
						<-finish
						return begun, nil
					})
					answers <- answer
				}
				first, giveUp := context.WithCancel(t.Context())
				defer giveUp()
				go ask(first)
				synctest.Wait()
				for range 20 {
					go ask(t.Context())
				}
				synctest.Wait()
				if firstGivesUp {
					giveUp()
				}
				close(finish)
				got := map[int]int{}
				for range 21 {
					got[<-answers]++
				}
				if got[1] != 1 || got[2] != 20 || len(shared.queues) != 0 {
					t.Errorf("the answers by piece of work are %v, and %d queues are left", got, len(shared.queues))
				}
			})
		})
	}
}
