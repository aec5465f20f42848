package smnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/exact"
)

// leastProbability keeps the log loss finite for a class that the model rules out.
const leastProbability = 1e-15

// Scores says how well a network classifies some rows. A score that does not
// apply is nil, as all are for rows without labels.
type Scores struct {
	// Rows got an answer; SkippedRows lacked a value.
	Rows        int `json:"rows"`
	SkippedRows int `json:"skipped_rows"`
	*score.Classification
	// LogLoss is the mean of -ln p, where p is the probability of the row's own
	// label, or 1e-15 if that is more.
	LogLoss *float64 `json:"log_loss,omitempty"`
	// ROCAUC, for two classes, is the chance that a row of the second gets a
	// higher probability of it than a row of the first. A tie counts half.
	ROCAUC *float64 `json:"roc_auc,omitempty"`
}

// Evaluate scores the model on some rows, on a device or, if nil, on the CPU.
func (m *Model) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	data, err := data.Match(m.Schema())
	if err != nil {
		return Scores{}, err
	}
	predictions, err := m.Predict(ctx, data, device)
	if err != nil {
		return Scores{}, err
	}
	return m.score(data, func(i int) *Prediction { return &predictions[i] })
}

// outcome is the probability that a row got of the second class, and its true class.
type outcome struct {
	probability float64
	class       int
}

func (m *Model) score(data *dataset.Dataset, predicted func(i int) *Prediction) (s Scores, err error) {
	classes := m.description.Classes
	s.Classification, err = score.Classify(data, classes, func(i int) int {
		if predicted(i).Skipped {
			return -1
		}
		return predicted(i).Class
	})
	if err != nil {
		return s, err
	}
	var classOf []int
	for _, name := range data.Classes() {
		classOf = append(classOf, slices.Index(classes, name))
	}
	var loss exact.Sum
	var outcomes []outcome
	for i := range data.Len() {
		p := predicted(i)
		if p.Skipped {
			s.SkippedRows++
			continue
		}
		if s.Rows++; data.Class(i) < 0 {
			continue
		}
		class, own := classOf[data.Class(i)], leastProbability
		if class >= 0 {
			own = min(1, max(own, p.Probabilities[class]))
		}
		loss.Add(-exact.Log(own))
		if len(m.Schema().Classes) == 2 && (class == 0 || class == 1) {
			outcomes = append(outcomes, outcome{p.Probabilities[1], class})
		}
	}
	if s.Rows == 0 {
		return s, data.Errorf(-1, "every row lacks a value, so there is nothing to score")
	}
	if s.Classification != nil {
		s.LogLoss, s.ROCAUC = new(loss.Mean()), areaUnderROC(outcomes)
	}
	return s, nil
}

// areaUnderROC counts the pairs that are in the right order; nil if there is no pair.
func areaUnderROC(outcomes []outcome) *float64 {
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.probability, b.probability) })
	var below, tied [2]int
	halves := 0
	for k, o := range outcomes {
		if tied[o.class]++; k+1 == len(outcomes) || outcomes[k+1].probability != o.probability {
			halves += tied[1] * (2*below[0] + tied[0])
			below, tied = [2]int{below[0] + tied[0], below[1] + tied[1]}, [2]int{}
		}
	}
	if below[0] == 0 || below[1] == 0 {
		return nil
	}
	return new(float64(halves) / float64(2*below[0]*below[1]))
}
