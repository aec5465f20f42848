package smnn

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// prior is what a model keeps of its training rows as a whole. Format 1 has none.
type prior struct {
	// Shares holds each class's share of the rows, and Mean is that of their targets.
	Shares []float64 `json:"shares,omitempty"`
	Mean   float64   `json:"mean,omitempty"`
	// Fingerprint is of a sample, if the rows were streamed.
	Fingerprint fingerprint `json:"fingerprint"`
}

// newPrior takes the rows as weighed returns them. Rows' own weights count, but class
// weights would hide which class is rare, so under those each row counts once.
func newPrior(data *dataset.Dataset, c *Config) *prior {
	byClass := c.classWeights().AreSet()
	p := new(prior)
	var total, targets exact.Sum
	classes := make([]exact.Sum, len(data.Classes()))
	var row []float64
	for i := range data.Len() {
		isCopy := i > 0 && data.Position(i) == data.Position(i-1) && data.File(i) == data.File(i-1)
		if !isCopy {
			row = data.Row(row, i)
			p.Fingerprint.add(hashValues(row), data, i)
		}
		weight := weights.Of(data, i)
		if byClass {
			if isCopy {
				continue
			}
			weight = 1
		}
		total.Add(weight)
		if data.TargetValues() != nil {
			targets.Add(weight * data.TargetValues()[i])
		} else {
			classes[data.Class(i)].Add(weight)
		}
	}
	p.Mean = targets.Total() / total.Total()
	for class := range classes {
		p.Shares = append(p.Shares, classes[class].Total()/total.Total())
	}
	return p
}

// trainingShares returns a share for each of trainedClasses. A model that did not
// record them has its training scores, or else its vertices' labels.
func (m *Model) trainingShares() []float64 {
	d := &m.description
	classes := m.trainedClasses()
	if d.Prior != nil && len(d.Prior.Shares) == len(classes) {
		return d.Prior.Shares
	}
	if scored := d.Training.Classification; scored != nil && slices.Equal(scored.Classes, d.Classes) {
		return scoring.Shares(scored)[:len(classes)]
	}
	shares := make([]float64, len(d.Classes))
	for _, class := range m.vertices.labels[:len(m.vertices.rows)] {
		shares[class] += 1 / float64(len(m.vertices.rows))
	}
	return shares[:len(classes)]
}

func (m *Model) trainingMean() float64 {
	if m.description.Prior == nil {
		return 0
	}
	return m.description.Prior.Mean
}
