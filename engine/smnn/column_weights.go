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

// learnsColumnWeights reports whether the given settings leave the scaled space
// to the network, with nothing else measured in it.
func learnsColumnWeights(given Config, rows *pointSet) bool {
	schema := rows.pipeline.Schema()
	p := given.Preparation
	leftOpen := given.Pipeline == nil && (p.Scale == "" || p.Scale == dataset.ScaleAuto) && p.Weights == nil && p.Components == 0
	isTable := schema.ImageShape == nil && len(schema.Columns) > 1 && rows.points.Width <= relevance.Widest
	return leftOpen && isTable && given.Method == Local && given.Support.Rule != SupportNet && rows.size() >= fewestToTune
}

// addColumnWeights learns a weight for each column, and adds it to c.Preparation.
func addColumnWeights(ctx context.Context, c *Config, rows *pointSet) error {
	problem := relevance.Problem{Points: rows.points, Columns: rows.pipeline.Sources(), Kernels: simd.For(c.Backend), Threads: c.threads()}
	for p := range rows.size() {
		problem.Classes = append(problem.Classes, rows.class(p))
	}
	weights, err := relevance.Weights(ctx, problem)
	if err != nil {
		return err
	}
	names := rows.pipeline.Schema().Names()
	for j, name := range names {
		weights[j] = max(1, math.Round(100*weights[j])) / 100
		c.Preparation.Weights = append(c.Preparation.Weights, dataset.Weight{Columns: []string{"name:" + name}, Factor: weights[j]})
	}
	least, most := slices.Min(weights), slices.Max(weights)
	c.noticef("column weights: learnt from the labels, from %g for %q to %g for %q; "+option.Scale+" standard does without",
		least, names[slices.Index(weights, least)], most, names[slices.Index(weights, most)])
	return nil
}
