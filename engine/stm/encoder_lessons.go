package stm

import (
	"math"
	"slices"
)

const (
	// leastAnchoredShare of each batch has anchors, if any row has, so that a few labels are not drowned.
	leastAnchoredShare = 0.25
	// A row without an anchor is taken for a member of its winner's class if the map is this sure of it.
	leastCertainty = 0.8
	// Rows without anchors gain their full weight over this share of the steps.
	trustingShare = 0.4
	// conscience is the squared distance that is added to a unit's for each factor of e in its wins.
	conscience = 4.0
	// A unit's wins are counted over about so many rows for each unit.
	rememberedWins = 20.0
)

// lessons says where on the map each row of a batch should go, while a network trains.
//
// A row with an anchor goes to the nearest unit round that anchor. Any other row goes
// where it lands without its jitter, which teaches the encoder to ignore the jitter.
type lessons struct {
	*fitting
	// anchored and free list the rows with and without an anchor. A batch begins with anchoredInBatch of the first.
	anchored, free  []int
	anchoredInBatch int
	// regions holds each class's units. It is nil unless classes have anchors.
	regions [][]int
	// wins counts the rows that each unit has won lately. Its handicap, which grows with those, is added to its squared distances.
	wins, handicaps []float32
	// everywhere lists all the units.
	everywhere []int
	batch      []lesson
	// h is scratch space, with a value for each unit.
	h []float64
}

// lesson is one row's target and weight in a step. A row with an anchor has the Winner -1, and weigh finds it.
type lesson struct {
	Match
	weight float64
}

func (f *fitting) newLessons() *lessons {
	l := &lessons{fitting: f, h: make([]float64, f.Units)}
	l.wins = slices.Repeat([]float32{1}, f.Units)
	l.handicaps = make([]float32, f.Units)
	l.everywhere = countTo(f.Units)
	if f.unitClasses != nil {
		l.regions = make([][]int, len(f.rows.Data.Classes()))
		for unit, class := range f.unitClasses {
			l.regions[class] = append(l.regions[class], unit)
		}
	}
	for i := range f.rows.Len() {
		if f.rowAnchors != nil && f.rowAnchors.known(i) || f.unitClasses != nil && f.rows.Data.Class(i) >= 0 {
			l.anchored = append(l.anchored, i)
		} else {
			l.free = append(l.free, i)
		}
	}
	if l.anchored != nil {
		share := max(leastAnchoredShare, float64(len(l.anchored))/float64(f.rows.Len()))
		l.anchoredInBatch = int(math.Ceil(share * float64(f.BatchSize)))
	}
	return l
}

// plan makes a lesson for each row of a batch. squared has the distances from its free rows'
// codes, without jitter, to the units. done is the share of the map's steps that are over.
func (l *lessons) plan(batch []int, squared []float32, sigma, done float64) {
	l.batch = l.batch[:0]
	l.updateHandicaps()
	for _, i := range batch[:l.anchoredInBatch] {
		match := Match{index: i, Class: l.rows.Data.Class(i), Winner: -1, Sigma: sigma}
		l.batch = append(l.batch, lesson{match, float64(len(batch)) / float64(l.anchoredInBatch)})
	}
	free := batch[l.anchoredInBatch:]
	weight := min(1, done/trustingShare) * float64(len(batch)) / float64(max(1, len(free)))
	if l.anchored != nil {
		// Together the free rows count for no more than the anchored ones, and for less if they are fewer.
		weight *= min(1, float64(len(free))/float64(l.anchoredInBatch))
	}
	for at, i := range free {
		own := squared[at*l.Units:][:l.Units]
		guess := lesson{Match{index: i, Class: -1, Sigma: sigma}, weight}
		units := l.everywhere
		if l.unitClasses != nil {
			// Index gives -1 if the distances are NaN. Any unit will then do, since the loss ends the training.
			guess.Class = int(l.unitClasses[max(0, slices.Index(own, slices.Min(own)))])
			units = l.regions[guess.Class]
			if l.certainty(own, guess.Class) < leastCertainty {
				guess.weight = 0
			}
		}
		guess.Winner = l.winner(own, units)
		l.batch = append(l.batch, guess)
	}
}

// updateHandicaps holds back the units that win often, as DeSieno's conscience does (1988). Otherwise
// the encoder would send a whole class to a few units.
func (l *lessons) updateHandicaps() {
	kept := float32(math.Exp(-float64(l.BatchSize) / (rememberedWins * float64(l.Units))))
	for unit := range l.wins {
		// Counting down to 1, not 0, keeps the logarithm finite.
		l.wins[unit] = 1 + kept*(l.wins[unit]-1)
		l.handicaps[unit] = float32(conscience * math.Log(float64(l.wins[unit])))
	}
}

// winner is the nearest of some units, with their handicaps.
func (l *lessons) winner(squared []float32, units []int) int {
	best := units[0]
	for _, unit := range units {
		if squared[unit]+l.handicaps[unit] < squared[best]+l.handicaps[best] {
			best = unit
		}
	}
	return best
}

// certainty is the share of a softmax over the units that falls in a class's region.
func (l *lessons) certainty(squared []float32, class int) (share float64) {
	for unit, d := range squared {
		l.h[unit] = -float64(d) / 2
	}
	l.rows.Kernels.Softmax(l.h)
	for _, unit := range l.regions[class] {
		share += l.h[unit]
	}
	return share
}

// weigh is the Weigh of a [neural.Task]. It writes the map's operator, scaled so that each row sums to its lesson's weight.
func (l *lessons) weigh(h, squared []float32) {
	for at, row := range l.batch {
		if row.weight == 0 {
			continue
		}
		if row.Winner < 0 {
			row.Winner = l.winner(squared[at*l.Units:][:l.Units], l.home(row.Match))
		}
		l.wins[row.Winner]++
		clear(l.h)
		l.operator.weigh(row.Match, l.h)
		total := 0.0
		for _, weight := range l.h {
			total += weight
		}
		for unit, weight := range l.h {
			// The smallest weights would be subnormal numbers, which are slow.
			if weight > leastShare*total {
				h[at*l.Units+unit] = float32(row.weight * weight / total)
			}
		}
	}
}

// home returns the units where a row with an anchor may win: its class's region or, if it has none, where ψ is
// at least half of its largest. With a winner elsewhere, φ·ψ would be near 0, and nothing would draw the row to its anchor.
func (l *lessons) home(m Match) []int {
	if l.regions != nil && l.regions[m.Class] != nil {
		return l.regions[m.Class]
	}
	for unit := range l.h {
		m.Winner = unit
		l.h[unit] = l.operator.pull(m, unit)
	}
	least := slices.Max(l.h) / 2
	return slices.DeleteFunc(countTo(l.Units), func(unit int) bool { return l.h[unit] < least })
}
