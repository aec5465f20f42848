package cpu

import (
	"context"
	"sync"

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
	byLineup
	byWholeGroups
	byProjectedGroups
)

// sketch returns the kind of sketch search that a kind of group search builds on, and any other kind as it is.
func (k searchKind) sketch() searchKind {
	switch k {
	case byWholeGroups:
		return byWholeSketch
	case byProjectedGroups:
		return byProjectedSketch
	}
	return k
}

// searches holds those that a session has needed so far.
type searches struct {
	forced  searchKind
	product *productSearch
	// productLock lets the product search wait until some worker has a near tie for it.
	productLock sync.Mutex
	terms       *termSearch
	manhattan   *manhattanSearch
	lineup      *lineupSearch
	triedBoxes  bool
	boxes       *boxSearch
	// whole is nil after sampling if the rows cannot be sketched.
	sampled          bool
	whole, projected *sketchSearch
	// probe is a few rows on which a sketch's cost is tried.
	probe backend.Chunk
	// trainsPlainly says that the last Accumulate was a plain pass, and kept its winners.
	trainsPlainly bool
	// favourite, which may be nil, won the last trial among sketches. It does the plain
	// passes of training until the prototypes reach the version nextTrial.
	favourite *sketchSearch
	nextTrial int
	// cached is the bytes that have been spent of the spec's CacheMemory.
	cached int64
}

const (
	sampleRows = 2048
	probeRows  = 64
	// Under leastSketchedRows, a sketch saves less than packing and probing cost.
	leastSketchedRows = 8 * probeRows
	// Under leastBoxedRows, a pass is too short to pay for boxes.
	leastBoxedRows                       = 8192
	leastGroupedWidth, leastGroupedUnits = 64, 40
)

// searchFor returns the search that does a pass of so many rows.
func (s *mapSession) searchFor(ctx context.Context, p pass, rows int) (search, error) {
	if p.plain() && p.batch == nil && s.known.version == s.version {
		return &s.known, nil
	}
	chosen, err := s.choose(ctx, p, rows)
	if err != nil {
		return nil, err
	}
	return s.withGaps(chosen), nil
}

// choose prepares the search that should be the quickest for a pass of so many rows.
func (s *mapSession) choose(ctx context.Context, p pass, rows int) (search, error) {
	if s.Units == 1 {
		return onlyUnit{}, nil
	}
	if s.Measure.Manhattan {
		return s.manhattanSearch(), nil
	}
	plainCost := s.productCost()
	linesUp := s.searches.forced == byLineup && p.plain()
	if cost := s.lineupCost(p); s.searches.forced == cheapestSearch && s.kernels.Carries && p.plain() && cost < plainCost {
		linesUp = true
		plainCost = cost
	}
	if boxed, err := s.chooseBoxes(ctx, p, plainCost); boxed != nil || err != nil {
		return boxed, err
	}
	sketched, err := s.chooseSketch(ctx, p, rows, plainCost)
	switch {
	case err != nil:
		return nil, err
	case sketched != nil:
		return s.withKept(ctx, sketched, p)
	case linesUp && s.lineupSearch().pack():
		return s.searches.lineup, s.searches.lineup.prepare(ctx, p)
	}
	return s.productSearch(), nil
}

func (s *mapSession) lineupSearch() *lineupSearch {
	if s.searches.lineup == nil {
		s.searches.lineup = newLineupSearch(s)
	}
	return s.searches.lineup
}

// canCache reports whether CacheMemory has room for so many more bytes a row.
func (s *mapSession) canCache(rowBytes int) bool {
	return s.CacheMemory == 0 || s.searches.cached+int64(rowBytes)*int64(s.Rows) <= s.CacheMemory
}

// cache is canCache, and takes the room.
func (s *mapSession) cache(rowBytes int) bool {
	if !s.canCache(rowBytes) {
		return false
	}
	s.searches.cached += int64(rowBytes) * int64(s.Rows)
	return true
}

// withKept has a sketch search keep what it can for later passes, and returns the form of it that suits this one.
func (s *mapSession) withKept(ctx context.Context, k *sketchSearch, p pass) (search, error) {
	if p.keeps && k.kept.norms == nil && s.cache(sketchBytes(k.width)) {
		k.keep()
	}
	canCarry := p.batch == nil && p.plain() && k.kept.norms != nil
	if canCarry && k.grouped == nil && s.suitsGroups(k) && s.cache(groupBytes(s.Units)) {
		k.grouped = newGroupSearch(k)
	}
	if canCarry && k.grouped != nil {
		return k.grouped, k.grouped.prepare(ctx)
	}
	k.pack()
	return k, nil
}

// suitsGroups needs scores that cost enough to be worth skipping, and bounds that take no more room than the rows.
func (s *mapSession) suitsGroups(k *sketchSearch) bool {
	if forced := s.searches.forced; forced != cheapestSearch {
		return forced == byWholeGroups || forced == byProjectedGroups
	}
	// On a grid, a winner's neighbours leave too little room for bounds to pay.
	return !s.Spreads && s.kernels.GroupsRepay(s.Units*k.width) && k.width >= leastGroupedWidth && s.Units >= leastGroupedUnits && groupBytes(s.Units) <= 4*s.Columns+256
}

// chooseBoxes returns nil if the box search cannot do the pass, or has proved slow.
func (s *mapSession) chooseBoxes(ctx context.Context, p pass, plainCost int) (_ *boxSearch, err error) {
	all := &s.searches
	worthTrying := all.forced == cheapestSearch && plainCost >= leastBoxCost && s.Rows >= leastBoxedRows
	if !all.triedBoxes && p.keeps && s.Columns <= boxes.MostColumns && (worthTrying || all.forced == byBoxes) {
		all.triedBoxes = true
		if all.boxes, err = newBoxSearch(ctx, s); err != nil {
			return nil, err
		}
	}
	if all.boxes == nil || p.batch != nil || !p.plain() {
		return nil, nil
	}
	if err := all.boxes.prepare(ctx); err != nil {
		return nil, err
	}
	if worthTrying && all.boxes.tree.MeanCandidates()*boxCandidateCost > float64(plainCost) {
		all.boxes = nil
	}
	return all.boxes, nil
}

// chooseSketch returns nil unless a sketch should cost less than another search does.
// As training goes on the prototypes change less, and so it holds fewer trials.
func (s *mapSession) chooseSketch(ctx context.Context, p pass, rows, otherCost int) (*sketchSearch, error) {
	const mostVersionsPerTrial = 8
	all := &s.searches
	if p.plain() && s.version < all.nextTrial {
		if all.favourite == nil {
			return nil, nil
		}
		return all.favourite, all.favourite.prepare(ctx)
	}
	best, err := s.trySketches(ctx, p, rows, otherCost)
	if p.plain() && p.keeps {
		all.favourite = best
		all.nextTrial = s.version + min(s.version-1, mostVersionsPerTrial)
	}
	return best, err
}

func (s *mapSession) trySketches(ctx context.Context, p pass, rows, least int) (best *sketchSearch, err error) {
	fewestRows := leastSketchedRows
	if s.sums != nil {
		// The next Accumulate would pack the prototypes anyway.
		fewestRows = probeRows
	}
	for _, kind := range []searchKind{byProjectedSketch, byWholeSketch} {
		cost := s.sketchCost(kind, p, rows)
		forced := s.searches.forced.sketch() == kind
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
		k.pack()
		k.find(probe)
		cost += probe.measured * s.distanceCost() / len(probe.winners)
		if cost < least || forced {
			best, least = k, cost
		}
	}
	return best, nil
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
