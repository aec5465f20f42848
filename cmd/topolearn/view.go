package main

import (
	"context"
	"fmt"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
)

// view is a model, with the ways in which the commands show its family.
type view interface {
	model.Model
	summary() summary
	// valuesPerRow is about the numbers that answering a row takes.
	valuesPerRow() int
	// answers returns the fields of predict, and what writes them for a row that was not skipped.
	answers() (fields []string, write func(rowWriter, model.Prediction))
	evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], device backend.Backend) (evaluation, error)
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
	// Updates counts the times that a map has learnt from further rows.
	Updates int `json:"updates,omitempty"`
	// trainingRows is 0 if the training scores are of all the rows.
	trainingRows int
}

// explanation is marshalled for --json, and otherwise describes itself.
type explanation interface {
	describe(p *page)
}

func loadModel(path string) (view, error) {
	collectSoonerIfLarge(path)
	m, err := model.Load(path)
	return viewOf(m), err
}

func viewOf(m model.Model) view {
	switch m := m.(type) {
	case model.Map:
		return mapView{m}
	case model.Network:
		return smnnView{m}
	}
	return nil
}

func errNoSuchPart(kind, part, parts string) error {
	return fmt.Errorf("a model of kind %s has no %s: export %s", kind, part, parts)
}
