package model_test

import (
	"os"
	"time"
)

// pause lets time pass for the exchanges' pacing. The market's clock stands still.
func (s *simulation) pause() { time.Sleep(3 * time.Second) }

// forgetMarket restarts without the market cache. That holds the pacing too, so the exchanges get a rest first.
func (s *simulation) forgetMarket() {
	time.Sleep(3 * time.Second)
	must(s.t, os.RemoveAll(s.Home.Cache()))
	s.restart()
}
