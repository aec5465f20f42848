package scoring

import (
	"math"

	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/exact"
)

const calibrationBins = 10

// thresholds has two low ones, since a rare class seldom gets a high probability.
var thresholds = [...]float64{0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// Bin is the rows whose probabilities lie in one tenth of the range, its lower end included.
type Bin struct {
	Counts        Counts
	Probabilities exact.Sum
}

// Detection is what a [score.Detection] is made from. The zero value is empty, and
// its fields travel between ranks.
type Detection struct {
	Ranking       Ranking
	SquaredErrors exact.Sum
	Bins          [calibrationBins]Bin
	// Flagged holds the rows that reach each of thresholds.
	Flagged [len(thresholds)]Counts
}

// Add takes in a row, with its probability of the positive class.
func (d *Detection) Add(probability float64, isPositive bool) {
	// The Fixed method's probabilities may stray from the range by rounding.
	probability = max(0, min(probability, 1))
	row := oneRow(isPositive)
	d.Ranking.add(probability, row)
	miss := float64(row.Positive) - probability
	d.SquaredErrors.Add(miss * miss)
	bin := &d.Bins[min(int(probability*calibrationBins), calibrationBins-1)]
	bin.Counts = bin.Counts.plus(row)
	bin.Probabilities.Add(probability)
	for k, threshold := range thresholds {
		if probability >= threshold {
			d.Flagged[k] = d.Flagged[k].plus(row)
		}
	}
}

// Merge takes in the rows of another.
func (d *Detection) Merge(other *Detection) {
	d.Ranking.Merge(&other.Ranking)
	d.SquaredErrors.Merge(&other.SquaredErrors)
	for k := range d.Bins {
		d.Bins[k].Counts = d.Bins[k].Counts.plus(other.Bins[k].Counts)
		d.Bins[k].Probabilities.Merge(&other.Bins[k].Probabilities)
	}
	for k := range d.Flagged {
		d.Flagged[k] = d.Flagged[k].plus(other.Flagged[k])
	}
}

// Scores returns nil if there are no rows.
func (d *Detection) Scores(positive string) *score.Detection {
	total := d.Ranking.Total
	if total.Rows() == 0 {
		return nil
	}
	s := &score.Detection{Positive: positive, AveragePrecision: d.Ranking.AveragePrecision(), Brier: d.SquaredErrors.Mean()}
	for k := range d.Bins {
		s.CalibrationError += math.Abs(d.Bins[k].Probabilities.Total() - float64(d.Bins[k].Counts.Positive))
	}
	s.CalibrationError /= float64(total.Rows())
	for k, flagged := range d.Flagged {
		s.Thresholds = append(s.Thresholds, score.Threshold{
			Threshold: thresholds[k], Flagged: flagged.Rows(),
			Precision: ratio(flagged.Positive, flagged.Rows()), Recall: ratio(flagged.Positive, total.Positive),
		})
	}
	return s
}
