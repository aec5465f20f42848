package prepare

import (
	"math"
	"slices"
)

const (
	effectBins   = 8
	effectRounds = 60
	effectRate   = 0.3
)

// binned is a feature cut at its quantiles.
type binned struct {
	bins   []uint8
	counts [effectBins]float64
	// steps holds what each bin adds to the prediction so far.
	steps [effectBins]float64
}

func newBinned(values []float64) binned {
	sorted := slices.Sorted(slices.Values(values))
	var edges []float64
	for k := 1; k < effectBins; k++ {
		edges = append(edges, sorted[k*(len(sorted)-1)/effectBins])
	}
	if edges[0] == sorted[len(sorted)-1] {
		// Nearly all the values are the largest, and the others need a bin.
		edges[0] = math.Nextafter(edges[0], math.Inf(-1))
	}
	b := binned{bins: make([]uint8, len(values))}
	for i, value := range values {
		bin, _ := slices.BinarySearch(edges, value)
		b.bins[i] = uint8(bin)
		b.counts[bin]++
	}
	return b
}

// fit returns each bin's mean residual, and the squares that those explain beyond twice what noise would.
func (b *binned) fit(residuals []float64, variance float64) (means [effectBins]float64, gain float64) {
	for i, bin := range b.bins {
		means[bin] += residuals[i]
	}
	gain = 2 * variance
	for bin, count := range b.counts {
		if count > 0 {
			means[bin] /= count
			gain += float64(count*means[bin]*means[bin]) - 2*variance
		}
	}
	return means, gain
}

// effects boosts a sum of step functions, one for each feature. It returns the share of
// the targets' variance that each function has, and the share that is left unexplained.
func effects(features []binned, targets []float64) (shares []float64, unexplained float64) {
	residuals := centred(targets)
	whole := meanSquare(residuals)
	shares = make([]float64, len(features))
	if whole == 0 {
		return shares, 1
	}
	for range effectRounds {
		if !boost(features, residuals) {
			break
		}
	}
	for k, feature := range features {
		for bin, step := range feature.steps {
			shares[k] += float64(feature.counts[bin]*step*step) / float64(len(targets)) / whole
		}
	}
	return shares, meanSquare(residuals) / whole
}

// boost lets the feature that explains most take a step, and reports whether any explains something.
func boost(features []binned, residuals []float64) bool {
	variance := meanSquare(residuals)
	var best *binned
	var steps [effectBins]float64
	most := 0.0
	for k := range features {
		if means, gain := features[k].fit(residuals, variance); gain > most {
			best = &features[k]
			steps = means
			most = gain
		}
	}
	if best == nil {
		return false
	}
	for bin, step := range steps {
		best.steps[bin] += float64(effectRate * step)
	}
	for i, bin := range best.bins {
		residuals[i] -= float64(effectRate * steps[bin])
	}
	return true
}

func centred(values []float64) []float64 {
	mean := 0.0
	for _, value := range values {
		// Measured from the first, equal values have a mean of exactly 0.
		mean += (value - values[0]) / float64(len(values))
	}
	gaps := make([]float64, len(values))
	for i, value := range values {
		gaps[i] = value - values[0] - mean
	}
	return gaps
}

func meanSquare(values []float64) (mean float64) {
	for _, value := range values {
		mean += float64(value * value)
	}
	return mean / float64(len(values))
}
