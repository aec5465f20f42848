package cpu

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/sketch"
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
	byCells
)

// searches holds those that a session has needed so far.
type searches struct {
	forced  searchKind
	product *productSearch
	// whole is nil after sampling if the rows cannot be sketched.
	sampled          bool
	whole, projected *sketchSearch
	// probe is a few rows on which a sketch's cost is tried.
	probe backend.Chunk
}

const (
	sampleRows = 1024
	probeRows  = 64
	// leastSketchedRows is where a search has saved what it cost to pack and probe.
	leastSketchedRows = 8 * probeRows
	// expectedPasses share the cost of what is kept.
	expectedPasses = 10
)

// Costs are in the time of a float32 multiply-add of the product search.
const (
	// fixedDistanceCost and distanceCostPerColumn are for one distance in full.
	fixedDistanceCost, distanceCostPerColumn = 600, 3
	// quantiseCost is for one column of one row.
	quantiseCost = 6
	// axesCost, for each column, is that of finding the axes.
	axesCost = 16 * sampleRows * sketch.Width
)

// choose prepares the search that should be the quickest for a pass of so many
// rows, which start with the given chunk.
func (s *mapSession) choose(ctx context.Context, p pass, chunk backend.Chunk, rows int) (search, error) {
	if s.Units == 1 {
		return onlyUnit{}, nil
	}
	var best search
	least := s.Units * s.Columns
	for _, kind := range []searchKind{byProjectedSketch, byWholeSketch} {
		cost, forced := s.sketchCost(kind, p, rows), s.searches.forced == kind
		if !forced && (s.searches.forced != cheapestSearch || rows < leastSketchedRows || cost+s.distanceCost() >= least) {
			continue
		}
		k := s.sketchSearch(kind, chunk)
		if k == nil {
			continue
		}
		if err := k.prepare(ctx); err != nil {
			return nil, err
		}
		probe := s.block(0, pass{batch: []int{}, scope: p.scope, runnersUp: p.runnersUp}, s.searches.probe, 0, s.searches.probe.Rows, 0)
		k.find(probe)
		if cost += probe.measured * s.distanceCost() / len(probe.winners); cost < least || forced {
			best, least = k, cost
		}
	}
	if k, ok := best.(*sketchSearch); ok {
		if p.keeps {
			k.keep()
		}
		return k, nil
	}
	if s.searches.product == nil {
		s.searches.product = newProductSearch(s)
	}
	s.searches.product.prepare()
	return s.searches.product, nil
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

// sketchSearch returns nil for rows that cannot have such a sketch.
func (s *mapSession) sketchSearch(kind searchKind, chunk backend.Chunk) *sketchSearch {
	all := &s.searches
	if !all.sampled {
		all.sampled, all.probe = true, s.spaced(chunk, probeRows)
		if maker := sketch.New(s.kernels, s.floatsOf(s.spaced(chunk, sampleRows/4)), s.Columns); maker != nil {
			all.whole = newSketchSearch(s, maker)
		}
	}
	if kind == byWholeSketch || all.whole == nil {
		return all.whole
	}
	if all.projected == nil && s.Columns > sketch.Width {
		all.projected = newSketchSearch(s, all.whole.maker.Projected(s.floatsOf(s.spaced(chunk, sampleRows))))
	}
	return all.projected
}

// spaced copies evenly spaced rows of a chunk, in whole tiles.
func (s *mapSession) spaced(chunk backend.Chunk, most int) backend.Chunk {
	sample := backend.Chunk{Rows: min(most, wholeTiles(chunk.Rows))}
	for at := range sample.Rows {
		i := at * chunk.Rows / sample.Rows
		if s.ByteOffsets != nil {
			sample.Bytes = append(sample.Bytes, chunk.Bytes[i*s.Columns:][:s.Columns]...)
		} else {
			sample.Floats = append(sample.Floats, chunk.Floats[i*s.Columns:][:s.Columns]...)
		}
		sample.Groups = append(sample.Groups, groupOf(chunk, i))
	}
	return sample
}

func (s *mapSession) floatsOf(chunk backend.Chunk) []float32 {
	if s.ByteOffsets == nil {
		return chunk.Floats
	}
	floats := make([]float32, chunk.Rows*s.Columns)
	for i := range chunk.Rows {
		s.readRow(floats[i*s.Columns:], chunk, i)
	}
	return floats
}
