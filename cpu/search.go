package cpu

import (
	"context"

	"github.com/topolearn/topolearn/cpu/internal/boxes"
	"github.com/topolearn/topolearn/cpu/internal/sketch"
	"github.com/topolearn/topolearn/engine/backend"
)

// search finds the winners of a block. All searches find the same ones.
type search interface {
	blockRows() int
	find(b *block)
}

// searchKind lets tests force a search, whatever the data.
type searchKind int

const (
	cheapestSearch searchKind = iota
	byProduct
	byWholeSketch
	byProjectedSketch
	byBoxes
)

// searches holds those that a session has needed so far.
type searches struct {
	forced     searchKind
	product    *productSearch
	triedBoxes bool
	boxes      *boxSearch
	// whole is nil after sampling if the rows cannot be sketched.
	sampled          bool
	whole, projected *sketchSearch
	// probe is a few rows on which a sketch's cost is tried.
	probe backend.Chunk
}

const (
	sampleRows = 2048
	probeRows  = 64
	// Under leastSketchedRows, a sketch saves less than packing and probing cost.
	leastSketchedRows = 8 * probeRows
	// Below these sizes a pass is too short to pay for boxes.
	leastBoxedUnits, leastBoxedRows = 16, 8192
	// A sketch that is kept is costed as if it served expectedPasses.
	expectedPasses = 10
)

// Costs are in the time of a float32 multiply-add of the product search.
const (
	// fixedDistanceCost and distanceCostPerColumn are for one distance in full.
	fixedDistanceCost, distanceCostPerColumn = 600, 3
	// boxCandidateCost is for a unit that a box lists, and selectionCost for picking among scores.
	boxCandidateCost, selectionCost = 250, 8
	// quantiseCost is for one column of one row.
	quantiseCost = 6
	// axesCost, for each column, is that of finding the axes.
	axesCost = 12 * sampleRows * sketch.Width
)

// choose prepares the search that should be the quickest for a pass of so many rows.
func (s *mapSession) choose(ctx context.Context, p pass, rows int) (search, error) {
	if s.Units == 1 {
		return onlyUnit{}, nil
	}
	if boxed, err := s.chooseBoxes(ctx, p); boxed != nil || err != nil {
		return boxed, err
	}
	if sketched, err := s.chooseSketch(ctx, p, rows); sketched != nil || err != nil {
		return sketched, err
	}
	if s.searches.product == nil {
		s.searches.product = newProductSearch(s)
	}
	s.searches.product.prepare()
	return s.searches.product, nil
}

// chooseBoxes returns nil if the box search cannot do the pass, or has proved slow.
func (s *mapSession) chooseBoxes(ctx context.Context, p pass) (_ *boxSearch, err error) {
	all := &s.searches
	worthTrying := all.forced == cheapestSearch && s.Units >= leastBoxedUnits && s.Rows >= leastBoxedRows
	if !all.triedBoxes && p.keeps && s.Columns <= boxes.MostColumns && (worthTrying || all.forced == byBoxes) {
		all.triedBoxes = true
		if all.boxes, err = newBoxSearch(ctx, s); err != nil {
			return nil, err
		}
	}
	if all.boxes == nil || p.batch != nil || p.scope != backend.AllUnits || p.runnersUp {
		return nil, nil
	}
	if err := all.boxes.prepare(ctx); err != nil {
		return nil, err
	}
	if worthTrying && all.boxes.tree.MeanCandidates()*boxCandidateCost > float64(fixedDistanceCost+s.Units*(s.Columns+selectionCost)) {
		all.boxes = nil
	}
	return all.boxes, nil
}

// chooseSketch returns nil unless a sketch should beat the product search.
func (s *mapSession) chooseSketch(ctx context.Context, p pass, rows int) (best *sketchSearch, err error) {
	least := s.Units * s.Columns
	fewestRows := leastSketchedRows
	if s.sums != nil {
		// The next Accumulate would pack the prototypes anyway.
		fewestRows = probeRows
	}
	for _, kind := range []searchKind{byProjectedSketch, byWholeSketch} {
		cost := s.sketchCost(kind, p, rows)
		forced := s.searches.forced == kind
		if !forced && (s.searches.forced != cheapestSearch || rows < fewestRows || cost+s.distanceCost() >= least) {
			continue
		}
		k, err := s.sketchSearch(ctx, kind)
		if k == nil {
			return best, err
		}
		if err := k.prepare(ctx); err != nil {
			return nil, err
		}
		probe := s.block(0, pass{batch: []int{}, scope: p.scope, runnersUp: p.runnersUp}, s.searches.probe, 0, s.searches.probe.Rows, 0)
		k.find(probe)
		cost += probe.measured * s.distanceCost() / len(probe.winners)
		if cost < least || forced {
			best, least = k, cost
		}
	}
	if best != nil && p.keeps {
		best.keep()
	}
	return best, nil
}

func (s *mapSession) distanceCost() int { return fixedDistanceCost + distanceCostPerColumn*s.Columns }

// sketchCost is for one row, before any distance is measured in full.
func (s *mapSession) sketchCost(kind searchKind, p pass, rows int) int {
	width, making := s.Columns, quantiseCost*s.Columns
	if kind == byProjectedSketch {
		width, making = sketch.Width, making+s.Columns*sketch.Width/2
		if s.searches.projected == nil {
			making += axesCost * s.Columns / rows
		}
	}
	if width <= mostKeptWidth && (p.keeps || s.sums != nil && s.HostMemory == 0) {
		making /= expectedPasses
	}
	return making + s.Units*width/2
}

// sketchSearch returns nil for rows that cannot be sketched.
func (s *mapSession) sketchSearch(ctx context.Context, kind searchKind) (*sketchSearch, error) {
	all := &s.searches
	projected := kind == byProjectedSketch && s.Columns > sketch.Width
	if !all.sampled || projected && all.whole != nil && all.projected == nil {
		chunk, err := s.Source.Chunk(0)
		if err != nil {
			return nil, err
		}
		if !all.sampled {
			all.sampled = true
			all.probe = s.spaced(chunk, probeRows)
			if maker := sketch.New(s.kernels, s.floatsOf(s.spaced(chunk, sampleRows/8)), s.Columns); maker != nil {
				all.whole = newSketchSearch(s, maker)
			}
		}
		if projected && all.whole != nil {
			maker, err := all.whole.maker.Projected(ctx, s.floatsOf(s.spaced(chunk, sampleRows)), s.threads)
			if err != nil {
				return nil, err
			}
			all.projected = newSketchSearch(s, maker)
		}
	}
	if projected {
		return all.projected, nil
	}
	return all.whole, nil
}
