package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/parallel"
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
	t.resize(data.Len())
	skipped, tooFar, err := s.fill(ctx, t, data, 0, newExtremes(t.columns))
	if err == nil && tooFar >= 0 {
		err = data.Errorf(tooFar, problemTooFar)
	}
	return t, skipped, err
}

// emptyTable returns a table with no rows yet, which holds bytes if the data does and the space allows.
func (s *Space) emptyTable(device Device, data *dataset.Dataset) *Table {
	t := &Table{Device: device, columns: s.Width()}
	if data.Bytes() != nil && s.keepsBytes() {
		t.offsets = Converted[float32](s.Centre)
	}
	return t
}

// fill writes a dataset's rows, from the given one on, in a table of floats, unless the
// two share their memory, and widens seen by them. tooFar is the first row that
// float32 cannot hold, or -1.
func (s *Space) fill(ctx context.Context, t *Table, data *dataset.Dataset, from int, seen extremes) (skipped []bool, tooFar int, err error) {
	taskRows := 1 + valuesPerTask/t.columns
	strips := make([]*strip, min(t.Threads, 1+t.Len()/taskRows))
	for worker := range strips {
		strips[worker] = s.newStrip(t.Kernels, t.Len())
	}
	inPlace := len(t.chunk.Floats) > 0 && len(data.Floats()) > 0 && &t.chunk.Floats[0] == &data.Floats()[0]
	skipped = make([]bool, t.Len())
	overflows := make([]bool, t.Len())
	err = parallel.Blocks(ctx, len(strips), t.Len(), taskRows, func(worker, first, end int) {
		strip := strips[worker]
		for ; first < end; first += strip.rows {
			last := min(end, first+strip.rows)
			strip.read(data, from+first, skipped[first:last])
			if inPlace {
				strip.place(strip.discarded, overflows[first:last])
			} else {
				strip.place(t.chunk.Floats[first*t.columns:], overflows[first:last])
			}
		}
	})
	for _, strip := range strips {
		seen.widen(strip.extremes)
	}
	return skipped, slices.Index(overflows, true), err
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
