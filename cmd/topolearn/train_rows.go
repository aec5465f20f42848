package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// wholeRowsFor names the setting, if any, that needs all the rows in one process's memory.
func (t *training) wholeRowsFor() string {
	if len(t.data.AnchorColumns) > 0 {
		return cmp.Or(t.needsMemory(), "--anchor-columns")
	}
	return t.needsMemory()
}

// load returns rows to be closed, even with an error.
func (t *training) load(ctx context.Context, paths []string) (data, held *dataset.Large, err error) {
	source, err := t.data.open(t.app, paths, nil)
	if err != nil {
		return nil, nil, err
	}
	options, processes := dataset.LargeOptions{NoFile: t.wholeRowsFor() != ""}, 1
	if t.job != nil {
		options.Ranks = t.job
		_, processes = t.job.Local()
	}
	// Only a limit that was asked for may refuse rows which the machine might hold.
	if !options.NoFile || t.data.maxMemory > 0 {
		options.MaxMemory = t.data.maxMemory.forTraining(source.Files(), processes)
	}
	collectWithin(options.MaxMemory)
	if data, err = dataset.LoadLarge(ctx, source, options); errors.Is(err, dataset.ErrTooLarge) {
		return nil, nil, fmt.Errorf("%s cannot stream, and %w: raise --max-memory, or train a batch map", t.wholeRowsFor(), err)
	} else if err != nil {
		return nil, nil, err
	}
	if t.noticef("columns: %s", abridged(data.Outline().Schema().Names())); t.job == nil && data.Whole() == nil {
		t.notice("the rows take over a third of the memory allowed, so they stream from a temporary file")
	}
	if t.holdout > 0 {
		all := data
		defer all.Close()
		if data, held, err = all.Split(ctx, t.holdout, *t.seed); err != nil {
			return nil, nil, err
		}
	}
	return data, held, t.readInputs(data.Outline().Schema())
}

// checkRanks refuses what several ranks cannot share.
func (t *training) checkRanks(paths []string) error {
	switch what := t.wholeRowsFor(); {
	case t.job == nil || t.job.Size() == 1:
	case what != "":
		return wrongCallf("%s takes the rows in turn, so ranks cannot share it: leave out --mpi, or train a batch map", what)
	case slices.Contains(paths, "-"):
		return wrongCallf("only one rank could read standard input: give --mpi a file")
	}
	return nil
}
