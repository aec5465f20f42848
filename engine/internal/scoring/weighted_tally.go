package scoring

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/exact"
)

// WeightedTally is a [Tally] of the rows' weights.
type WeightedTally map[string]map[int]*exact.Sum

// Add takes in a part, as [Classify] does.
func (t WeightedTally) Add(data *dataset.Dataset, predicted func(i int) int) {
	for i := range data.Len() {
		if guess := predicted(i); data.Class(i) >= 0 && guess >= 0 {
			t.cell(data.Label(i), guess).Add(weights.Of(data, i))
		}
	}
}

func (t WeightedTally) cell(label string, guess int) *exact.Sum {
	if t[label] == nil {
		t[label] = map[int]*exact.Sum{}
	}
	if t[label][guess] == nil {
		t[label][guess] = new(exact.Sum)
	}
	return t[label][guess]
}

// Merge takes in another tally of the same model.
func (t WeightedTally) Merge(other WeightedTally) {
	for label, sums := range other {
		for guess, sum := range sums {
			t.cell(label, guess).Merge(sum)
		}
	}
}

// Classification is that of the same rows' plain tally, with each row counting for its weight over unit.
func (t WeightedTally) Classification(plain Tally, classes []string, unit float64) *score.Classification {
	return plain.classification(classes, func(label string, guess int) float64 { return t.cell(label, guess).Total() / unit })
}
