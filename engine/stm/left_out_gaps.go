package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// A row that makes up less than slightShare of a prototype is taken to do so in each column.
const slightShare = 1e-3

// gappedMakeup is a makeup by column. Only the rows that have a column make it up,
// so where others have gaps a row's share of a column is more than its share of the unit.
type gappedMakeup struct {
	*fitting
	makeup  *makeup
	sample  []rows.Sampled
	leaving []float64
	// seen sums the sampled rows' shares of each unit. For each unit and column,
	// present sums those of the rows that have the column.
	seen, present []float64
}

// leaveOutByColumn corrects the squared distances of leftOutDistances for the rows' gaps.
func (f *fitting) leaveOutByColumn(ctx context.Context, k *makeup, sample []rows.Sampled, leaving, squared []float64) error {
	var places []int
	for at, row := range sample {
		if k.share(row, int(row.Winner)) >= slightShare {
			places = append(places, at)
		}
	}
	if places == nil {
		return nil
	}
	g := &gappedMakeup{
		fitting: f, makeup: k, sample: sample, leaving: leaving,
		seen: make([]float64, f.Units), present: make([]float64, f.Units*f.rows.Width()),
	}
	err := f.eachSampledBatch(ctx, sample, places, func(batch []int, values *rows.Table) error {
		for i, at := range batch {
			g.add(sample[at], values.Row(nil, i))
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	return f.eachSampledBatch(ctx, sample, places, func(batch []int, values *rows.Table) error {
		return parallel.Blocks(ctx, f.rows.Threads, len(batch), simd.TileRows, func(_, first, end int) {
			ruler, scratch := values.NewRuler(), make([]float32, values.Width())
			for i := first; i < end; i++ {
				squared[batch[i]] = g.nearestWithout(batch[i], values.Row(nil, i), ruler, scratch)
			}
		})
	})
}

// eachSampledBatch fetches the rows at some places in a sample, a few at a time.
func (f *fitting) eachSampledBatch(ctx context.Context, sample []rows.Sampled, places []int, use func(batch []int, values *rows.Table) error) error {
	const batchRows = 1024
	for batch := range slices.Chunk(places, f.rows.SampleSize(batchRows)) {
		values, err := f.fetchSampled(ctx, sample, batch)
		if err != nil {
			return err
		}
		if err := use(batch, values); err != nil {
			return err
		}
	}
	return nil
}

func (g *gappedMakeup) add(row rows.Sampled, values []float32) {
	for unit := range g.unitsPulled(int(row.Winner), g.makeup.sigma) {
		share := g.makeup.share(row, unit)
		if share < slightShare {
			continue
		}
		g.seen[unit] += share
		for j, value := range values {
			if !backend.IsGap(value) {
				g.present[unit*len(values)+j] += share
			}
		}
	}
}

// nearestWithout returns the squared distance from a sampled row to the map without it.
func (g *gappedMakeup) nearestWithout(at int, values []float32, ruler *simd.Ruler, scratch []float32) float64 {
	row := g.sample[at]
	ruler.From(values)
	without := func(unit int, squared float64) float64 {
		share := g.makeup.share(row, unit)
		leavingShare := float64(g.leaving[at] * share)
		if share < slightShare || leavingShare > wholeShare {
			return squaredWithout(squared, leavingShare)
		}
		g.prototypeWithout(scratch, values, unit, leavingShare)
		return max(squared, ruler.To(scratch))
	}
	if own := without(int(row.Winner), row.Squared); own <= squaredWithout(row.Squared, weightyShare) {
		return own
	}
	return nearestWithout(row, ruler.Outward(g.Best.prototypes), without)
}

// prototypeWithout writes a unit's prototype as it would be without a row that makes up some share of the unit.
func (g *gappedMakeup) prototypeWithout(dst, row []float32, unit int, share float64) {
	prototype, present := g.Best.prototypes[unit*len(row):], g.present[unit*len(row):]
	for j, value := range row {
		// A column that no other row has is put at the centre.
		dst[j] = 0
		if ofColumn := share * g.seen[unit] / present[j]; ofColumn <= wholeShare {
			dst[j] = float32(float64(value) + (float64(prototype[j])-float64(value))/(1-ofColumn))
		}
	}
}
