package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// wholeRowsNeed is a setting that cannot stream; the zero value is none.
type wholeRowsNeed struct {
	setting, mend string
	// oneProcess says that ranks cannot share the work either.
	oneProcess bool
}

func anchorColumnsNeed(columns []string) wholeRowsNeed {
	if len(columns) == 0 {
		return wholeRowsNeed{}
	}
	return wholeRowsNeed{"--anchor-columns", "anchor by --label", true}
}

// loadLarge reads rows to learn from: into memory or a temporary file, and on ranks a share of them.
func (a *app) loadLarge(ctx context.Context, source *read.Source, maxMemory memoryFlag, need wholeRowsNeed) (*dataset.Large, error) {
	options := dataset.LargeOptions{NoFile: need.setting != ""}
	processes := 1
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
