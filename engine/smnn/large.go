package smnn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

const (
	// A streamed fit makes its choices on a sample of so many rows or values,
	// or of rowsPerVertex for each vertex if that is more.
	sampleRows, sampleValues = 32768, 1 << 21
	// Of wide rows it takes ampleSample, or as few as scantSample if no more fit in half the memory.
	ampleSample, scantSample = 1024, 256
	// mostAutoWeights caps those of an automatic support that streams, but each class has a vertex.
	mostAutoWeights = 1 << 21
	rowsPerVertex   = 4
	// mostBatches limits a streamed epoch: each batch has a buffer, and is a meeting of the ranks.
	mostBatches = 256
)

// FitLarge is Fit for rows that are in a file or on several ranks. The ranks
// never change the model.
//
// If a fit of all the rows stays within their MaxMemory, the model is Fit's: each
// rank takes a copy, and they share the finding of coordinates. Otherwise the
// preparation and the support come from a sample, and each rank streams its own
// rows through the batches, on its CPU.
func FitLarge(ctx context.Context, data *dataset.Large, config Config) (*Model, error) {
	if err := cmp.Or(config.Validate(), data.CheckExpansion("an SMNN", "keep fewer columns, or train an STM")); err != nil {
		return nil, err
	}
	data = data.Expanded()
	limits, err := collective.Gather(ctx, data.Options().Ranks, cmp.Or(data.Options().MaxMemory, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	affordableRows := int(min(slices.Min(limits)/rowBytes(data.Outline()), int64(data.Len())))
	if data.Len() > max(affordableRows, alwaysHeld(data, affordableRows)) {
		return fitStreamed(ctx, data, config, affordableRows)
	}
	whole := data.Whole()
	if whole == nil {
		if whole, err = data.Fetch(ctx, upTo(data.Len())); err != nil {
			return nil, err
		}
	}
	t, err := newTraining(ctx, whole, config)
	if err != nil {
		return nil, err
	}
	return t.run(ctx, data, false)
}

// rowBytes is about the memory that Fit takes for a row.
func rowBytes(data *dataset.Dataset) int64 {
	return int64(8*len(data.Schema().Columns) + 16*data.Schema().Width() + 48*len(data.Classes()) + 600)
}

func leastSample(data *dataset.Large, affordableRows int) int {
	ofWideRows := max(scantSample, min(affordableRows/2, ampleSample))
	return max(ofWideRows, min(sampleRows, sampleValues/data.Outline().Schema().Width()))
}

// alwaysHeld is the rows that train in memory whatever the limit. Unlike a
// sample's, they may each be a vertex, with a weight for every class.
func alwaysHeld(data *dataset.Large, affordableRows int) int {
	return min(leastSample(data, affordableRows), sampleValues/max(1, len(data.Outline().Classes())))
}

func fitStreamed(ctx context.Context, data *dataset.Large, c Config, affordableRows int) (*Model, error) {
	if schema := data.Outline().Schema(); schema.TargetColumn != "" || schema.WeightColumn != "" || c.ClassWeights != nil || c.Balanced {
		return nil, data.Outline().Errorf(-1, "a target or weights need all the rows in memory, and %d of the %d fit: raise "+option.MaxMemory+", or train on fewer", affordableRows, data.Len())
	}
	labelled, err := labelledLarge(ctx, data, c)
	if err != nil {
		return nil, err
	}
	defer labelled.Close()
	size, err := c.resolveStreaming(labelled, affordableRows)
	if err != nil {
		return nil, err
	}
	sample, err := sampleOf(ctx, labelled, size, c.Seed)
	if err != nil {
		return nil, err
	}
	c.noticef("the rows do not fit in memory: a sample of %d gives the preparation and the support, and all %d train the weights", sample.Len(), labelled.Len())
	t, err := newTraining(ctx, sample, c)
	if err != nil {
		return nil, err
	}
	// Training holds the weights, and as many sums.
	if need, limit := 16*int64(len(t.model.weights)), data.Options().MaxMemory; limit > 0 && need > max(limit, 16*mostAutoWeights) {
		c.noticef("warning: the weights of %d vertices and %d classes take %d MB to train, which is past "+option.MaxMemory,
			t.model.Vertices(), t.model.outputs(), need/1e6)
	}
	return t.run(ctx, labelled, true)
}

// labelledLarge is labelledRows, with a result to close.
func labelledLarge(ctx context.Context, data *dataset.Large, c Config) (*dataset.Large, error) {
	if data.Outline().Classes() == nil {
		return nil, data.Outline().Errorf(-1, problemNoLabels)
	}
	data, err := prepare.Matched(data, c.Pipeline)
	if err != nil {
		return nil, err
	}
	var values []float64
	rule := data.Outline().Schema().Missing
	labelled, err := data.Select(ctx, func(row dataset.Row) bool {
		values = row.Part.Row(values, row.At)
		return row.Part.Class(row.At) >= 0 && prepare.IsUsable(rule, values)
	})
	if err == nil && labelled.Len() < data.Len() {
		c.noticef("left out %d rows that lack a label or a value", data.Len()-labelled.Len())
	}
	return labelled, err
}

// resolveStreaming sizes the support and the batches, and returns the rows to sample.
func (c *Config) resolveStreaming(data *dataset.Large, affordableRows int) (sample int, err error) {
	rows := data.Len()
	least := leastSample(data, affordableRows)
	classes := len(data.Outline().Classes())
	// asked is the rows that a support of the user's size is chosen from.
	asked := 0
	s := &c.Support
	s.Rule = s.rule()
	switch s.Rule {
	case SupportAll, SupportBoundary:
		return 0, fmt.Errorf("the support %q needs all the rows in memory: raise "+option.MaxMemory+", or give a small one such as medoids:2000", s.Rule)
	case SupportAuto:
		s.Rule = SupportMedoids
		s.Count = max(classes, min(least/(2*rowsPerVertex), mostAutoWeights/classes))
		c.noticef("support: %d medoids", s.Count)
	case SupportMedoids, SupportRandom:
		s.Count = cmp.Or(s.Count, s.shareOf(rows))
		s.Share = 0
		asked = rowsPerVertex * s.Count
	}
	sample = max(least, asked)
	if sample > max(least, affordableRows) {
		return 0, fmt.Errorf("a support of %d cannot be chosen in the memory allowed: raise "+option.MaxMemory+", or give at most %d",
			s.Count, max(least, affordableRows)/rowsPerVertex)
	}
	c.resolveTraining(rows)
	if smallest := (rows + mostBatches - 1) / mostBatches; c.Epochs > 0 && c.BatchSize < smallest {
		return 0, fmt.Errorf("small batches need all the rows in memory: raise "+option.MaxMemory+", or give a "+option.BatchSize+" of at least %d", smallest)
	}
	return sample, nil
}

// sampleOf returns the rows of smallest hash, and the first of each class.
func sampleOf(ctx context.Context, data *dataset.Large, size int, seed uint64) (*dataset.Dataset, error) {
	firsts := slices.Repeat([]int{math.MaxInt}, len(data.Outline().Classes()))
	above := 0
	for part, err := range data.Parts() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range part.Len() {
			firsts[part.Class(i)] = min(firsts[part.Class(i)], data.Number(above+i))
		}
		above += part.Len()
	}
	err := collective.Merge(ctx, data.Options().Ranks, firsts, func(other []int) {
		for class, number := range other {
			firsts[class] = min(firsts[class], number)
		}
	})
	if err != nil {
		return nil, err
	}
	numbers := append(exact.NewRandom(seed, "sample").Sample(data.Len(), size), firsts...)
	slices.Sort(numbers)
	return data.Fetch(ctx, slices.Compact(numbers))
}
