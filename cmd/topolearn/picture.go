package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
)

// modelThenData checks a call of MODEL [DATA...].
func modelThenData(command *cobra.Command, args []string) error {
	return arguments("MODEL...")(command, args)
}

// checkPicture refuses, before any work, a path that cannot take a picture.
func checkPicture(path string, inputs ...string) error {
	if path == "" {
		return wrongCallf("name the picture to write with -o")
	}
	if _, err := figure.FormatOf(path); err != nil {
		return wrongCall{err}
	}
	return checkOutput(path, inputs...)
}

// readToShow loads MODEL, and DATA if the call has any. Others says whether
// to keep the columns that the model was not trained on, which costs memory.
func (f *dataFlags) readToShow(a *app, args []string, others func(dataset.Schema) bool) (figure.Model, *dataset.Dataset, error) {
	m, err := loadModel(args[0])
	if err != nil {
		return nil, nil, err
	}
	if len(args) == 1 {
		return m, nil, f.checkUnused()
	}
	f.KeepOthers = others(m.Schema())
	if err := f.weighFor(m); err != nil {
		return nil, nil, err
	}
	data, err := f.readFor(a, args[1:], m.Schema())
	return m, data, err
}

// drawExplanation is explain's -o.
func drawExplanation(ctx context.Context, m view, row *dataset.Dataset, path string) error {
	picture, err := figure.Explanation(ctx, m, row, 0)
	if err != nil {
		return err
	}
	return picture.Save(path)
}
