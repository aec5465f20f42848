//go:build release

package checks

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestMapPredictsTheStrengthOfConcrete(t *testing.T) {
	train, held := everyFourth(t, "mixed/concrete.csv.gz", read.Options{Target: "target"})
	_, scores := mapScores(t, train, held, stm.Config{Kind: stm.STM})
	mapWithin(t, "r2", 0.65, *scores.R2, 1)
}
