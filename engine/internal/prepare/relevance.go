package prepare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/option"
)

const (
	// Effects are found from up to relevanceRows, and from fewer if that keeps to relevanceValues.
	relevanceRows, leastRelevanceRows, relevanceValues = 8192, 256, 1 << 22
	// unexplainedWeight leaves every feature some weight, since it may act together with another.
	unexplainedWeight = 0.2
)

// addRelevance makes each feature's spread follow its effect on the target, so that
// rows which are near each other have like targets.
func (p *Pipeline) addRelevance(ctx context.Context, data *dataset.Large, options Options) error {
	width := len(p.features)
	sample, err := options.draw(ctx, data, min(relevanceRows, max(leastRelevanceRows, relevanceValues/width)))
	if err != nil {
		return err
	}
	known := rowsWithTameTargets(sample)
	if len(known) == 0 {
		return nil
	}
	if sample, err = sample.Subset(known); err != nil {
		return err
	}
	features, variances := make([]binned, width), make([]float64, width)
	err = p.eachColumn(ctx, sample, func(k int, values []float64) {
		features[k] = newBinned(values)
		variances[k] = meanSquare(centred(values))
	})
	if err != nil {
		return err
	}
	shares, unexplained := effects(features, sample.TargetValues())
	if slices.Max(shares) == 0 {
		return nil
	}
	factors := make([]float64, width)
	for k, share := range shares {
		factors[k] = math.Sqrt(share/cmp.Or(variances[k], 1) + unexplainedWeight*max(unexplained, 0.01)/float64(width))
	}
	// The largest is 1, so the feature that matters most stays in its own deviations.
	largest := slices.Max(factors)
	for k := range factors {
		factors[k] /= largest
	}
	options.noticef("columns are weighed by their effects on the target, %s most; "+option.Scale+" standard weighs them alike",
		quote.List(p.features[slices.Index(shares, slices.Max(shares))]))
	// Only this setting gives these weights again, whichever scale it came to.
	p.settings.Scale = dataset.ScaleAuto
	return p.add(&weigh{factors})
}

func rowsWithTameTargets(data *dataset.Dataset) (rows []int) {
	known := slices.DeleteFunc(slices.Clone(data.TargetValues()), math.IsNaN)
	if len(known) == 0 {
		return nil
	}
	fence := wild.FarFenceOf(known)
	for i, target := range data.TargetValues() {
		if !math.IsNaN(target) && !fence.Excludes(target) {
			rows = append(rows, i)
		}
	}
	return rows
}
