package rows

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/simd"
)

// sampleRows is enough for medians, principal axes and an epoch's error.
const sampleRows = 1024

// A sample of rows of over 2,048 features has sampleValues, but at least leastSampleRows.
const sampleValues, leastSampleRows = 2048 * sampleRows, 128

// SampleSize returns the rows in a sample that would usually have so many. Very wide rows get fewer.
func (s *Space) SampleSize(usual int) int {
	if fit := sampleValues / s.Width(); fit < sampleRows {
		return min(usual, max(leastSampleRows, fit))
	}
	return usual
}

// Options says how to prepare training rows.
type Options struct {
	// Pipeline, if set, is used instead of fitting Preparation.
	Pipeline    *prepare.Pipeline
	Preparation dataset.Preparation
	Metric      Metric
	// ByTarget is that of [prepare.Options].
	ByTarget bool
	// Space, if set, goes with Pipeline, and keeps its centre and gain.
	Space *Space
	// Relabel, if set, gives the rows that will train the classes to sum them by.
	Relabel func(context.Context, *dataset.Large) (*dataset.Large, error)
	// NeedsMemory names the setting, if any, that needs [Set.InMemory].
	NeedsMemory string
	Seed        uint64
	Backend     backend.Backend
	Notice      func(string)
}

// Set is the prepared rows that train a map.
type Set struct {
	*Space
	Device
	Counting
	// All is the same rows before preparation.
	All *dataset.Large
	// Data has their schema, and the rows too if they are all in memory.
	Data *dataset.Dataset
	// Labelled is the number of rows that have a class.
	Labelled int

	options Options
	ranks   dataset.Ranks
	// selected is All if the set made that by leaving rows out, and so must close it.
	selected *dataset.Large
	// share is this rank's rows. It holds no values if they are in the file.
	share *Table
	file  *file
	// unprepared says that share holds no values yet, and ranges has each column's, if they were found.
	unprepared bool
	ranges     []prepare.Range
	// classes holds the class of each row in memory. That of an unlabelled row is one past the last.
	classes []int32
	// counts holds what each row in memory counts for, if the rows have weights.
	counts   []int32
	extremes extremes
	fixed    backend.FixedPoint
	// sample holds the numbers of some rows, drawn by their weights.
	sample []int
	// watched holds the indices of the rows that an epoch's error is measured on.
	watched []int
}

// Load prepares rows that came from [prepare.Usable]. Close the result.
func Load(ctx context.Context, data *dataset.Large, options Options) (*Set, error) {
	s := &Set{Device: On(options.Backend), All: data, options: options, ranks: data.Options().Ranks}
	if err := s.load(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Set) load(ctx context.Context) error {
	o := s.options
	if err := s.checkShares(ctx); err != nil {
		return err
	}
	err := s.fitSpace(ctx, prepare.Options{
		Seed: o.Seed, Threads: s.Threads, Kernels: s.Kernels, Backend: s.Backend, Notice: o.Notice, ByTarget: o.ByTarget, WeighsRows: true,
		Ranges: func(ranges []prepare.Range) { s.ranges = ranges },
	})
	if err != nil {
		return err
	}
	if o.Space != nil {
		s.Centre = o.Space.Centre
		s.Gain = o.Space.Gain
	}
	if s.Metric.constrains() {
		if err := s.dropUnmeasurable(ctx); err != nil {
			return err
		}
	}
	if o.Relabel != nil {
		if s.All, err = o.Relabel(ctx, s.All); err != nil {
			return err
		}
	}
	s.Data = cmp.Or(s.All.Whole(), s.All.Outline())
	if s.Counting, err = newCounting(ctx, s.All); err != nil {
		return err
	}
	if s.sample, err = s.drawSample(ctx, s.SampleSize(sampleRows)); err != nil {
		return err
	}
	spread, err := s.centreOnSample(ctx)
	if err != nil {
		return err
	}
	if err := s.store(ctx, spread); err != nil {
		return err
	}
	if err := s.fitRange(ctx, spread); err != nil {
		return err
	}
	// Half of the sample keeps measuring the error under 1% of an epoch on large data.
	for _, number := range s.sample[:min(len(s.sample), sampleRows/2)] {
		if index, here := s.All.Index(number); here {
			s.watched = append(s.watched, index)
		}
	}
	if s.file == nil {
		return nil
	}
	return s.file.watch(s.watched)
}

// checkShares refuses rows that are where training cannot work on them.
func (s *Set) checkShares(ctx context.Context) error {
	if what := s.options.NeedsMemory; what != "" && s.All.Whole() == nil {
		return fmt.Errorf("%s needs all the rows in the memory of one process: raise "+option.MaxMemory+" and leave out "+option.Ranks+", or train a batch map", what)
	}
	shares, err := collective.Gather(ctx, s.ranks, s.All.ShareLen())
	if rank := slices.Index(shares, 0); rank >= 0 {
		return s.All.Outline().Errorf(-1, "rank %d has none of the %d training rows: use fewer ranks", rank, s.Len())
	}
	return err
}

// dropUnmeasurable treats a row that the metric cannot measure as one that lacks a value.
func (s *Set) dropUnmeasurable(ctx context.Context) (err error) {
	var refusal error
	isMeasurable := s.newRowTest()
	s.selected, err = s.All.Select(ctx, func(row dataset.Row) bool {
		ok := isMeasurable(row.Part, row.At)
		if ok || skipsUnmeasurable(row.Part.Schema()) {
			return ok
		}
		if refusal == nil {
			refusal = row.Part.Errorf(row.At, problemZeroRow)
		}
		return true
	})
	if err := cmp.Or(refusal, err); err != nil {
		return err
	}
	if dropped := s.Len() - s.selected.Len(); dropped > 0 && s.options.Notice != nil {
		s.options.Notice(fmt.Sprintf("left out %d rows of zeros, which have no cosine distance", dropped))
	}
	s.All = s.selected
	return s.checkShares(ctx)
}

// Len returns the number of rows on all ranks together.
func (s *Set) Len() int { return s.All.Len() }

// NewRuler returns one that measures from the set's rows.
func (s *Set) NewRuler() *simd.Ruler { return s.share.NewRuler() }

// InMemory returns all the rows if this process has them in memory, and otherwise nil.
func (s *Set) InMemory() *Table {
	if s.file != nil || s.ranks != nil || s.unprepared {
		return nil
	}
	return s.share
}

// Close removes the temporary files.
func (s *Set) Close() {
	s.file.close()
	s.selected.Close()
}
