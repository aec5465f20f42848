package smnn

import (
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	// One-hot weights are multiplied by a factor in this range. A larger one
	// would leave no doubt for rows unlike those that it was fitted on.
	leastFactor, mostFactor = 1, 12
	// mostTrialPoints is plenty to fit one number.
	mostTrialPoints = 8192
)

// trial is the votes that one-hot weights give some points, each without its own
// vertex unless its class has no other. Copies go too: what is chosen by a trial
// is for rows that fall between the vertices.
type trial struct {
	classes int
	// votes holds each point's logits other than 0, of which there are few.
	votes [][]float64
	// own holds the mean logit of each point's labels.
	own []float64
	// For each class, agreement sums own over its points and tried counts them.
	// Both leave out a point that votes for itself.
	agreement []float64
	tried     []int
}

// newTrial takes the coordinates of the first points, each without its own vertex.
func newTrial(of *training, without *located) *trial {
	rows := of.rows
	classes := len(rows.data.Classes())
	t := &trial{classes: classes, agreement: make([]float64, classes), tried: make([]int, classes)}
	logits := make([]float64, classes)
	var votes []float64
	for p := range min(without.Rows(), mostTrialPoints) {
		face := without.face(p)
		sole := of.leaving.isSole(of.own[p])
		if sole {
			face = ownFace(of.own[p])
		}
		of.model.network().Logits(logits, face.Vertices, face.Values)
		first := len(votes)
		for _, logit := range logits {
			if logit != 0 {
				votes = append(votes, logit)
			}
		}
		ownLogit := 0.0
		for _, i := range rows.members[p] {
			ownLogit += logits[rows.data.Class(i)]
		}
		ownLogit /= float64(len(rows.members[p]))
		t.votes = append(t.votes, votes[first:])
		t.own = append(t.own, ownLogit)
		if !sole {
			t.agreement[rows.class(p)] += ownLogit
			t.tried[rows.class(p)]++
		}
	}
	return t
}

// misleads reports that neighbours give the classes under half of the votes that
// chance would, as on the four rows of an exclusive or. Trained by its neighbours,
// each vertex would then learn the wrong class. For each class, votes sums those
// that its points got for it, and tried counts the points.
func misleads(votes []float64, tried []int) bool {
	agreement, chance := 0.0, 0.0
	for class, points := range tried {
		if points > 0 {
			agreement += votes[class] / float64(points)
			chance += 1 / float64(len(tried))
		}
	}
	return agreement < chance/2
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
