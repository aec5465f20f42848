package dataset_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
)

func TestEverythingFollowsASubset(t *testing.T) {
	data := must(t)(dataset.New([]float64{0, math.NaN(), 2, 3}, 1, dataset.Description{
		Schema: dataset.Schema{Missing: dataset.MissingDrop},
		Labels: []string{"a", "b", "c", "d"}, IDs: []string{"p", "q", "r", "s"},
		Kept:         []dataset.TextColumn{{Name: "k", Cells: []string{"w", "x", "y", "z"}}},
		AnchorValues: []dataset.NumberColumn{{Name: "t", Values: []float64{4, 5, 6, 7}}},
	}))
	subset := must(t)(must(t)(data.Subset([]int{0, 2, 3})).Subset([]int{2, 1}))
	printed(t, []any{rowsOf(subset), subset.Classes(), subset.Label(0), subset.IDs()}, "[[[3] [2]] [c d] d [s r]]")
	printed(t, []any{subset.Kept(), subset.AnchorValues(), subset.Position(0)}, "[[{k [z y] [] }] [{t [7 6]}] 3]")
	printed(t, subset.Errorf(1, "odd"), "row 2: odd")
	printed(t, data.Classes(), "[a b c d]")

	_, err := data.Subset([]int{4})
	printed(t, err, "there is no row 4: rows count from 0 to 3")
}

func TestSplitPartsTheRowsAndLeavesEveryClassInTraining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", "c"}), 30, 90).Draw(t, "labels")
		fraction := rapid.Float64Range(0.1, 0.6).Draw(t, "fraction")
		data, err := dataset.New(make([]float32, len(labels)), 1, dataset.Description{Labels: labels})
		if err != nil {
			t.Fatal(err)
		}
		train, holdout, err := data.Split(fraction, rapid.Uint64().Draw(t, "seed"))
		if err != nil {
			t.Fatal(err)
		}
		seen, surplus := map[int]bool{}, map[string]float64{}
		for part, weight := range map[*dataset.Dataset]float64{train: -fraction, holdout: 1 - fraction} {
			for i := range part.Len() {
				seen[part.Position(i)] = true
				surplus[labels[part.Position(i)]] += weight
			}
		}
		if len(seen) != len(labels) || train.Len()+holdout.Len() != len(labels) || !slices.Equal(train.Classes(), data.Classes()) {
			t.Fatalf("%d and %d rows cover %d, with classes %v", train.Len(), holdout.Len(), len(seen), train.Classes())
		}
		for label, rows := range surplus {
			if math.Abs(rows) > 2.5 {
				t.Fatalf("class %q is %g rows from its share", label, rows)
			}
		}
	})
}
