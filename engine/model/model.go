// Package model is what every kind of model does, for a program that need not know
// which kind it has.
//
//	m, err := model.Load("penguins.topo")
//	answer, err := model.PredictRecord(m, map[string]string{"island": "Dream", "grams": "3750"})
//
// Each [Model] is a [Map] or a [Network], which has the rest of its family's methods.
package model

import (
	"bytes"
	"context"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// Fitted is a *stm.Model, a *smnn.Model or a [Model].
type Fitted interface {
	Schema() dataset.Schema
	Features() []string
	Classes() []string
	Checksum() string
	HoldsTrainingRows() bool
	Transform(ctx context.Context, data *dataset.Dataset) ([][]float64, error)
	Save(path string) error
	io.WriterTo
}

// Model gives either family's results in one form. Goroutines may share it.
// Wherever it takes a device, nil is the CPU.
type Model interface {
	Fitted
	// Unwrap returns the *stm.Model or *smnn.Model.
	Unwrap() Fitted
	// Kind is stm, som, kmeans, lvq or smnn.
	Kind() string
	Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error)
	// PredictRow and Explain take a row in the order and units of the schema's columns.
	PredictRow(row []float64) (Prediction, error)
	Explain(row []float64) (Explanation, error)
	Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error)
	// EvaluateParts scores rows as they come. ranks is nil for a single process.
	EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error)
}

// Of returns the Model of what a family's Fit gave, and nil for any other type.
func Of(fitted Fitted) Model {
	switch fitted := fitted.(type) {
	case *stm.Model:
		return Map{fitted}
	case *smnn.Model:
		return Network{fitted}
	case Model:
		return fitted
	}
	return nil
}

// Load opens a saved model of any kind.
func Load(path string) (Model, error) { return modelfile.Load(path, Read) }

// Read reads what any model's WriteTo wrote.
func Read(r io.Reader) (Model, error) {
	var header bytes.Buffer
	// A header that is at fault is left to the map's reader, which says how.
	kind, _ := modelfile.ReadKind(io.TeeReader(r, &header))
	whole := io.MultiReader(&header, r)
	if kind == networkKind {
		return read(smnn.Read(whole))
	}
	return read(stm.Read(whole))
}

func read(fitted Fitted, err error) (Model, error) {
	if err != nil {
		return nil, err
	}
	return Of(fitted), nil
}

// PredictRecord answers for one row, given as text by column name. Names, categories
// and missing values may be spelt as in a file that the command line reads.
func PredictRecord(m Model, record map[string]string) (Prediction, error) {
	row, err := m.Schema().RowOf(record)
	if err != nil {
		return Prediction{}, err
	}
	if m.Schema().Missing == dataset.MissingDrop && slices.ContainsFunc(row, math.IsNaN) {
		return Prediction{Skipped: true}, nil
	}
	return m.PredictRow(row)
}

// CheckCheckpoint finds out, before any rows are read, whether a fit would accept
// these as its Config.Checkpoint and Config.Resume.
func CheckCheckpoint(ctx context.Context, path, resume string) error {
	return checkpoint.Check(ctx, nil, path, resume)
}
