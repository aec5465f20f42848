package stm_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

// withSalaries returns two far groups of 40 rows. All of the first have a third column, and so many of the second.
func withSalaries(inSecond int) (rows [][]float64) {
	for i := range 80 {
		row := []float64{float64(i/40*1000 + i*i%41), float64(i/40*1000 + i), float64(30_000 + 100*i)}
		if i >= 40+inSecond {
			row[2] = gap
		}
		rows = append(rows, row)
	}
	return rows
}

func TestAColumnThatRestsOnOneRowGivesItAway(t *testing.T) {
	twoMeans := stm.Config{Kind: stm.KMeans, Units: 2}
	lone := variety{keptGaps(withSalaries(1)), twoMeans}
	prototypes := fit(t, lone.data, lone.config).Prototypes()
	wantNear(t, "the second group's salary", []float64{max(prototypes[0][2], prototypes[1][2])}, 0.01, 34_000)
	wantSameEverywhere(t, lone, collectivetest.Placing{Ranks: 2, MaxMemory: 1 << 20})

	withCopies := append(withSalaries(3), slices.Repeat(withSalaries(3)[40:41], 3)...)
	many, labels := blobs(3000, 8, 1)
	for name, c := range map[string]struct {
		variety
		holds bool
	}{
		"one row":                    {lone, true},
		"three rows":                 {variety{keptGaps(withSalaries(3)), twoMeans}, false},
		"copies of one of the three": {variety{keptGaps(withCopies), twoMeans}, true},
		"a SOM with scattered gaps":  {variety{keptGaps(withSomeGaps(many)), stm.Config{Grid: stm.Rect(4, 4)}}, false},
		"an STM with scattered gaps": {variety{keptGaps(withSomeGaps(many), labels...), stm.Config{Grid: stm.Rect(4, 4)}}, false},
	} {
		wantEqual(t, name, []bool{fit(t, c.data, c.config).HoldsTrainingRows()}, c.holds)
	}
}
