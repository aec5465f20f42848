package scoring

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/exact"
)

// leastProbability keeps the log loss finite for a class that is ruled out.
const leastProbability = 1e-15

// LogLoss is that of a row whose own label gets this probability.
func LogLoss(probability float64) float64 {
	return -exact.Log(min(1, max(leastProbability, probability)))
}

// Shares returns each class's share of the scored rows.
func Shares(c *score.Classification) []float64 {
	total := 0
	for _, class := range c.PerClass {
		total += class.Rows
	}
	shares := make([]float64, len(c.Classes))
	for class, name := range c.Classes {
		shares[class] = ratio(c.PerClass[name].Rows, total)
	}
	return shares
}

// ClassBaseline scores the rows of c for always answering the class with the largest
// of trained, which has a number for each of the first classes.
func ClassBaseline(c *score.Classification, trained []float64) *score.Baseline {
	commonest := slices.Index(trained, slices.Max(trained))
	shares := Shares(c)
	present := 0
	for _, class := range c.PerClass {
		present += min(1, class.Rows)
	}
	recall := min(1, c.PerClass[c.Classes[commonest]].Rows)
	return &score.Baseline{Label: c.Classes[commonest], Accuracy: &shares[commonest], BalancedAccuracy: new(ratio(recall, present))}
}

// ConstantLogLoss is that of the rows of c if all get these probabilities of the first classes.
func ConstantLogLoss(c *score.Classification, probabilities []float64) (loss float64) {
	for class, share := range Shares(c) {
		probability := 0.0
		if class < len(probabilities) {
			probability = probabilities[class]
		}
		loss += float64(share * LogLoss(probability))
	}
	return loss
}

// FillBaseline sets the scores that d's rows would get if all had one probability.
func (d *Detection) FillBaseline(b *score.Baseline, probability float64) {
	total := d.Ranking.Total
	share := ratio(total.Positive, total.Rows())
	if total.Positive > 0 {
		b.AveragePrecision = &share
	}
	gap := share - probability
	b.Brier = new(float64(gap*gap) + float64(share*(1-share)))
	b.CalibrationError = new(math.Abs(gap))
}
