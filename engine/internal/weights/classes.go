package weights

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

const largestClassWeight = 1e12

// Classes multiplies the weights of the rows of the classes that are Named. Balanced
// instead gives every class the same total weight.
type Classes struct {
	Named    map[string]float64
	Balanced bool
}

// AreSet reports whether they ask for anything.
func (c Classes) AreSet() bool { return c.Named != nil || c.Balanced }

// Validate reports what is wrong whatever the rows.
func (c Classes) Validate() error {
	for _, class := range slices.Sorted(maps.Keys(c.Named)) {
		if weight := c.Named[class]; !(weight > 0 && weight <= largestClassWeight) {
			return fmt.Errorf(option.ClassWeights+": the weight of %q is %g: give a number above 0, up to %g", class, weight, largestClassWeight)
		}
	}
	if c.Balanced && c.Named != nil {
		return errors.New("give the classes either weights or a balance, not both")
	}
	return nil
}

// Among returns the weights of only those classes that some rows have.
func (c Classes) Among(classes []string) Classes {
	if classes == nil {
		return Classes{}
	}
	index := spelling.NewIndex(classes)
	c.Named = maps.Clone(c.Named)
	maps.DeleteFunc(c.Named, func(name string, _ float64) bool {
		_, found := index.Find(name)
		return !found
	})
	return c
}

// Factors returns one for each of the rows' classes, or nil if none is set.
func (c Classes) Factors(ctx context.Context, data *dataset.Large) ([]float64, error) {
	outline := data.Outline()
	classes := outline.Classes()
	switch {
	case !c.AreSet():
		return nil, nil
	case outline.TargetValues() != nil:
		return nil, outline.Errorf(-1, option.ClassWeights+" needs classes, and the rows have a target: give "+option.RowWeights+" instead")
	case classes == nil:
		return nil, outline.Errorf(-1, option.ClassWeights+" needs classes: name their column with "+option.Label)
	case c.Balanced:
		return balance(ctx, data)
	}
	factors := slices.Repeat([]float64{1}, len(classes))
	index := spelling.NewIndex(classes)
	for _, name := range slices.Sorted(maps.Keys(c.Named)) {
		class, found := index.Find(name)
		if !found {
			return nil, outline.Errorf(-1, option.ClassWeights+": no row has the label %q: use %s", name, quote.List(classes...))
		}
		factors[class] = c.Named[name]
	}
	return factors, nil
}

func balance(ctx context.Context, data *dataset.Large) ([]float64, error) {
	totals := make([]exact.Sum, len(data.Outline().Classes()))
	err := EachRow(ctx, data, func(part *dataset.Dataset, i, _ int) {
		if class := part.Class(i); class >= 0 {
			totals[class].Add(Of(part, i))
		}
	})
	if err != nil {
		return nil, err
	}
	if err := collective.AddSums(ctx, data.Options().Ranks, totals); err != nil {
		return nil, err
	}
	var all exact.Sum
	for class := range totals {
		all.Merge(&totals[class])
	}
	each := all.Total() / float64(len(totals))
	factors := make([]float64, len(totals))
	for class := range factors {
		factors[class] = each / cmp.Or(totals[class].Total(), 1)
	}
	return factors, nil
}

// ByClass returns the rows with their weights multiplied by [Classes.Factors]. That of an unlabelled row stays as it is.
func ByClass(data *dataset.Large, factors []float64) *dataset.Large {
	if factors == nil {
		return data
	}
	return data.Reweighted(func(part *dataset.Dataset, i int) float64 {
		if part.Class(i) < 0 {
			return Of(part, i)
		}
		return Of(part, i) * factors[part.Class(i)]
	})
}
