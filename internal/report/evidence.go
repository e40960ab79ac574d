package report

import (
	"fmt"
	"math"
	"strings"

	"attest/internal/money"
)

const (
	// enoughChanges is the fewest changes of position that are put to the test.
	enoughChanges = 20
	// significance is the largest chance of luck that passes for skill.
	significance = 0.05
)

// Evidence is what a result says about skill.
type Evidence string

// The kinds of evidence. NoEdge means that none was shown, not that there is none.
const (
	Edge      Evidence = "edge"
	NoEdge    Evidence = "no_edge"
	TooLittle Evidence = "too_little"
)

const tooLittle = "Too little to tell skill from luck: "

// weigh tests some periods for skill. Its headline is the finding alone, in one sentence.
// leads says whether the account beat the equally exposed hold after costs.
func weigh(periods []timing, changes int64, leads bool) Verdict {
	if changes < enoughChanges {
		return Verdict{Evidence: TooLittle, Headline: fmt.Sprintf("%s%s, and the test needs %d.",
			tooLittle, changesOfPosition(changes), enoughChanges)}
	}
	if len(periods) == 0 {
		return Verdict{Evidence: TooLittle, Headline: tooLittle + "some of the prices are unknown."}
	}
	v := Verdict{Evidence: NoEdge, LuckP: new(luckP(periods))}
	if *v.LuckP <= significance && leads {
		v.Evidence = Edge
	}
	v.Headline = v.finding()
	return v
}

// Among returns the verdict on one of several that are compared, of which some will
// look good by luck. It multiplies the chance of luck by their number (Bonferroni's
// correction), which holds however alike they are. It needs only the exported fields.
func (v Verdict) Among(compared int) Verdict {
	if v.LuckP == nil || compared <= max(1, v.Compared) {
		return v
	}
	if v.LuckPAlone == nil {
		v.LuckPAlone = v.LuckP
	}
	v.Compared, v.LuckP = compared, new(min(1, *v.LuckPAlone*float64(compared)))
	if *v.LuckP > significance && v.Evidence == Edge {
		v.Evidence, v.Caution = NoEdge, "Taken alone it would pass, so try it again on other prices."
	}
	_, figures, _ := strings.Cut(v.Headline, ". ")
	v.Headline = strings.TrimSpace(v.finding() + " " + figures)
	return v
}

// finding words the result of a test that was made.
func (v Verdict) finding() string {
	luck := "luck alone would time the market this well " + howOften(*v.LuckP)
	if v.Compared > 1 {
		luck = fmt.Sprintf("with %d compared, luck alone could give one of them timing this good %s",
			v.Compared, howOften(*v.LuckP))
	}
	switch {
	case v.Evidence == Edge:
		return "Evidence of skill: " + luck + "."
	case *v.LuckP <= significance:
		return "No edge after costs: the timing was better than luck, but it earned no more than holding."
	}
	return "No evidence of skill: " + luck + "."
}

func howOften(p float64) string {
	if p >= 0.995 {
		return "nearly every time"
	}
	// A near miss must not read as the 5 in 100 that would pass.
	if p > significance && p < 0.055 {
		return "a little over 5 times in 100"
	}
	outOf := 100.0
	for p*outOf < 0.95 {
		outOf *= 10
	}
	times := counted(int64(math.Round(p*outOf)), "time")
	return "about " + times + " in " + money.Int(int64(outOf)).Grouped()
}

func changesOfPosition(n int64) string { return counted(n, "change") + " of position" }
