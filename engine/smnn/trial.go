package smnn

import (
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/sparse"
)

const (
	// One-hot weights are multiplied by a factor in this range. A larger one
	// would leave no doubt for rows unlike those that it was fitted on.
	leastFactor, mostFactor = 1, 12
	// mostTrialPoints is plenty to fit one number.
	mostTrialPoints = 8192
)

// trial is the votes that one-hot weights give some points, each with its own
// vertex left out.
type trial struct {
	classes int
	// votes holds each point's logits other than 0, of which there are few.
	votes [][]float64
	// own holds the mean logit of each point's labels.
	own []float64
}

// newTrial takes the coordinates of the first of the rows' points.
func newTrial(rows *pointSet, leftOut *located, oneHot []float64) *trial {
	t := &trial{classes: len(rows.data.Classes())}
	logits := make([]float64, t.classes)
	var votes []float64
	for p := range min(leftOut.Rows(), mostTrialPoints) {
		face, first, own := leftOut.face(p), len(votes), 0.0
		sparse.Combine(logits, face.Vertices, face.Values, oneHot)
		for _, logit := range logits {
			if logit != 0 {
				votes = append(votes, logit)
			}
		}
		for _, i := range rows.members[p] {
			own += logits[rows.data.Class(i)]
		}
		t.votes, t.own = append(t.votes, votes[first:]), append(t.own, own/float64(len(rows.members[p])))
	}
	return t
}

// loss returns a point's cross-entropy under a factor, and its slope.
func (t *trial) loss(p int, factor float64) (loss, slope float64) {
	total, weighted := float64(t.classes-len(t.votes[p])), 0.0
	for _, vote := range t.votes[p] {
		power := exact.Exp(factor * vote)
		total, weighted = total+power, weighted+float64(power*vote)
	}
	return exact.Log(total) - float64(factor*t.own[p]), weighted/total - t.own[p]
}

// bestFactor bisects the summed loss, which is convex.
func (t *trial) bestFactor() (factor, loss float64) {
	low, high := float64(leastFactor), float64(mostFactor)
	for range 8 {
		slope := 0.0
		factor, loss = (low+high)/2, 0
		for p := range t.own {
			ownLoss, ownSlope := t.loss(p, factor)
			loss, slope = loss+ownLoss, slope+ownSlope
		}
		if slope > 0 {
			high = factor
		} else {
			low = factor
		}
	}
	return factor, loss
}
