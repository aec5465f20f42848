package smnn

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/exact"
)

// tally is what scores are made from. Its exported fields travel between ranks.
type tally struct {
	Rows, Skipped int
	Labels        scoring.Tally
	Loss          exact.Sum
	// SecondClass ranks the rows of two classes by their probability of the second, whichever is positive.
	SecondClass scoring.Ranking
	Detection   scoring.Detection
	// Numbers is of the model's predictions, and ByMean of the baseline's.
	Numbers, ByMean scoring.Regression
	// Covered counts the targets that lie in their intervals.
	Covered int
	// positive is the model's positive class, or -1. The first labelled row looks it up.
	positive *int
}

func newTally() *tally { return &tally{Labels: scoring.Tally{}} }

func (t *tally) addRows(m *Model, data *dataset.Dataset, predicted func(i int) *Prediction) error {
	if m.Regresses() {
		t.addTargets(m, data, predicted)
		return nil
	}
	// This enters every label, and refuses too many.
	if err := t.Labels.Add(data, func(int) int { return -1 }); err != nil {
		return err
	}
	classOf := indicesAmong(m.description.Classes, data.Classes())
	for i := range data.Len() {
		switch p := predicted(i); {
		case p.Skipped:
			t.Skipped++
		case data.Class(i) < 0:
			t.Rows++
		default:
			t.add(m, data.Label(i), classOf[data.Class(i)], p)
		}
	}
	return nil
}

// indicesAmong returns each label's index among some classes, or -1.
func indicesAmong(classes, labels []string) []int {
	indexOf := make(map[string]int, len(classes))
	for index, class := range classes {
		indexOf[class] = index
	}
	indices := make([]int, len(labels))
	for at, label := range labels {
		index, known := indexOf[label]
		if !known {
			index = -1
		}
		indices[at] = index
	}
	return indices
}

func (t *tally) addTargets(m *Model, data *dataset.Dataset, predicted func(i int) *Prediction) {
	targets := data.TargetValues()
	mean := m.trainingMean()
	for i := range data.Len() {
		p := predicted(i)
		if p.Skipped {
			t.Skipped++
			continue
		}
		t.Rows++
		if targets == nil || math.IsNaN(targets[i]) {
			continue
		}
		t.Numbers.Add(targets[i], p.Value)
		t.ByMean.Add(targets[i], mean)
		if p.Low <= targets[i] && targets[i] <= p.High {
			t.Covered++
		}
	}
}

// add takes in a labelled row. class is -1 for a label that the model lacks.
func (t *tally) add(m *Model, label string, class int, p *Prediction) {
	t.Rows++
	t.Labels.Of(label)[p.Class]++
	own := 0.0
	if class >= 0 {
		own = p.Probabilities[class]
	}
	t.Loss.Add(scoring.LogLoss(own))
	if len(m.trainedClasses()) == 2 && (class == 0 || class == 1) {
		t.SecondClass.Add(p.Probabilities[1], class == 1)
	}
	if t.positive == nil {
		t.positive = new(slices.Index(m.description.Classes, m.Positive()))
	}
	if positive := *t.positive; positive >= 0 {
		t.Detection.Add(p.Probabilities[positive], class == positive)
	}
}

func (t *tally) merge(other *tally) {
	t.Rows += other.Rows
	t.Skipped += other.Skipped
	t.Labels.Merge(other.Labels)
	t.Loss.Merge(&other.Loss)
	t.SecondClass.Merge(&other.SecondClass)
	t.Detection.Merge(&other.Detection)
	t.Numbers.Merge(&other.Numbers)
	t.ByMean.Merge(&other.ByMean)
	t.Covered += other.Covered
}

func (t *tally) scores(m *Model) Scores {
	s := Scores{Rows: t.Rows, SkippedRows: t.Skipped, Classification: t.Labels.Classification(m.description.Classes)}
	if s.Classification != nil {
		t.scoreProbabilities(m, &s)
	}
	if t.Numbers.Rows() > 0 {
		t.scoreNumbers(m, &s)
	}
	return s
}

func (t *tally) scoreProbabilities(m *Model, s *Scores) {
	shares := m.trainingShares()
	s.LogLoss = new(t.Loss.Mean())
	s.Baseline = scoring.ClassBaseline(s.Classification, shares)
	s.Baseline.LogLoss = new(scoring.ConstantLogLoss(s.Classification, shares))
	s.Detection = t.Detection.Scores(m.Positive())
	if s.Detection == nil {
		return
	}
	t.Detection.FillBaseline(s.Baseline, shares[slices.Index(m.description.Classes, s.Positive)])
	if len(shares) == 2 {
		s.ROCAUC = t.SecondClass.Area()
	} else {
		s.ROCAUC = t.Detection.Ranking.Area()
	}
	if s.ROCAUC != nil {
		s.Baseline.ROCAUC = new(0.5)
	}
}

func (t *tally) scoreNumbers(m *Model, s *Scores) {
	s.R2 = t.Numbers.R2()
	s.RMSE = new(t.Numbers.RMSE())
	s.MAE = new(t.Numbers.MAE())
	s.Coverage = new(float64(t.Covered) / float64(t.Numbers.Rows()))
	s.Baseline = &score.Baseline{Prediction: new(m.trainingMean()), R2: t.ByMean.R2(), RMSE: new(t.ByMean.RMSE()), MAE: new(t.ByMean.MAE())}
}
