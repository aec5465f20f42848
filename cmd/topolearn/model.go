package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// model is what the commands need of either family.
type model interface {
	Schema() dataset.Schema
	Features() []string
	Classes() []string
	Checksum() string
	Save(path string) error

	summary() summary
	// answerFields names what an answer writes.
	answerFields() []string
	predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) (answers, error)
	// evaluate and trainingScores return the family's own Scores.
	evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (any, error)
	trainingScores(ctx context.Context, data *dataset.Large, device backend.Backend) (any, error)
	explain(ctx context.Context, data *dataset.Dataset, device backend.Backend) (iter.Seq[explanation], error)
	export(ctx context.Context, part string, scaled bool) (table, error)
}

// summary is what train and info say of any model.
type summary struct {
	Kind      string `json:"kind"`
	Epochs    int    `json:"epochs"`
	Converged bool   `json:"converged"`
	// HoldsRows says that the file gives away training rows.
	HoldsRows bool `json:"holds_training_rows"`
	Settings  any  `json:"settings"`
}

// answers is a model's predictions for a dataset.
type answers interface {
	// percentile is false for a row that was skipped.
	percentile(i int) (float64, bool)
	// write writes the answerFields of a row that was not.
	write(w rowWriter, i int)
}

// explanation is marshalled for --json, and otherwise describes itself.
type explanation interface {
	describe(p *page)
}

func loadModel(path string) (model, error) {
	return modelfile.Load(path, func(r io.Reader) (model, error) {
		var whole bytes.Buffer
		file, err := modelfile.Decode(io.TeeReader(r, &whole))
		if err != nil {
			return nil, err
		}
		return readModel(file.Kind, &whole)
	})
}

func readModel(kind string, r io.Reader) (model, error) {
	if kind == "smnn" {
		m, err := smnn.Read(r)
		return smnnModel{m}, err
	}
	m, err := stm.Read(r)
	return mapModel{m}, err
}

// loadMap is for the commands that only a map has.
func loadMap(path string) (*stm.Model, error) { return stm.Load(path) }

func errNoSuchPart(kind, part, parts string) error {
	return fmt.Errorf("a model of kind %s has no %s: export %s", kind, part, parts)
}
