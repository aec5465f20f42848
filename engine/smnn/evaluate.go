package smnn

import (
	"context"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/blocks"
	"github.com/topolearn/topolearn/internal/collective"
)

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
	// Among more classes it is that of [Decision.Positive] against the rest.
	ROCAUC *float64 `json:"roc_auc,omitempty"`
	// Detection is set for two classes, or with a [Decision.Positive].
	*score.Detection
	// R2 is the share of the targets' variance that is explained, and nil if they are all
	// the same. RMSE and MAE are the root mean square and the mean size of the errors.
	R2   *float64 `json:"r2,omitempty"`
	RMSE *float64 `json:"rmse,omitempty"`
	MAE  *float64 `json:"mae,omitempty"`
	// Coverage is the share of the targets that lie from Low to High.
	Coverage *float64        `json:"coverage,omitempty"`
	Baseline *score.Baseline `json:"baseline,omitempty"`
	// SeenRows counts the rows that Evaluate knows for training rows, which flatter the
	// model. It is 0 unless they are more than new rows would be by chance.
	SeenRows int `json:"-"`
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
	seen := newSeenRows(m)
	nothing := &dataset.Error{Row: -1, Problem: problem}
	for part, err := range blocks.Cut(parts, max(m.vertices.points.Width, m.outputs())) {
		if err == nil {
			part, err = part.Match(m.Schema())
		}
		if err != nil {
			return Scores{}, err
		}
		predictions, err := m.Predict(ctx, part, device)
		if err == nil {
			nothing = part.Errorf(-1, problem)
			seen.add(m, part, predictions)
			err = t.addRows(m, part, func(i int) *Prediction { return &predictions[i] })
		}
		if err != nil {
			return Scores{}, err
		}
	}
	if err := collective.Merge(ctx, ranks, t, t.merge); err != nil {
		return Scores{}, err
	}
	if err := collective.Merge(ctx, ranks, &seen, seen.merge); err != nil {
		return Scores{}, err
	}
	if t.Rows == 0 {
		return t.scores(m), nothing
	}
	if mismatch := t.Labels.Mismatch(m.description.Classes); mismatch != "" {
		return Scores{}, &dataset.Error{File: nothing.File, Row: -1, Problem: mismatch}
	}
	scores := t.scores(m)
	scores.SeenRows = seen.count(m, t.Rows)
	return scores, nil
}
