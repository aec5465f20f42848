package smnn

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/relevance"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// mostLearntClasses bounds the work, which grows with their square.
	mostLearntClasses = 64
	// A table of so many distinct rows is first tried as it is, on cleanTrialPoints of them.
	largeTable, cleanTrialPoints = 8000, 1024
	// It is clean if the neighbours of this share of each class's rows mostly agree with them.
	cleanAgreement = 0.9
)

// asksForEpochs reports settings that only training by steps has a use for.
func (c Config) asksForEpochs() bool { return c.Epochs > 0 || c.Rate != nil || c.BatchSize > 0 }

// learnsSpace reports whether the fit should learn its space. Classes have a cheaper
// way, by column weights and epochs, which is as good on a large, clean table.
func learnsSpace(ctx context.Context, given Config, rows *pointSet) (bool, error) {
	classes := len(rows.data.Classes())
	rule := given.Support.rule()
	switch {
	case !leavesSpaceOpen(given, rows):
		return false, nil
	case classes == 0:
		return true, nil
	case classes > mostLearntClasses || given.asksForEpochs() || rule != SupportAuto && rule != SupportAll:
		return false, nil
	case rows.size() < largeTable:
		return true, nil
	}
	agreement, err := neighbourAgreement(ctx, given, rows)
	return agreement < cleanAgreement, err
}

// neighbourAgreement is the mean over the classes of the share of their points
// that get most of their votes from their own class.
func neighbourAgreement(ctx context.Context, c Config, rows *pointSet) (float64, error) {
	g := localGeometry(rows.points, cloud.New(rows.points, rows.keys, locality.TieBreak, simd.For(c.Backend)), localities[0])
	skips := make([]int32, cleanTrialPoints)
	for p := range skips {
		skips[p] = int32(p)
	}
	without, err := g.locate(ctx, search{rows: rows.points.Slice(0, len(skips)), skips: skips, device: c.Backend, threads: c.threads()})
	if err != nil {
		return 0, err
	}
	tried, right := map[int]float64{}, make([]float64, len(rows.data.Classes()))
	for p := range skips {
		class, face := rows.class(p), without.face(p)
		own := 0.0
		for k, vertex := range face.Vertices {
			if rows.class(int(vertex)) == class {
				own += face.Values[k]
			}
		}
		tried[class]++
		if own > 0.5 {
			right[class]++
		}
	}
	if len(tried) < 2 {
		return 0, nil
	}
	agreement := 0.0
	for class, count := range right {
		agreement += count / max(1, tried[class]) / float64(len(tried))
	}
	return agreement, nil
}

// leavesSpaceOpen reports whether the given settings leave the scaled space to the
// network, with nothing else measured in it, and there are rows enough to learn it.
func leavesSpaceOpen(given Config, rows *pointSet) bool {
	p := given.Preparation
	leftOpen := given.Pipeline == nil && (p.Scale == "" || p.Scale == dataset.ScaleAuto) && p.Weights == nil && p.Components == 0
	isTable := rows.pipeline.Schema().ImageShape == nil && rows.points.Width <= relevance.Widest
	return leftOpen && isTable && given.Method == Local && given.Support.Rule != SupportNet && rows.size() >= fewestToTune
}
