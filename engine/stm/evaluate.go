package stm

import (
	"context"
	"iter"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/blocks"
)

// Scores says how well a map fits some rows. A score that does not apply is nil.
type Scores struct {
	// Rows were scored; SkippedRows lacked a value, or had the weight 0. In the other
	// scores each row counts for its weight.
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
	// Silhouette is that of the segments or, if there are none, of the units, over up to 5,000 of the
	// rows. SegmentAgreement is the adjusted Rand index between the labels and the segments, or
	// the units of k-means. Only [Model.Monitor] gives these two.
	Silhouette       *float64 `json:"silhouette,omitempty"`
	SegmentAgreement *float64 `json:"segment_agreement,omitempty"`
	// AnchorAccuracy is the share of labelled rows whose winner is nearer to their
	// own label's anchor than to any other.
	AnchorAccuracy *float64 `json:"anchor_accuracy,omitempty"`
	// AnchorDistance is the mean grid distance from a row's winner to the anchor
	// that its anchor columns give it.
	AnchorDistance *float64 `json:"anchor_distance,omitempty"`
	// With a target, R2 is the share of its variance that is explained, and RMSE and MAE are the
	// root mean square and the mean size of the errors. Baseline has them for the training mean.
	R2       *float64        `json:"r2,omitempty"`
	RMSE     *float64        `json:"rmse,omitempty"`
	MAE      *float64        `json:"mae,omitempty"`
	Baseline *score.Baseline `json:"baseline,omitempty"`
}

// Evaluate scores the model on some rows, on a device or, if nil, on the CPU.
func (m *Model) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	return m.EvaluateParts(ctx, data.Large().Parts(), nil, device)
}

// EvaluateParts is Evaluate for rows that come in parts and, unless ranks is nil,
// from several ranks. Neither changes the scores.
func (m *Model) EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error) {
	return m.evaluate(ctx, parts, ranks, device, func(*assignment) {})
}

// evaluate shows each part's winners to see.
func (m *Model) evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend, see func(*assignment)) (Scores, error) {
	t := newTally()
	nothing := &dataset.Error{Row: -1, Problem: problemNothingToScore}
	for part, err := range blocks.Cut(parts, m.valuesPerRow()) {
		if err != nil {
			return Scores{}, err
		}
		nothing = part.Errorf(-1, problemNothingToScore)
		a, err := m.assign(ctx, part, device, m.description.Settings.onGrid())
		if err != nil {
			return Scores{}, err
		}
		if err := m.tallyPart(t, a); err != nil {
			return Scores{}, err
		}
		see(a)
	}
	if err := t.Pool(ctx, ranks); err != nil {
		return Scores{}, err
	}
	if t.Rows == 0 {
		return Scores{SkippedRows: t.Skipped}, nothing
	}
	if mismatch := t.Labels.Mismatch(m.description.Classes); mismatch != "" {
		return Scores{}, &dataset.Error{File: nothing.File, Row: -1, Problem: mismatch}
	}
	return m.scores(t), nil
}

const problemNothingToScore = "every row lacks a value or weighs nothing, so there is nothing to score"

// The sums of a tally.
const (
	sumOfDistances = iota
	sumOfSquares
	sumOfTears
	sumOfAnchorHits
	sumOfAnchorDistances
	scoreSums
)

func newTally() *rows.Tally { return rows.NewTally(scoreSums) }

func (m *Model) scores(t *rows.Tally) Scores {
	s := Scores{
		Rows: t.Rows, SkippedRows: t.Skipped, Classification: t.Labels.Classification(m.description.Classes),
		QuantizationError: *t.Mean(sumOfDistances), Inertia: t.Sums[sumOfSquares].Total(),
		TopographicError: t.Mean(sumOfTears), AnchorAccuracy: t.Mean(sumOfAnchorHits), AnchorDistance: t.Mean(sumOfAnchorDistances),
	}
	if rowWeights := &t.Weights[sumOfDistances]; rowWeights.Count() > 0 {
		// As in training, weights that average under 1 are shares, and would round to no rows.
		s.Classification = t.WeightedLabels.Classification(t.Labels, m.description.Classes, min(1, rowWeights.Mean()))
	}
	m.scoreTargets(&s, &t.Misses)
	return s
}

// tallyPlace scores where a row lands on the grid. Its class is one of classes, and anchors and weight may be nil.
func (m *Model) tallyPlace(t *rows.Tally, row *rows.Match, classes []string, anchors rowAnchors, weight *float64) {
	g := &m.description.Settings.Grid
	winner := int(row.Winner)
	t.Add(sumOfTears, oneIf(row.RunnerUp >= 0 && !g.touch(winner, int(row.RunnerUp))), weight)
	if m.regions != nil && row.Class >= 0 {
		t.Add(sumOfAnchorHits, oneIf(m.description.Classes[m.regions[winner]] == classes[row.Class]), weight)
	}
	if anchors != nil && anchors.known(row.Index) {
		t.Add(sumOfAnchorDistances, math.Sqrt(g.squared(anchors[row.Index], g.unitPlace(winner))), weight)
	}
}

func (m *Model) tallyPart(t *rows.Tally, a *assignment) error {
	g, onGrid := m.grid()
	var anchors rowAnchors
	if m.description.AnchorAxes != nil {
		anchors = newRowAnchors(g, m.description.AnchorAxes, a.data)
	}
	classes := a.data.Classes()
	for i, skipped := range a.skipped {
		var weight *float64
		if a.data.RowWeights() != nil {
			weight = &a.data.RowWeights()[i]
		}
		if skipped || weight != nil && *weight == 0 {
			t.Skipped++
			continue
		}
		distance := m.space.Distance(a.Distances[i])
		t.Rows++
		t.Add(sumOfDistances, distance, weight)
		t.Add(sumOfSquares, distance*distance, weight)
		if onGrid {
			row := rows.Match{Index: i, Class: int32(a.data.Class(i)), Winner: a.Winners[i], RunnerUp: a.RunnersUp[i]}
			m.tallyPlace(t, &row, classes, anchors, weight)
		}
		if targets := a.data.TargetValues(); m.Regresses() && targets != nil && !math.IsNaN(targets[i]) {
			m.tallyTarget(&t.Misses, int(a.Winners[i]), targets[i], weights.Of(a.data, i))
		}
	}
	if m.labels == nil {
		return nil
	}
	predicted := func(i int) int {
		if a.skipped[i] {
			return -1
		}
		return int(m.answers()[a.labelling[i]])
	}
	if a.data.RowWeights() != nil {
		t.WeightedLabels.Add(a.data, predicted)
	}
	return t.Labels.Add(a.data, predicted)
}

// score gives the scores that Evaluate would for the data, of which f.rows are the usable ones.
func (f *fitting) score(ctx context.Context, m *Model, data *dataset.Large) (Scores, error) {
	if f.weighsRows(data.Outline()) {
		// The set's rows may be copies, and count by their classes' weights too.
		return m.EvaluateParts(ctx, data.Parts(), data.Options().Ranks, f.Backend)
	}
	t, err := f.tallyRows(ctx, m, data.Options().Ranks)
	if err == nil && m.Regresses() {
		err = f.tallyTargets(ctx, m, t)
	}
	if err != nil {
		return Scores{}, err
	}
	classes := m.description.Classes
	t.Skipped = data.Len() - t.Rows
	// A label is listed even if all its rows were skipped.
	for _, label := range data.Outline().Classes() {
		t.Labels.Of(label)
	}
	for unit, counts := range f.votes {
		for class, count := range counts {
			t.Labels.Of(classes[class])[int(m.answers()[unit])] += count
		}
	}
	return m.scores(t), nil
}

// tallyRows counts the rows of all the ranks, in all but the labels.
func (f *fitting) tallyRows(ctx context.Context, m *Model, ranks dataset.Ranks) (*rows.Tally, error) {
	t, err := f.tallyPlaces(ctx, m, ranks)
	if err != nil {
		return nil, err
	}
	// The census has summed the distances already.
	t.Rows = f.rows.Len()
	t.Sums[sumOfSquares] = f.census.Squares
	for unit := range f.census.Distances {
		t.Sums[sumOfDistances].Merge(&f.census.Distances[unit])
	}
	return t, nil
}

// tallyPlaces makes another pass if there is a grid, since the census found no runners-up.
func (f *fitting) tallyPlaces(ctx context.Context, m *Model, ranks dataset.Ranks) (*rows.Tally, error) {
	if !f.onGrid() {
		return newTally(), nil
	}
	if m.refined != nil {
		if err := f.session.SetPrototypes(m.prototypes); err != nil {
			return nil, err
		}
	}
	t, err := rows.Fold(ctx, f.session, true, newTally, (*rows.Tally).Merge, func(t *rows.Tally, row rows.Match) {
		m.tallyPlace(t, &row, m.description.Classes, f.rowAnchors, nil)
	})
	if err != nil {
		return nil, err
	}
	return t, t.Pool(ctx, ranks)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
