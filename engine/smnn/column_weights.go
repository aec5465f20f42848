package smnn

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/relevance"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/simd"
)

// addColumnWeights learns a weight for each column, and adds it to c.Preparation. The
// gaps among a column's numbers get their own, since they may tell much or nothing.
// It passes over the rows that will give the training scores.
func addColumnWeights(ctx context.Context, c *Config, rows *pointSet) error {
	names := rows.pipeline.Schema().Names()
	var learnt []dataset.Weight
	for _, name := range names {
		learnt = append(learnt, dataset.Weight{Columns: []string{"name:" + name}})
	}
	problem := relevance.Problem{Kernels: simd.For(c.Backend), Threads: c.threads()}
	for feature, j := range rows.pipeline.Sources() {
		group := j
		if rows.pipeline.MarksANumber(feature) {
			group = len(learnt)
			learnt = append(learnt, dataset.Weight{Columns: []string{"name:" + names[j]}, Gaps: true})
		}
		problem.Columns = append(problem.Columns, group)
	}
	folds := newSparingFolds(rows, c.Seed)
	var spare []int
	for p, members := range rows.members {
		if len(spare) < relevance.MostPoints && slices.ContainsFunc(members, folds.isNeverHeld) {
			spare = append(spare, p)
			problem.Classes = append(problem.Classes, rows.class(p))
		}
	}
	problem.Points = rows.points.Gather(spare)
	weights, err := relevance.Weights(ctx, problem)
	if err != nil {
		return err
	}
	for group := range learnt {
		weights[group] = max(1, math.Round(100*weights[group])) / 100
		learnt[group].Factor = weights[group]
	}
	c.Preparation.Weights = learnt
	least, most := slices.Min(weights[:len(names)]), slices.Max(weights[:len(names)])
	c.noticef("column weights: learnt from the labels, from %g for %q to %g for %q; "+option.Scale+" standard does without",
		least, names[slices.Index(weights, least)], most, names[slices.Index(weights, most)])
	return nil
}
