package quantile

import (
	"math"

	"github.com/topolearn/topolearn/internal/exact"
)

const (
	// plenty of values put sixteen past the 99.9th percentile, and sort in a millisecond.
	plenty = 16384
	// The tail starts at the tailRank-th largest value, since those above it are too
	// erratic to go by. Its length is judged from up to tailGaps gaps below that.
	tailRank, tailGaps = 3, 15
)

// ChanceCopies is how many of a repeated row's copies are left out together with
// the rest, as a new row would be. Without this, a table that holds each row twice
// would make every new row look far.
const ChanceCopies = 2

// SampleRoom is nearly always enough for the rows that a Sampler passes, of so many.
func SampleRoom(rows int) int { return min(rows, plenty+plenty/16) }

// Sampler returns a test that passes the numbers of enough of so many rows for a
// table, whichever thread or rank has them.
func Sampler(seed uint64, rows int) func(number int) bool {
	random := exact.NewRandom(seed, "quantiles")
	if rows <= plenty {
		return func(int) bool { return true }
	}
	// This is random.Uniform(number) < plenty/rows in whole numbers, which spares every row a conversion.
	limit := uint64(math.Ceil(plenty/float64(rows)*0x1p53)) << 11
	return func(number int) bool { return random.Hash(number) < limit }
}

// ForFresh sorts some distances, of which there is at least one, and returns the
// table for a further one from the same source: that passes the 99th percentile
// about once in a hundred, however few the distances are.
func ForFresh(distances []float64) Table {
	sortDistances(distances)
	count := len(distances)
	fromTop := func(rank int) float64 { return distances[count-rank] }
	start := min(tailRank, (count+3)/4)
	length := tailLength(fromTop, start, min(tailGaps, max(3, count/4), count-start))

	table := make(Table, Points)
	for k := range table {
		// A fresh value passes the r-th largest of n with the chance r/(n+1).
		chance := max(0.5, float64(Points-1-k)) / (Points - 1)
		rank := min(chance*float64(count+1), float64(count))
		if rank < float64(start) {
			table[k] = fromTop(start) + float64(length*exact.Log(float64(start)/rank))
			continue
		}
		above, below := fromTop(int(rank)), fromTop(int(math.Ceil(rank)))
		table[k] = max(below, above-float64((above-below)*(rank-math.Floor(rank))))
	}
	return table
}

// tailLength is the scale of an exponential tail, in which the gap below the r-th
// largest value is on average that scale over r.
func tailLength(fromTop func(rank int) float64, start, gaps int) float64 {
	if gaps == 0 {
		return fromTop(start)
	}
	total := 0.0
	for rank := start; rank < start+gaps; rank++ {
		total += float64(float64(rank) * (fromTop(rank) - fromTop(rank+1)))
	}
	return total / float64(gaps)
}
