package cpu

import (
	"github.com/topolearn/topolearn/internal/simd"
)

// productSearch scores every unit with a float32 matrix product. It suits any
// data, and its error bound seldom leaves more than one candidate.
type productSearch struct {
	session *mapSession
	panels  *simd.Panels
	// packed is the version of the prototypes in panels.
	packed int
}

// productSearch returns the session's, ready for its prototypes. Workers may call it.
func (s *mapSession) productSearch() *productSearch {
	s.searches.productLock.Lock()
	defer s.searches.productLock.Unlock()
	if s.searches.product == nil {
		s.searches.product = &productSearch{session: s, panels: s.kernels.NewPanels(s.Units, s.Columns)}
	}
	p := s.searches.product
	if p.packed != s.version {
		p.panels.Pack(s.prototypes)
		p.packed = s.version
	}
	return p
}

func (p *productSearch) blockRows() int { return rowsThatFit(p.session.Columns + p.panels.Stride) }

func (p *productSearch) find(b *block) {
	s := p.session
	stride := p.panels.Stride
	rows := b.scoreTiles(stride, p.panels.Score)
	for i, norm := range b.norms {
		if !p.bounds(norm) {
			s.tieAllUnits(b.scores[i*stride:][:stride])
		}
	}
	b.decide(stride, func(units []int32) {
		for i, norm := range b.norms {
			units[i] = p.nearest(b, rows[i*s.Columns:][:s.Columns], b.scores[i*stride:], norm)
		}
	})
}

// bounds reports whether the error bound holds for a row of that squared length.
func (p *productSearch) bounds(norm float32) bool {
	return p.panels.Bound.Holds(float64(norm), p.panels.LargestNorm)
}

func (p *productSearch) nearest(b *block, row, scores []float32, norm float32) int32 {
	threshold := p.panels.Lowest(scores)
	if threshold == excluded {
		return -1
	}
	if p.bounds(norm) {
		threshold = p.panels.Bound.Threshold(threshold, float64(norm), p.panels.LargestNorm)
	}
	b.candidates = p.panels.Below(b.candidates, scores, threshold)
	if len(b.candidates) == 1 {
		return b.candidates[0]
	}
	b.contest.Begin(row)
	for _, unit := range b.candidates {
		b.contest.Enter(int(unit))
	}
	return int32(b.contest.Winner)
}

// onlyUnit is the search of a map that has one unit.
type onlyUnit struct{}

func (onlyUnit) blockRows() int { return 256 }

func (onlyUnit) find(b *block) {
	for i := range b.winners {
		b.winners[i], b.runnersUp[i] = 0, -1
	}
}
