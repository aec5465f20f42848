package smnn

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/relevance"
	"github.com/topolearn/topolearn/internal/option"
)

const (
	// fewestToTune is the distinct rows below which a choice would rest on chance.
	fewestToTune = 50
	// Each locality is tried on so many points.
	localityTrialPoints = 1024
)

// localities are those worth trying; the first suits the most tables.
var localities = []float64{0.1, 0.03, 0.3}

// learnsColumnWeights reports whether the given settings leave the scaled space
// to the network, with nothing else measured in it.
func (f *fitting) learnsColumnWeights(given dataset.Preparation) bool {
	return f.Method == Local && f.Support.Rule != SupportNet && f.rows.size() >= fewestToTune && len(f.pipeline.Schema().Columns) > 1 &&
		f.rows.points.Width <= relevance.Widest &&
		(given.Scale == "" || given.Scale == dataset.ScaleAuto) && f.pipeline.Schema().ImageShape == nil &&
		given.Weights == nil && given.Components == 0
}

// weighColumns prepares the rows again, with a learnt weight on each column.
func (f *fitting) weighColumns(ctx context.Context) error {
	problem := relevance.Problem{Points: f.rows.points, Columns: f.pipeline.Sources(), Kernels: f.kernels, Threads: f.threads}
	for p := range f.rows.size() {
		problem.Classes = append(problem.Classes, f.rows.class(p))
	}
	weights, err := relevance.Weights(ctx, problem)
	if err != nil {
		return err
	}
	names := f.pipeline.Schema().Names()
	for j, name := range names {
		weights[j] = max(1, math.Round(100*weights[j])) / 100
		f.Preparation.Weights = append(f.Preparation.Weights, dataset.Weight{Columns: []string{"name:" + name}, Factor: weights[j]})
	}
	least, most := slices.Min(weights), slices.Max(weights)
	f.noticef("column weights: learnt from the labels, from %g for %q to %g for %q; "+option.Scale+" standard does without",
		least, names[slices.Index(weights, least)], most, names[slices.Index(weights, most)])
	return f.prepare(ctx, f.rows.data, nil)
}

// chooseLocality takes that of least log loss on some of the rows, with their
// own vertices left out.
func (f *fitting) chooseLocality(ctx context.Context, m *Model, own []int32) error {
	best, least := localities[0], math.Inf(1)
	sample := search{rows: f.rows.points.Slice(0, min(f.rows.size(), localityTrialPoints)), skips: own, threads: f.threads}
	for _, lambda := range localities {
		if f.rows.size() < fewestToTune {
			break
		}
		without, err := localGeometry(m.vertices.points, m.cloud(), lambda).locate(ctx, sample)
		if err != nil {
			return err
		}
		if _, loss := f.newTrial(m, without, own).bestFactor(); loss < least {
			best, least = lambda, loss
		}
	}
	f.noticef("locality: %g", best)
	f.Locality, m.description.Settings.Locality = &best, &best
	return nil
}
