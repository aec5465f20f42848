package main

import (
	"cmp"
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
)

// wholeRowsFor names the setting, if any, that keeps the rows from streaming.
func (t *training) wholeRowsFor() wholeRowsNeed {
	return cmp.Or(anchorColumnsNeed(t.data.AnchorColumns), t.needsMemory())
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
