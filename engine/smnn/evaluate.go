package smnn

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// leastProbability keeps the log loss finite for a class that the model rules out.
const leastProbability = 1e-15

// Scores says how well a network answers for some rows. A score that does not
// apply is nil, as all are for rows without labels or targets. Each row counts once, whatever its weight.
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
	// R2 is the share of the targets' variance that is explained, and nil if they are all
	// the same. RMSE and MAE are the root mean square and the mean size of the errors.
	R2   *float64 `json:"r2,omitempty"`
	RMSE *float64 `json:"rmse,omitempty"`
	MAE  *float64 `json:"mae,omitempty"`
	// Coverage is the share of the targets that lie from Low to High.
	Coverage *float64 `json:"coverage,omitempty"`
}

// Evaluate scores the model on some rows, on a device or, if nil, on the CPU.
func (m *Model) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	return m.EvaluateParts(ctx, data.Large().Parts(), nil, device)
}

// EvaluateParts is Evaluate for rows that come in parts and, unless ranks is nil,
// from several ranks. Neither changes the scores.
func (m *Model) EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error) {
	const problem = "every row lacks a value, so there is nothing to score"
	t := newTally()
	nothing := &dataset.Error{Row: -1, Problem: problem}
	for part, err := range parts {
		if err == nil {
			part, err = part.Match(m.Schema())
		}
		if err != nil {
			return Scores{}, err
		}
		predictions, err := m.Predict(ctx, part, device)
		if err == nil {
			nothing = part.Errorf(-1, problem)
			err = t.addRows(m, part, func(i int) *Prediction { return &predictions[i] })
		}
		if err != nil {
			return Scores{}, err
		}
	}
	if err := collective.Merge(ctx, ranks, t, t.merge); err != nil {
		return Scores{}, err
	}
	if t.Rows == 0 {
		return t.scores(m), nothing
	}
	if mismatch := t.Labels.Mismatch(m.description.Classes); mismatch != "" {
		return Scores{}, &dataset.Error{File: nothing.File, Row: -1, Problem: mismatch}
	}
	return t.scores(m), nil
}

// tally is what scores are made from. Its fields travel between ranks.
type tally struct {
	Rows, Skipped int
	Labels        scoring.Tally
	Loss          *exact.Sum
	ROC           *roc
	Numbers       scoring.Regression
	// Covered counts the targets that lie in their intervals.
	Covered int
}

func newTally() *tally {
	return &tally{Labels: scoring.Tally{}, Loss: new(exact.Sum), ROC: &roc{Counts: map[float64][2]int{}}}
}

func (t *tally) addRows(m *Model, data *dataset.Dataset, predicted func(i int) *Prediction) error {
	if m.Regresses() {
		t.addTargets(data, predicted)
		return nil
	}
	// This enters every label, and refuses too many.
	if err := t.Labels.Add(data, m.description.Classes, func(int) int { return -1 }); err != nil {
		return err
	}
	var classOf []int
	for _, name := range data.Classes() {
		classOf = append(classOf, slices.Index(m.description.Classes, name))
	}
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

func (t *tally) addTargets(data *dataset.Dataset, predicted func(i int) *Prediction) {
	targets := data.TargetValues()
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
		if p.Low <= targets[i] && targets[i] <= p.High {
			t.Covered++
		}
	}
}

// add takes in a labelled row. class is -1 for a label that the model lacks.
func (t *tally) add(m *Model, label string, class int, p *Prediction) {
	t.Rows++
	if t.Labels[label] == nil {
		t.Labels[label] = make([]int, len(m.description.Classes))
	}
	t.Labels[label][p.Class]++
	own := leastProbability
	if class >= 0 {
		own = min(1, max(own, p.Probabilities[class]))
	}
	t.Loss.Add(-exact.Log(own))
	if len(m.Schema().Classes) == 2 && (class == 0 || class == 1) {
		t.ROC.add(p.Probabilities[1], [2]int{1 - class, class})
	}
}

func (t *tally) merge(other *tally) {
	t.Rows += other.Rows
	t.Skipped += other.Skipped
	t.Labels.Merge(other.Labels)
	t.Loss.Merge(other.Loss)
	t.Numbers.Merge(&other.Numbers)
	t.Covered += other.Covered
	for probability, counts := range other.ROC.Counts {
		t.ROC.add(probability, counts)
	}
}

func (t *tally) scores(m *Model) Scores {
	s := Scores{Rows: t.Rows, SkippedRows: t.Skipped, Classification: t.Labels.Classification(m.description.Classes)}
	if s.Classification != nil {
		s.LogLoss, s.ROCAUC = new(t.Loss.Mean()), t.ROC.area()
	}
	if rows := t.Numbers.Rows(); rows > 0 {
		s.R2 = t.Numbers.R2()
		s.RMSE = new(t.Numbers.RMSE())
		s.MAE = new(t.Numbers.MAE())
		s.Coverage = new(float64(t.Covered) / float64(rows))
	}
	return s
}
