package stm

import (
	"context"
	"iter"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Scores says how well a map fits some rows. A score that does not apply is nil.
type Scores struct {
	// Rows were scored; SkippedRows lacked a value.
	Rows        int `json:"rows"`
	SkippedRows int `json:"skipped_rows"`
	*score.Classification
	// QuantizationError is the mean distance to the winner, and Inertia the sum
	// of its squares, both in scaled space.
	QuantizationError float64 `json:"quantization_error"`
	Inertia           float64 `json:"inertia"`
	// TopographicError is the share of rows whose best two units do not touch. On
	// a square grid a shared corner counts as touching.
	TopographicError *float64 `json:"topographic_error,omitempty"`
	// AnchorAccuracy is the share of labelled rows whose winner is nearer to their
	// own label's anchor than to any other.
	AnchorAccuracy *float64 `json:"anchor_accuracy,omitempty"`
	// AnchorDistance is the mean grid distance from a row's winner to the anchor
	// that its anchor columns give it.
	AnchorDistance *float64 `json:"anchor_distance,omitempty"`
}

// Evaluate scores the model on some rows, on a device or, if nil, on the CPU.
func (m *Model) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	return m.EvaluateParts(ctx, data.Large().Parts(), nil, device)
}

// EvaluateParts is Evaluate for rows that come in parts and, unless ranks is nil,
// from several ranks. Neither changes the scores.
func (m *Model) EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error) {
	t := tally{Sums: make([]exact.Sum, scoreSums), Labels: scoring.Tally{}}
	nothing := &dataset.Error{Row: -1, Problem: problemNothingToScore}
	for part, err := range parts {
		if err == nil {
			nothing, err = part.Errorf(-1, problemNothingToScore), m.tally(ctx, &t, part, device)
		}
		if err != nil {
			return Scores{}, err
		}
	}
	if err := collective.Merge(ctx, ranks, t, t.merge); err != nil {
		return Scores{}, err
	}
	if t.Rows == 0 {
		return Scores{SkippedRows: t.Skipped}, nothing
	}
	if mismatch := t.Labels.Mismatch(m.description.Classes); mismatch != "" {
		return Scores{}, &dataset.Error{File: nothing.File, Row: -1, Problem: mismatch}
	}
	s := Scores{
		Rows: t.Rows, SkippedRows: t.Skipped, QuantizationError: t.Sums[sumOfDistances].Mean(), Inertia: t.Sums[sumOfSquares].Total(),
		TopographicError: t.mean(sumOfTears), AnchorAccuracy: t.mean(sumOfAnchorHits), AnchorDistance: t.mean(sumOfAnchorDistances),
	}
	if m.labels != nil {
		s.Classification = t.Labels.Classification(m.description.Classes)
	}
	return s, nil
}

const problemNothingToScore = "every row lacks a value, so there is nothing to score"

// The sums of a tally, each over the rows that have such a value.
const (
	sumOfDistances = iota
	sumOfSquares
	sumOfTears
	sumOfAnchorHits
	sumOfAnchorDistances
	scoreSums
)

// tally is what scores are made from. Its fields travel between ranks.
type tally struct {
	Rows, Skipped int
	Sums          []exact.Sum
	Labels        scoring.Tally
}

func (t *tally) merge(other tally) {
	t.Rows, t.Skipped = t.Rows+other.Rows, t.Skipped+other.Skipped
	for k := range t.Sums {
		t.Sums[k].Merge(&other.Sums[k])
	}
	t.Labels.Merge(other.Labels)
}

// mean is nil if no row had a value.
func (t *tally) mean(sum int) *float64 {
	if t.Sums[sum].Count() == 0 {
		return nil
	}
	return new(t.Sums[sum].Mean())
}

func (m *Model) tally(ctx context.Context, t *tally, data *dataset.Dataset, device backend.Backend) error {
	g, onGrid := m.grid()
	p, err := m.place(ctx, data, device, onGrid)
	if err != nil {
		return err
	}
	var anchors rowAnchors
	if m.description.AnchorAxes != nil {
		anchors = newRowAnchors(g, m.description.AnchorAxes, p.data)
	}
	for i, skipped := range p.skipped {
		if skipped {
			t.Skipped++
			continue
		}
		t.Rows++
		winner, distance := int(p.Winners[i]), m.frame.distance(p.Distances[i])
		t.Sums[sumOfDistances].Add(distance)
		t.Sums[sumOfSquares].Add(distance * distance)
		if onGrid {
			t.Sums[sumOfTears].Add(oneIf(p.RunnersUp[i] >= 0 && !g.touch(winner, int(p.RunnersUp[i]))))
		}
		if m.regions != nil && p.data.Class(i) >= 0 {
			t.Sums[sumOfAnchorHits].Add(oneIf(m.description.Classes[m.regions[winner]] == p.data.Label(i)))
		}
		if anchors != nil && anchors.known(i) {
			t.Sums[sumOfAnchorDistances].Add(math.Sqrt(g.squared(anchors[i], g.unitPlace(winner))))
		}
	}
	if m.labels == nil {
		return nil
	}
	return t.Labels.Add(p.data, m.description.Classes, func(i int) int {
		if p.skipped[i] {
			return -1
		}
		return int(m.answers()[p.labelling[i]])
	})
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
