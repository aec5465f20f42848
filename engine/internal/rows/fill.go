package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const valuesPerTask = 1 << 16

// Prepare returns the rows of data that matches the pipeline's schema. skipped marks
// those that lack a value or that the metric cannot measure, which are held as zeros.
func (s *Space) Prepare(ctx context.Context, data *dataset.Dataset, device Device) (t *Table, skipped []bool, err error) {
	t = s.emptyTable(device, data)
	if t.offsets != nil {
		t.chunk.Rows = data.Len()
		t.chunk.Bytes = data.Bytes()
		return t, make([]bool, data.Len()), nil
	}
	if !s.Sparse {
		if err := data.Large().CheckExpansion("a map that was trained on dense rows", "give it fewer rows at a time"); err != nil {
			return nil, nil, err
		}
	}
	t.resize(data.Len())
	skipped, tooFar, err := s.fill(ctx, t, data, newExtremes(t.columns))
	if err == nil && tooFar >= 0 {
		err = data.Errorf(tooFar, problemTooFar)
	}
	return t, skipped, err
}

// emptyTable returns a table with no rows yet, which holds bytes if the data does and the space allows.
func (s *Space) emptyTable(device Device, data *dataset.Dataset) *Table {
	t := &Table{Device: device, columns: s.Width(), sparse: s.Sparse, measure: s.Measure(data.Large().MayLack())}
	if data.Bytes() != nil && s.keepsBytes() {
		t.offsets = Converted[float32](s.Centre)
	}
	return t
}

// fill writes a dataset's rows in a table of floats that has its length, and widens
// seen by them. tooFar is the first row that float32 cannot hold, or -1.
func (s *Space) fill(ctx context.Context, t *Table, data *dataset.Dataset, seen extremes) (skipped []bool, tooFar int, err error) {
	if s.Sparse {
		return s.fillSparse(ctx, t, data, seen)
	}
	taskRows := 1 + valuesPerTask/t.columns
	strips := make([]*strip, min(t.Threads, 1+t.Len()/taskRows))
	for worker := range strips {
		strips[worker] = s.newStrip(t.Kernels, t.Len())
	}
	skipped = make([]bool, t.Len())
	overflows := make([]bool, t.Len())
	err = parallel.Blocks(ctx, len(strips), t.Len(), taskRows, func(worker, first, end int) {
		strip := strips[worker]
		for ; first < end; first += strip.rows {
			last := min(end, first+strip.rows)
			strip.read(data, first, skipped[first:last])
			strip.place(t.chunk.Floats[first*t.columns:], overflows[first:last])
			if t.measure.Gaps != nil {
				strip.markGaps(t, data, first, skipped[first:last])
			}
		}
	})
	for _, strip := range strips {
		seen.widen(strip.extremes)
	}
	return skipped, slices.Index(overflows, true), err
}

// findExtremes widens seen by a table of floats that are their own points, and so needed no fill.
func (t *Table) findExtremes(ctx context.Context, seen extremes) error {
	size := max(1, simd.StripValues/t.columns) * t.columns
	taskValues := (1 + 8*valuesPerTask/size) * size
	workers := min(t.Threads, 1+len(t.chunk.Floats)/taskValues)
	largest, smallest := make([][]float32, workers), make([][]float32, workers)
	for worker := range workers {
		largest[worker], smallest[worker] = make([]float32, size), slices.Repeat([]float32{float32(math.Inf(1))}, size)
	}
	err := parallel.Blocks(ctx, workers, len(t.chunk.Floats), taskValues, func(worker, first, end int) {
		for strip := range slices.Chunk(t.chunk.Floats[first:end], size) {
			t.Kernels.Sizes(strip, largest[worker], smallest[worker])
		}
	})
	for worker := range workers {
		seen.widen(extremes{Converted[float64](largest[worker]), Converted[float64](smallest[worker])})
	}
	return err
}

// extremes is each column's largest and smallest size other than 0, after centring
// and before the gain. Its fields travel between ranks.
type extremes struct{ Largest, Smallest []float64 }

func newExtremes(columns int) extremes {
	return extremes{make([]float64, columns), slices.Repeat([]float64{math.Inf(1)}, columns)}
}

// widen takes in the extremes of one row's columns, or of several rows' in turn.
func (e extremes) widen(other extremes) {
	for at := range other.Largest {
		j := at % len(e.Largest)
		e.Largest[j] = max(e.Largest[j], other.Largest[at])
		e.Smallest[j] = min(e.Smallest[j], other.Smallest[at])
	}
}
