package cpu

import (
	"github.com/topolearn/topolearn/internal/simd"
)

// manhattanSearch scores every unit by Manhattan distance. It takes a gap for a 0.
type manhattanSearch struct {
	session *mapSession
	panels  *simd.MaximaPanels
	// packed is the version of the prototypes in panels.
	packed int
}

// manhattanSearch returns the session's, ready for its prototypes.
func (s *mapSession) manhattanSearch() *manhattanSearch {
	if s.searches.manhattan == nil {
		s.searches.manhattan = &manhattanSearch{session: s, panels: s.kernels.NewMaximaPanels(s.Units, s.Columns)}
	}
	m := s.searches.manhattan
	if m.packed != s.version {
		m.panels.Pack(s.prototypes)
		m.packed = s.version
	}
	return m
}

func (m *manhattanSearch) blockRows() int { return rowsThatFit(m.session.Columns + m.panels.Stride) }

func (m *manhattanSearch) find(b *block) {
	s := m.session
	stride := m.panels.Stride
	rows := b.scoreTiles(stride, m.panels.Score)
	for i, norm := range b.norms {
		if !m.panels.Holds(norm) {
			s.tieAllUnits(b.scores[i*stride:][:stride])
		}
	}
	b.decide(stride, func(units []int32) {
		for i, norm := range b.norms {
			units[i] = m.nearest(b, rows[i*s.Columns:][:s.Columns], b.scores[i*stride:], norm)
		}
	})
}

func (m *manhattanSearch) nearest(b *block, row, scores []float32, norm float32) int32 {
	lowest := m.panels.Lowest(scores)
	if lowest == excluded {
		return -1
	}
	b.candidates = m.panels.Below(b.candidates, scores, lowest)
	if m.panels.Holds(norm) {
		b.candidates = m.panels.Below(b.candidates, scores, m.panels.Threshold(lowest, b.candidates[0], norm))
	}
	return b.nearestCandidate(row)
}
