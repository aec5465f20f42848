package cpu

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/simd"
)

// termSearch finds the winners of the rows that have gaps.
// The other rows keep those of the plain search, so a few gaps cost little.
type termSearch struct {
	plain   search
	session *mapSession
	panels  *simd.TermPanels
	// packed is the version of the prototypes in panels.
	packed int
}

// termBlock is a worker's scratch space for a termSearch.
type termBlock struct {
	rows simd.TermRows
	// indices holds those of the rows in their block.
	indices []int
}

// withGaps returns a search that heeds any gaps, given one that does not.
func (s *mapSession) withGaps(plain search) search {
	if s.Measure.Gaps == nil {
		return plain
	}
	if s.searches.terms == nil {
		s.searches.terms = &termSearch{session: s, panels: s.kernels.NewTermPanels(s.Units, s.Columns, s.Measure)}
	}
	t := s.searches.terms
	t.plain = plain
	if t.packed != s.version {
		t.panels.Pack(s.prototypes)
		t.packed = s.version
	}
	return t
}

func (t *termSearch) blockRows() int { return t.plain.blockRows() }

func (t *termSearch) scoredRows() int { return rowsThatFit(2*t.session.Columns + t.panels.Stride) }

func (t *termSearch) find(b *block) {
	t.plain.find(b)
	for i := range b.winners {
		b.ruler.From(b.row(i))
		if !b.ruler.HasGaps() {
			continue
		}
		b.terms.rows.Add(b.ruler)
		b.terms.indices = append(b.terms.indices, i)
		if len(b.terms.indices) == t.scoredRows() {
			t.decide(b)
		}
	}
	t.decide(b)
}

// decide gives the rows that wait their results.
func (t *termSearch) decide(b *block) {
	b.scores = t.panels.Score(b.scores, &b.terms.rows)
	for at, i := range b.terms.indices {
		scores := b.scores[at*t.panels.Stride:]
		if b.scope != backend.AllUnits {
			b.restrict(scores, b.group(i))
		}
		b.winners[i] = t.nearest(b, i, scores)
		if b.pass.runnersUp {
			scores[b.winners[i]] = excluded
			b.runnersUp[i] = t.nearest(b, i, scores)
		}
	}
	b.terms.rows.Clear()
	b.terms.indices = b.terms.indices[:0]
}

func (t *termSearch) nearest(b *block, i int, scores []float32) int32 {
	lowest := t.panels.Lowest(scores)
	if lowest == excluded {
		return -1
	}
	b.candidates = t.panels.Below(b.candidates, scores, t.panels.Threshold(lowest))
	return b.nearestCandidate(b.row(i))
}
