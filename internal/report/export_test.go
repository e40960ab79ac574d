package report

// Weigh puts one coin's exposures and returns to the test with no ledger, so that a test can try
// hundreds of agents. earned is the account's return after costs, as a fraction.
func Weigh(exposure, returns []float64, changes int64, earned float64) Verdict {
	t := timing{{exposure, returns}}
	return weigh([]timing{t}, changes, earned > t.steadyReturn())
}

// Slots is how many samples a report keeps, over all its coins.
func (r *Report) Slots() int { return len(r.timing) * r.timing.slots() }
