package smnn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// Importance says how much each column moves a model's answers.
type Importance struct {
	// Rows counts those whose reasons were taken.
	Rows int
	// Columns holds every column, the largest Effect first.
	Columns []ColumnImportance
}

// ColumnImportance is the mean size of a column's [Reason].
type ColumnImportance struct {
	Name   string
	Effect float64
}

// Importance takes the reasons of a seeded sample of the data or, if that is nil, of the
// support: 200 rows, or as few as 25 for a large model. Samples is QuickSamples by default.
func (m *Model) Importance(ctx context.Context, data *dataset.Dataset, options ReasonOptions) (Importance, error) {
	sample, err := m.importanceRows(data)
	if err != nil {
		return Importance{}, err
	}
	options.Samples = cmp.Or(options.Samples, QuickSamples)
	all, err := m.Reasons(ctx, sample, options)
	if err != nil {
		return Importance{}, err
	}
	all = slices.DeleteFunc(all, func(r Reasons) bool { return r.Skipped })
	if len(all) == 0 {
		return Importance{}, sample.Errorf(-1, "the rows lack values, so they have no answers to explain: fill them in")
	}
	sizes := map[string]float64{}
	for _, reasons := range all {
		for _, reason := range reasons.Columns {
			sizes[reason.Column.Name] += math.Abs(reason.Effect)
		}
	}
	importance := Importance{Rows: len(all)}
	for _, name := range m.Schema().Names() {
		importance.Columns = append(importance.Columns, ColumnImportance{name, sizes[name] / float64(len(all))})
	}
	slices.SortStableFunc(importance.Columns, func(a, b ColumnImportance) int { return cmp.Compare(b.Effect, a.Effect) })
	return importance, nil
}

func (m *Model) importanceRows(data *dataset.Dataset) (*dataset.Dataset, error) {
	count := max(25, min(200, m.defaultSamples()/20))
	if data != nil {
		return data.Subset(exact.NewRandom(m.description.Settings.Seed, "importance").Sample(data.Len(), count))
	}
	var values []float64
	for _, t := range m.sampleSupport(count, "importance") {
		values = append(values, m.vertices.values(t)...)
	}
	schema := m.Schema()
	return dataset.New(values, len(schema.Columns), dataset.Description{Schema: dataset.Schema{Columns: schema.Columns, Unnamed: schema.Unnamed, Missing: schema.Missing}})
}
