package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// wholeRowsNeed is a setting that cannot stream; the zero value is none.
type wholeRowsNeed struct {
	setting, mend string
	// oneProcess says that ranks cannot share the work either.
	oneProcess bool
}

func (t *training) wholeRowsFor() wholeRowsNeed {
	return cmp.Or(anchorColumnsNeed(t.data.AnchorColumns), t.needsMemory())
}

func anchorColumnsNeed(columns []string) wholeRowsNeed {
	if len(columns) == 0 {
		return wholeRowsNeed{}
	}
	return wholeRowsNeed{"--anchor-columns", "anchor by --label", true}
}

// load returns the rows to train on and those held out, if any. Close both.
func (t *training) load(ctx context.Context, paths []string) (data, held *dataset.Large, err error) {
	if t.data.Categorical == nil {
		t.data.Categorical = t.categorical()
	}
	source, err := t.data.open(t.app, paths, nil)
	if err != nil {
		return nil, nil, err
	}
	data, err = t.loadLarge(ctx, source, t.data.maxMemory, t.wholeRowsFor())
	if err != nil {
		return nil, nil, err
	}
	if err := data.CheckLabels(ctx); err != nil {
		data.Close()
		return nil, nil, err
	}
	t.noticef("columns: %s", abridged(data.Outline().Schema().Names()))
	if t.job == nil && data.Whole() == nil {
		t.notice("the rows take over a third of the memory allowed, so they stream from a temporary file")
	}
	if t.holdout == 0 {
		return data, nil, nil
	}
	defer data.Close()
	train, held, err := data.Split(ctx, t.holdout, *t.seed)
	if err != nil {
		return nil, nil, err
	}
	share := float64(held.Len()) / float64(data.Len())
	if t.data.SplitBy != "" && math.Abs(share-t.holdout) > t.holdout/4 {
		t.noticef("warning: whole groups make the holdout %s of the rows, not %g", rounded(share), t.holdout)
	}
	return train, held, nil
}

// loadLarge reads rows to learn from: into memory or a temporary file, and on ranks a share of them.
func (a *app) loadLarge(ctx context.Context, source *read.Source, maxMemory memoryFlag, need wholeRowsNeed) (*dataset.Large, error) {
	options, processes := dataset.LargeOptions{NoFile: need.setting != ""}, 1
	if a.job != nil {
		options.Ranks = a.job
		_, processes = a.job.Local()
	}
	// Only a limit that was asked for may refuse rows which the machine might hold.
	if !options.NoFile || maxMemory > 0 {
		options.MaxMemory = maxMemory.forTraining(source.Files(), processes)
	}
	collectWithin(options.MaxMemory)
	data, err := dataset.LoadLarge(ctx, source, options)
	if errors.Is(err, dataset.ErrTooLarge) {
		return nil, fmt.Errorf("%s cannot stream, and %w: raise --max-memory, or %s", need.setting, err, need.mend)
	} else if err != nil {
		return nil, err
	}
	if !options.NoFile {
		limitIfSwollen(data, processes)
	}
	if data.Outline().IsSparse() {
		// The prototypes may be as large as the rows, and training leaves copies of them behind.
		collectSooner()
	}
	data.Watch(a.showPass)
	return data, nil
}
