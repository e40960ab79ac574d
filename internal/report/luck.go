package report

import (
	"math/rand/v2"
	"slices"
)

// Each test makes at least fewestDraws. While luck has matched the account fewer than
// enoughMatches times it goes on, because a small p needs more draws to be measured.
const (
	fewestDraws   = 999
	mostDraws     = 9999
	enoughMatches = 100
)

// The seeds are fixed, so that an account gets the same p every time. For the same reason
// products are wrapped in float64(): that stops a processor from fusing them with a sum.
const (
	shiftSeed = 1
	flipSeed  = 2
)

// tie is how far apart rounding alone may put two equal scores.
const tie = 1e-12

// A timing is what an account held and what the market did next, in equal slots of time.
type timing []coinTiming

// A coinTiming has, for each slot, the share of equity that was in a coin and the return that followed.
// The share is negative for a short, and may be over 1 with leverage.
type coinTiming struct{ exposure, returns []float64 }

func (t timing) slots() int {
	if len(t) == 0 {
		return 0
	}
	return len(t[0].returns)
}

// luckP is the chance that an account with no skill would time the periods this well.
// Each of the two tests flatters some kind of agent, so the stricter one counts.
func luckP(periods []timing) float64 {
	return max(shiftP(periods), flipP(periods))
}

// shiftP moves each period's exposure in time against its market, all coins together.
// That keeps the account's size and turnover, and the market's drift.
func shiftP(periods []timing) float64 {
	var actual float64
	scores := make([]map[int]float64, len(periods))
	for i, t := range periods {
		scores[i] = map[int]float64{}
		actual += t.shifted(0)
	}
	random := rand.NewPCG(shiftSeed, 0)
	return chanceOf(actual, func() (sum float64) {
		for i, t := range periods {
			// No shift at all is drawn like any other, or a short period would seem to prove too much.
			by := int(random.Uint64() % uint64(max(1, t.slots())))
			score, known := scores[i][by]
			if !known {
				score = t.shifted(by)
				scores[i][by] = score
			}
			sum += score
		}
		return sum
	})
}

// shifted is what the exposure would have earned some slots later. What passes the end comes in at the start.
func (t timing) shifted(by int) (earned float64) {
	for _, coin := range t {
		wrap := len(coin.returns) - by
		earned += dot(coin.exposure[:wrap], coin.returns[by:]) + dot(coin.exposure[wrap:], coin.returns[:by])
	}
	return earned
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

// flipP lets a coin toss decide whether each bet won or lost. Shifting alone flatters
// an agent that buys dips, whose exposure follows from the returns that it is shifted onto.
func flipP(periods []timing) float64 {
	var actual float64
	var bets []float64
	for _, t := range periods {
		for _, bet := range t.bets() {
			if bet != 0 {
				actual, bets = actual+bet, append(bets, bet)
			}
		}
	}
	// The tosses are taken four at a time, which is that much quicker.
	var fours [][16]float64
	for four := range slices.Chunk(bets, 4) {
		fours = append(fours, outcomesOf(four))
	}
	random := rand.NewPCG(flipSeed, 0)
	return chanceOf(actual, func() (sum float64) {
		var tosses uint64
		for i := range fours {
			if i%16 == 0 {
				tosses = random.Uint64()
			}
			sum += fours[i][tosses%16]
			tosses /= 16
		}
		return sum
	})
}

// outcomesOf is what up to four bets come to, for each way that their tosses can fall. A set bit flips its bet.
func outcomesOf(bets []float64) (sums [16]float64) {
	for tosses := range sums {
		for i, bet := range bets {
			if tosses>>i&1 == 1 {
				bet = -bet
			}
			sums[tosses] += bet
		}
	}
	return sums
}

// bets is what each slot earned by holding more or less than the average until then.
func (t timing) bets() []float64 {
	bets := make([]float64, t.slots())
	for _, coin := range t {
		var total float64
		for i, exposure := range coin.exposure {
			total += exposure
			bets[i] += float64((exposure - total/float64(i+1)) * coin.returns[i])
		}
	}
	return bets
}

// chanceOf is how often a draw is at least as good as the actual score, which counts as one draw itself.
func chanceOf(actual float64, draw func() float64) float64 {
	var draws, matches int
	for ; draws < fewestDraws || (draws < mostDraws && matches < enoughMatches); draws++ {
		if draw() >= actual-tie {
			matches++
		}
	}
	return float64(1+matches) / float64(1+draws)
}

// steadyReturn is the growth of an account that kept each coin at its average exposure throughout.
func (t timing) steadyReturn() float64 {
	returns := make([]float64, t.slots())
	for _, coin := range t {
		var total float64
		for _, exposure := range coin.exposure {
			total += exposure
		}
		average := total / float64(len(returns))
		for i, r := range coin.returns {
			returns[i] += float64(average * r)
		}
	}
	worth := 1.0
	for _, r := range returns {
		worth = float64(worth * max(0, 1+r)) // Leverage can lose it all, but no more.
	}
	return worth - 1
}
