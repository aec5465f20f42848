package simd

import (
	"math"
	"slices"
)

const (
	// LineupRows are ranked at a time, one in each lane of one or two vectors.
	LineupRows = 16
	// HeatUnits are scored at a time: their sums fill the registers.
	HeatUnits = 5
	// Under these limits no sum overflows unless the row is too long to get a margin anyway.
	largestLinedUp, scoreCeiling = 0x1p100, 0x1p120
	largestRounding              = 1.0 / 64
	// marginFloor covers products that underflow.
	marginFloor = 0x1p-55
	// marginShrink keeps a subtraction from rounding a margin up.
	marginShrink = 1 - 0x1p-22
)

// Lineup holds prototypes so that Rank finds each row's two nearest without
// storing a score. With rows across the lanes, few units waste none.
//
// A score is |x|² + |w|² - 2·x·w in float32, whose rounding is within
// 3g·(|x|² + |w|²). That much is taken off beforehand, so a score is a lower bound
// on the squared distance, and the winner's is at most twice that much too low.
//
// For a few very wide units it keeps a plain copy instead: see ranksByRow.
type Lineup struct {
	kernels *Kernels
	// paired is columns, rounded up to an even number.
	units, columns, paired int
	// prototypes takes the place of heats if the Lineup ranks by row.
	prototypes []float32
	// heats holds, for each HeatUnits units, their biases, their values times -2
	// column by column, and the bits of their numbers.
	heats []float32
	// rounding is g.
	rounding float64
	limits   [6]float32
	// pace is how many of the next rows to ask for at each pair of columns, in 65536ths.
	pace int
}

// The limits of a Lineup.
const (
	limitShrink = iota
	limitSlack
	limitLargestNorm
	limitCeiling
	limitFloor
	// The winner's squared norm is at most this many times the sum of its score and the row's.
	limitReach
)

// NewLineup returns room for a number of prototypes.
func (k *Kernels) NewLineup(units, columns int) *Lineup {
	l := &Lineup{kernels: k, units: units, columns: columns, paired: columns + columns%2, rounding: float64(columns+16) * 0x1.1p-24}
	if ranksByRow(units, columns) {
		l.prototypes = make([]float32, units*columns)
		return l
	}
	heats := (units + HeatUnits - 1) / HeatUnits
	l.heats = make([]float32, heats*HeatUnits*(l.paired+2))
	l.limits = [...]float32{
		limitShrink: float32(1 - 3*l.rounding), limitSlack: float32(7 * l.rounding),
		limitCeiling: scoreCeiling, limitFloor: marginFloor, limitReach: 3,
	}
	l.pace = LineupRows << 16 / (heats * l.paired / 2)
	return l
}

// Pack lays out the prototypes, units x columns. It returns false if its bound
// on rounding cannot hold for them, and the Lineup then cannot be used.
func (l *Lineup) Pack(prototypes []float32) bool {
	if l.prototypes != nil {
		copy(l.prototypes, prototypes)
		return l.rounding <= largestRounding
	}
	origin := make([]float32, l.columns)
	largest := 0.0
	unit := 0
	for heat := range slices.Chunk(l.heats, HeatUnits*(l.paired+2)) {
		for lane := range HeatUnits {
			heat[lane] = float32(math.Inf(1))
			if unit*l.columns == len(prototypes) {
				continue
			}
			prototype := prototypes[unit*l.columns:][:l.columns]
			norm := l.kernels.Distance(prototype, origin)
			largest = max(largest, norm)
			heat[lane] = float32(norm * (1 - 3*l.rounding))
			for j, value := range prototype {
				heat[(j+1)*HeatUnits+lane] = -2 * value
			}
			heat[len(heat)-HeatUnits+lane] = math.Float32frombits(uint32(unit))
			unit++
		}
	}
	l.limits[limitLargestNorm] = float32(largest)
	return largest <= largestLinedUp && l.rounding <= largestRounding
}

// Ranker is one goroutine's scratch space for a Lineup.
type Ranker struct {
	lineup      *Lineup
	tile, norms []float32
	starts      []int32
	winners     []int32
	margins     []float32
}

// NewRanker returns a Ranker.
func (l *Lineup) NewRanker() *Ranker {
	if l.prototypes != nil {
		return &Ranker{lineup: l}
	}
	return &Ranker{lineup: l, tile: make([]float32, (l.columns+3)&^3*LineupRows), norms: make([]float32, LineupRows)}
}

// Rank returns a winner and a margin for each of the listed rows, until its next
// call. Every other unit is farther than the winner by at least the margin, so
// the winner is sure only if that is above 0.
func (r *Ranker) Rank(rows []float32, listed []int32) (winners []int32, margins []float32) {
	l := r.lineup
	padded := (len(listed) + LineupRows - 1) &^ (LineupRows - 1)
	r.winners, r.margins = slices.Grow(r.winners[:0], padded)[:padded], slices.Grow(r.margins[:0], padded)[:padded]
	if l.prototypes != nil {
		r.rankByRow(rows, listed)
	} else {
		r.rankByTile(rows, listed)
	}
	return r.winners[:len(listed)], r.margins[:len(listed)]
}

func (r *Ranker) rankByTile(rows []float32, listed []int32) {
	l, padded := r.lineup, len(r.winners)
	// The last row fills its tile, and one more that is only prefetched.
	starts := slices.Grow(r.starts[:0], padded+LineupRows)[:padded+LineupRows]
	r.starts = starts
	last, columns := int32(0), int32(l.columns)
	for at, row := range listed {
		last = row * columns
		starts[at] = last
	}
	for at := len(listed); at < len(starts); at++ {
		starts[at] = last
	}
	const half = LineupRows / 2
	for at := 0; at < padded; at += LineupRows {
		l.kernels.interleave(r.tile, r.norms, rows, starts[at:], l.columns)
		l.kernels.interleave(r.tile[half:], r.norms[half:], rows, starts[at+half:], l.columns)
		l.kernels.rank(r.winners[at:], r.margins[at:], r.tile[:l.paired*LineupRows], r.norms, l.heats, &l.limits, rows, starts[at+LineupRows:], l.pace)
	}
}

// Spend takes from each row's margin the loss of its winner. It returns, ascending
// and in dst, the rows that have none left. dst has room for them all.
func (k *Kernels) Spend(dst []int32, margins []float32, winners []int32, losses []float32) []int32 {
	whole := len(margins) &^ (LineupRows - 1)
	k.spend(margins[:whole], winners[:whole], losses, marginShrink)
	spendPortable(margins[whole:], winners[whole:], losses, marginShrink)
	dst = dst[:len(margins)]
	count := 0
	if whole > 0 {
		count = k.below(dst, margins[:whole], 0)
	}
	for i := whole; i < len(margins); i++ {
		if margins[i] <= 0 {
			dst[count] = int32(i)
			count++
		}
	}
	return dst[:count]
}

func spendPortable(margins []float32, winners []int32, losses []float32, shrink float32) {
	for i, margin := range margins {
		margins[i] = float32(margin*shrink) - losses[winners[i]]
	}
}

// interleavePortable writes half a tile's rows as its columns, with their squared norms.
func interleavePortable(tile, norms, rows []float32, starts []int32, columns int) {
	for lane, start := range starts[:LineupRows/2] {
		row := rows[start:][:columns]
		norms[lane] = normPortable(row)
		for j, value := range row {
			tile[j*LineupRows+lane] = value
		}
	}
}

func rankPortable(winners []int32, margins, tile, norms, heats []float32, limits *[6]float32, _ []float32, _ []int32, _ int) {
	columns := len(tile) / LineupRows
	for row, norm := range norms[:LineupRows] {
		least, second := limits[limitCeiling], limits[limitCeiling]
		winners[row] = 0
		for heat := range slices.Chunk(heats, HeatUnits*(columns+2)) {
			for lane, bias := range heat[:HeatUnits] {
				score := bias + norm*limits[limitShrink]
				for j := range columns {
					score += tile[j*LineupRows+row] * heat[(j+1)*HeatUnits+lane]
				}
				if score < least {
					least, score = score, least
					winners[row] = int32(math.Float32bits(heat[len(heat)-HeatUnits+lane]))
				}
				second = min(second, score)
			}
		}
		least = max(least, 0)
		lengths := norm + min(limits[limitLargestNorm], limits[limitReach]*(norm+least))
		margins[row] = root(max(second, 0)) - root(least+limits[limitSlack]*lengths) - limits[limitFloor]
		if !(margins[row] > 0) {
			margins[row] = 0
		}
	}
}

func root(squared float32) float32 { return float32(math.Sqrt(float64(squared))) }
