package smnn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/shapley"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// QuickSamples suits the reasons of many rows. It is exact in up to five columns.
	QuickSamples = 512
	// Fewer samples than leastSamples could hardly tell columns apart.
	leastSamples, mostSamples = 128, 1 << 22
)

// ReasonOptions says how hard [Model.Reasons] works. Zero values are the defaults.
type ReasonOptions struct {
	// Samples is the most predictions spent on a row. The default is 8,192, which is
	// exact in up to nine columns, or as few as QuickSamples for a large model.
	Samples int
	// Backend, which may be nil, only gives the threads and the kernels.
	Backend backend.Backend
}

// Validate reports options that are wrong whatever the model. Reasons calls it.
func (o ReasonOptions) Validate() error {
	if o.Samples != 0 && (o.Samples < leastSamples || o.Samples > mostSamples) {
		return fmt.Errorf(option.ReasonSamples+" is %d: give from %d to %d", o.Samples, leastSamples, mostSamples)
	}
	return nil
}

// Reasons says which of a row's columns led to its answer: the probability of its
// predicted label, or its number. Base and the effects add up to that answer.
type Reasons struct {
	// Skipped marks a row that has no answer; the other fields are then zero.
	Skipped bool
	// Base is the mean of that probability or number over [Model.Background].
	Base float64
	// Columns holds every column, the largest effect first.
	Columns []Reason
	// Exact says that the effects are the Shapley values themselves, not estimates.
	Exact bool
	// NearestOther is the nearest vertex whose label is not the answer's; nil for a target.
	NearestOther *Neighbour
}

// Reason is one column's part in an answer.
type Reason struct {
	Column dataset.Column
	// Value is the row's own: NaN if it is missing, and for a category its index.
	Value float64
	// Effect is the column's Shapley value: how far, on average, the answer moves
	// when this value takes the place of a background row's.
	Effect float64
}

// Reasons returns those of every row. They cost thousands of predictions a row, so Explain
// leaves them out. A row's reasons do not depend on the other rows, or on the threads.
func (m *Model) Reasons(ctx context.Context, data *dataset.Dataset, options ReasonOptions) ([]Reasons, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	data, err := data.Match(m.Schema())
	if err != nil {
		return nil, err
	}
	threads := parallel.Threads(options.Backend)
	r := &reasoner{
		model: m, data: data, geometry: m.geometry(simd.For(options.Backend)),
		samples: cmp.Or(options.Samples, m.defaultSamples()), threads: max(1, threads/data.Len()),
	}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	all := make([]Reasons, data.Len())
	errs := make([]error, data.Len())
	err = parallel.Blocks(ctx, threads, data.Len(), 1, func(_, i, _ int) { all[i], errs[i] = r.reasons(ctx, i) })
	if err := cmp.Or(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	return all, nil
}

// defaultSamples keeps a row's reasons to about the same time, by a rough count of a prediction's work.
func (m *Model) defaultSamples() int {
	const usual, work, solving = 8192, 2e9, 2000
	features := float64(m.vertices.points.Width)
	switch {
	case m.description.Settings.Method != Local && features > 9:
		// The walk to a simplex is slow in so many.
		return QuickSamples
	case features <= 11:
		// A tree finds the vertices, however many they are.
		return usual
	}
	return int(max(QuickSamples, min(usual, work/(features*float64(m.Vertices()+solving)))))
}

// reasoner finds the reasons of some data's rows. Goroutines may share it.
type reasoner struct {
	model    *Model
	data     *dataset.Dataset
	geometry *geometry
	// samples and threads are those of each row.
	samples, threads int
	background       vector.Rows
	bases            []Prediction
}

func (r *reasoner) start(ctx context.Context) (err error) {
	r.background.Width = len(r.data.Schema().Columns)
	for _, t := range r.model.background() {
		r.background.Values = append(r.background.Values, r.model.vertices.values(t)...)
	}
	r.bases, err = r.predict(ctx, r.background)
	return err
}

// predict answers for rows whose values come from the data and from the support.
func (r *reasoner) predict(ctx context.Context, rows vector.Rows) ([]Prediction, error) {
	m := r.model
	schema := dataset.Schema{Columns: r.data.Schema().Columns, Missing: dataset.MissingKeep}
	data, err := dataset.New(rows.Values, rows.Width, dataset.Description{Schema: schema})
	if err != nil {
		return nil, err
	}
	features, _, err := prepareRows(ctx, m.Pipeline(), data, r.threads)
	if err != nil {
		return nil, err
	}
	found, err := r.geometry.locate(ctx, search{rows: features, threads: r.threads, facesOnly: true})
	if err != nil {
		return nil, err
	}
	return m.predictions(ctx, r.threads, found, func(i int) []float64 { return m.logits(found.face(i)) })
}

func (r *reasoner) reasons(ctx context.Context, i int) (Reasons, error) {
	m := r.model
	features, answered := m.Pipeline().NewMapper().Row(r.data, i)
	if !answered {
		return Reasons{Skipped: true}, nil
	}
	copyFeatures(features, features)
	row := r.data.Row(nil, i)
	own, err := r.predict(ctx, vector.Rows{Values: row, Width: len(row)})
	if err != nil {
		return Reasons{}, err
	}
	class := own[0].Class
	game := shapley.Game{
		Row: row, Background: r.background, Answer: answersFor(class, own)[0], Bases: answersFor(class, r.bases),
		Value: func(hybrids vector.Rows) ([]float64, error) {
			predictions, err := r.predict(ctx, hybrids)
			return answersFor(class, predictions), err
		},
	}
	effects, isExact, err := game.Effects(r.samples, exact.NewRandom(m.description.Settings.Seed, "reasons"))
	if err != nil {
		return Reasons{}, err
	}
	reasons := Reasons{Base: vector.Sum(game.Bases) / float64(len(game.Bases)), Exact: isExact, NearestOther: m.nearestOther(features, class)}
	for j, column := range r.data.Schema().Columns {
		reasons.Columns = append(reasons.Columns, Reason{column, row[j], effects[j]})
	}
	slices.SortStableFunc(reasons.Columns, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return reasons, nil
}

// answersFor returns each prediction's probability of a class, or its number.
func answersFor(class int, predictions []Prediction) []float64 {
	answers := make([]float64, len(predictions))
	for i, p := range predictions {
		answers[i] = p.Value
		if p.Probabilities != nil {
			answers[i] = p.Probabilities[class]
		}
	}
	return answers
}
