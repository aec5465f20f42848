package stm

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// A row that makes up more than weightyShare of its winner may have another winner when left out.
	weightyShare = 0.2
	// A prototype vanishes when a row that makes up more than wholeShare of it is left out.
	wholeShare = 0.99
)

// leftOutDistances returns how far each row would lie from the map if it had not
// trained it, which is how far new rows lie. The rows' own distances are too
// small for that, since each has drawn prototypes towards itself.
//
// Without a row that makes up the share s of it, a prototype is 1/(1-s) times as far from that row.
func (f *fitting) leftOutDistances(ctx context.Context, k *makeup, sample []rows.Sampled) ([]float64, error) {
	squared := make([]float64, len(sample))
	leaving := rowsLeaving(sample, weights.ChanceCopies(f.weighted && !f.rows.Weighted))
	var weighty []int
	for at, row := range sample {
		share := float64(leaving[at] * k.share(row, int(row.Winner)))
		squared[at] = squaredWithout(row.Squared, share)
		if share > weightyShare {
			weighty = append(weighty, at)
		}
	}
	var err error
	if f.present != nil {
		err = f.leaveOutByColumn(ctx, k, sample, leaving, squared)
	} else {
		err = f.leaveOutWeighty(ctx, k, sample, weighty, leaving, squared)
	}
	for at := range squared {
		squared[at] = f.rows.Distance(squared[at])
	}
	return squared, err
}

// leaveOutWeighty corrects the squared distances at some places in the sample, whose rows may have other winners when left out.
func (f *fitting) leaveOutWeighty(ctx context.Context, k *makeup, sample []rows.Sampled, weighty []int, leaving, squared []float64) error {
	values, err := f.fetchSampled(ctx, sample, weighty)
	if err != nil || len(weighty) == 0 {
		return err
	}
	outward := f.rows.Kernels.NewOutward(f.Best.prototypes, f.rows.Width())
	walkers := make([]*simd.Walker, f.rows.Threads)
	progress := func(done int) { f.reportStep("finding percentiles", done, len(weighty)) }
	return parallel.BlocksWithProgress(ctx, len(walkers), len(weighty), simd.TileRows, progress, func(worker, first, end int) {
		if walkers[worker] == nil {
			walkers[worker] = outward.NewWalker()
		}
		ruler := values.NewRuler()
		walkers[worker].Walk(end-first, func(i int) []float32 { return values.Row(nil, first+i) }, func(i int, nearestFirst iter.Seq2[int, float64]) {
			at := weighty[first+i]
			ruler.From(values.Row(nil, first+i))
			if !ruler.IsPlain() {
				nearestFirst = ruler.Outward(f.Best.prototypes)
			}
			squared[at] = nearestWithout(sample[at], nearestFirst, func(unit int, squared float64) float64 {
				return squaredWithout(squared, float64(leaving[at]*k.share(sample[at], unit)))
			})
		})
	})
}

// fetchSampled returns the rows at some places in a sample.
func (f *fitting) fetchSampled(ctx context.Context, sample []rows.Sampled, places []int) (*rows.Table, error) {
	numbers := make([]int, len(places))
	for i, at := range places {
		numbers[i] = sample[at].Number
	}
	return f.rows.Fetch(ctx, numbers)
}

// rowsLeaving returns how many rows go when each is left out: itself alone, or its
// copies too. Rows of one class at one distance from one winner are taken for copies.
func rowsLeaving(sample []rows.Sampled, chanceCopies int) []float64 {
	// Each row is counted under the first of its copies.
	firstOf := firstCopies(sample)
	copies := make([]int32, len(sample))
	before := make([]int32, len(sample))
	for at, first := range firstOf {
		before[at] = copies[first]
		copies[first]++
	}
	leaving := slices.Repeat([]float64{1}, len(sample))
	for at, first := range firstOf {
		if int(before[at]) < chanceCopies {
			leaving[at] = float64(copies[first])
		}
	}
	return leaving
}

// firstCopies finds each row's by open addressing. A map took a fifth of a short fit.
func firstCopies(sample []rows.Sampled) []int32 {
	// A slot holds one more than a row's place in the sample, or 0.
	slots := make([]int32, 2<<bits.Len(uint(len(sample))))
	firstOf := make([]int32, len(sample))
	for at, row := range sample {
		hash := exact.Random(math.Float64bits(row.Squared)).Fork(int(row.Winner)).Hash(int(row.Class))
		for ; ; hash++ {
			slot := &slots[hash&uint64(len(slots)-1)]
			if *slot == 0 {
				*slot = int32(at) + 1
			}
			if first := &sample[*slot-1]; first.Squared == row.Squared && first.Winner == row.Winner && first.Class == row.Class {
				firstOf[at] = *slot - 1
				break
			}
		}
	}
	return firstOf
}

func squaredWithout(squared, share float64) float64 {
	if share > wholeShare {
		return math.Inf(1)
	}
	return squared / ((1 - share) * (1 - share))
}

// nearestWithout returns a squared distance, given the units in order of theirs, and what each becomes without the row.
func nearestWithout(row rows.Sampled, nearestFirst iter.Seq2[int, float64], without func(unit int, squared float64) float64) float64 {
	least := math.Inf(1)
	for unit, squared := range nearestFirst {
		least = min(least, without(unit, squared))
		// Leaving a row out brings no unit closer.
		if squared >= least {
			break
		}
	}
	if math.IsInf(least, 1) {
		// The map is this row alone.
		return row.Squared
	}
	return least
}
