package smnn

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

const (
	largestClassWeight = 1e12
	// Whole weights become copies while they add up to at most mostCopies, or copiesPerRow times the rows.
	mostCopies, copiesPerRow = 100_000, 4
)

// weighed applies the class weights, and leaves out rows that weigh nothing. Whole
// weights become that many copies, so that every choice is just as for a table that
// repeats its rows. Other weights are scaled to a mean of 1.
func weighed(data *dataset.Dataset, c Config) (*dataset.Dataset, error) {
	weights, err := withClassWeights(data, c)
	if weights == nil || err != nil {
		return data, err
	}
	var total exact.Sum
	for _, weight := range weights {
		total.Add(weight)
	}
	mean := total.Mean()
	if mean == 0 {
		return nil, data.Errorf(-1, "every row has the weight 0: check "+option.RowWeights)
	}
	areWhole := !slices.ContainsFunc(weights, func(weight float64) bool { return weight != math.Floor(weight) })
	asCopies := areWhole && (mean <= copiesPerRow || mean*float64(len(weights)) <= mostCopies)
	var rows []int
	var kept []float64
	for i, weight := range weights {
		if asCopies {
			rows = append(rows, slices.Repeat([]int{i}, int(weight))...)
		} else if weight/mean > 0 {
			rows = append(rows, i)
			kept = append(kept, weight/mean)
		}
	}
	data, err = data.Subset(rows)
	if err != nil {
		return nil, err
	}
	return data.WithRowWeights(kept)
}

// withClassWeights returns each row's whole weight, or nil if nothing gives any.
func withClassWeights(data *dataset.Dataset, c Config) ([]float64, error) {
	if c.ClassWeights == nil && !c.Balanced {
		return data.RowWeights(), nil
	}
	if data.Classes() == nil {
		return nil, data.Errorf(-1, option.ClassWeights+" needs classes, and the rows have a target: give "+option.RowWeights+" instead")
	}
	factors, err := classFactors(data, c)
	if err != nil {
		return nil, err
	}
	weights := make([]float64, data.Len())
	for i := range weights {
		weights[i] = weightOf(data, i) * factors[data.Class(i)]
	}
	return weights, nil
}

func classFactors(data *dataset.Dataset, c Config) ([]float64, error) {
	classes := data.Classes()
	factors := slices.Repeat([]float64{1}, len(classes))
	if c.Balanced {
		totals := make([]float64, len(classes))
		for i := range data.Len() {
			totals[data.Class(i)] += weightOf(data, i)
		}
		for class, total := range totals {
			factors[class] = vector.Sum(totals) / float64(len(classes)) / cmp.Or(total, 1)
		}
	}
	index := spelling.NewIndex(classes)
	for _, name := range slices.Sorted(maps.Keys(c.ClassWeights)) {
		class, found := index.Find(name)
		if !found {
			return nil, data.Errorf(-1, option.ClassWeights+": no row has the label %q: use %s", name, quote.List(classes...))
		}
		factors[class] = c.ClassWeights[name]
	}
	return factors, nil
}

func weightOf(data *dataset.Dataset, i int) float64 {
	if data.RowWeights() == nil {
		return 1
	}
	return data.RowWeights()[i]
}
