package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const rowsPerTask = 1024

// table is a dataset's rows as a map stores them.
type table struct {
	backend.Chunk
	columns int
	// offsets is set when the rows are the dataset's own bytes.
	offsets []float32
	// skipped marks the rows that lack a value or a direction, held as zeros.
	skipped []bool
	// largest and smallest are each column's extreme sizes other than 0, before
	// the gain and the narrowing; nil for bytes.
	largest, smallest []float64
	// tooFar is the first row that float32 cannot hold, or -1.
	tooFar int
}

func (f *frame) newTable(ctx context.Context, data *dataset.Dataset, threads int) (*table, error) {
	t := &table{Chunk: backend.Chunk{Rows: data.Len()}, columns: f.width(), skipped: make([]bool, data.Len()), tooFar: -1}
	if data.Bytes() != nil && f.keepsBytesWhole() {
		t.Bytes = data.Bytes()
		for _, centre := range f.centre {
			t.offsets = append(t.offsets, float32(centre))
		}
		return t, nil
	}
	type worker struct {
		*framer
		largest, smallest []float64
	}
	workers := make([]worker, min(threads, 1+t.Rows/rowsPerTask))
	for w := range workers {
		workers[w] = worker{f.newFramer(), make([]float64, t.columns), slices.Repeat([]float64{math.Inf(1)}, t.columns)}
	}
	t.Floats = make([]float32, t.Rows*t.columns)
	overflows := make([]bool, t.Rows)
	err := parallel.Blocks(ctx, len(workers), t.Rows, rowsPerTask, func(index, first, end int) {
		w := workers[index]
		for i := first; i < end; i++ {
			values, ok := w.row(data, i)
			if t.skipped[i] = !ok; !ok {
				continue
			}
			overflows[i] = !f.narrow(t.row(nil, i), values)
			for j, value := range values {
				size := math.Abs(value - f.centre[j])
				if size > w.largest[j] {
					w.largest[j] = size
				}
				if size < w.smallest[j] && size > 0 {
					w.smallest[j] = size
				}
			}
		}
	})
	t.largest, t.smallest, t.tooFar = workers[0].largest, workers[0].smallest, slices.Index(overflows, true)
	for _, w := range workers[1:] {
		for j := range t.columns {
			t.largest[j], t.smallest[j] = max(t.largest[j], w.largest[j]), min(t.smallest[j], w.smallest[j])
		}
	}
	return t, err
}

// keepsBytesWhole reports whether a byte less its centre is the stored value.
func (f *frame) keepsBytesWhole() bool {
	isByte := func(v float64) bool { return v >= 0 && v <= math.MaxUint8 && v == math.Floor(v) }
	return f.raw && f.gain == 1 && !slices.ContainsFunc(f.centre, func(v float64) bool { return !isByte(v) })
}

// row returns row i, read-only, using scratch if it is held as bytes.
func (t *table) row(scratch []float32, i int) []float32 {
	if t.offsets == nil {
		return t.Floats[i*t.columns:][:t.columns]
	}
	scratch = slices.Grow(scratch[:0], t.columns)[:t.columns]
	simd.Best().Widen(scratch, t.Bytes[i*t.columns:][:t.columns], t.offsets)
	return scratch
}

// gather returns a copy of some rows, one after another.
func (t *table) gather(rows []int) []float32 {
	gathered, scratch := make([]float32, 0, len(rows)*t.columns), make([]float32, t.columns)
	for _, i := range rows {
		gathered = append(gathered, t.row(scratch, i)...)
	}
	return gathered
}

// subset returns some rows, without their groups, as a table to search.
func (t *table) subset(rows []int) *table {
	part := &table{Chunk: backend.Chunk{Rows: len(rows)}, columns: t.columns, offsets: t.offsets}
	if t.offsets == nil {
		part.Floats = t.gather(rows)
		return part
	}
	part.Bytes = make([]uint8, 0, len(rows)*t.columns)
	for _, i := range rows {
		part.Bytes = append(part.Bytes, t.Bytes[i*t.columns:][:t.columns]...)
	}
	return part
}

func (t *table) group(i int) int {
	if t.Groups == nil {
		return 0
	}
	return int(t.Groups[i])
}

// searchSpec describes a session that only finds winners.
func (t *table) searchSpec(units int) backend.MapSpec {
	ungrouped := t.Chunk
	ungrouped.Groups = nil
	return backend.MapSpec{
		Source: backend.Resident{All: ungrouped}, Rows: t.Rows, Columns: t.columns, ByteOffsets: t.offsets,
		Units: units, Groups: 1,
	}
}

// withSession opens a session for the length of a call.
func withSession(ctx context.Context, device backend.Backend, spec backend.MapSpec, use func(backend.MapSession) error) error {
	session, err := device.OpenMap(ctx, spec)
	if err != nil {
		return err
	}
	err = use(session)
	if closing := session.Close(); err == nil {
		err = closing
	}
	return err
}
