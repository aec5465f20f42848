package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const valuesPerTask = 1 << 16

// table is a dataset's rows as a map stores them.
type table struct {
	backend.Chunk
	columns int
	// offsets is set when the rows are the dataset's own bytes.
	offsets []float32
	// skipped marks the rows that lack a value or a direction, held as zeros.
	skipped []bool
	// extremes is empty for bytes.
	extremes
	// tooFar is the first row that float32 cannot hold, or -1.
	tooFar int
}

// emptyTable returns a table with no rows yet, which holds bytes if they come and the frame allows.
func (f *frame) emptyTable(bytes bool) *table {
	t := &table{columns: f.width(), tooFar: -1}
	if !bytes || !f.keepsBytesWhole() {
		t.extremes = newExtremes(t.columns)
		return t
	}
	for _, centre := range f.centre {
		t.offsets = append(t.offsets, float32(centre))
	}
	return t
}

func (f *frame) newTable(ctx context.Context, data *dataset.Dataset, threads int) (*table, error) {
	t := f.emptyTable(data.Bytes() != nil)
	if t.offsets != nil {
		t.Rows = data.Len()
		t.Bytes = data.Bytes()
		t.skipped = make([]bool, data.Len())
		return t, nil
	}
	t.resize(data.Len())
	return t, f.fill(ctx, t, data, threads)
}

// fill writes a dataset's rows in a table of floats that has its length. If the
// table shares the dataset's memory, it only finds the extremes.
func (f *frame) fill(ctx context.Context, t *table, data *dataset.Dataset, threads int) error {
	type worker struct {
		*framer
		extremes
	}
	taskRows := 1 + valuesPerTask/t.columns
	workers := make([]worker, min(threads, 1+t.Rows/taskRows))
	for w := range workers {
		workers[w] = worker{f.newFramer(), newExtremes(t.columns)}
	}
	inPlace := len(t.Floats) > 0 && len(data.Floats()) > 0 && &t.Floats[0] == &data.Floats()[0]
	t.skipped = make([]bool, t.Rows)
	overflows := make([]bool, t.Rows)
	err := parallel.Blocks(ctx, len(workers), t.Rows, taskRows, func(index, first, end int) {
		w := workers[index]
		for i := first; i < end; i++ {
			values, ok := w.row(data, i)
			t.skipped[i] = !ok
			if !ok {
				continue
			}
			overflows[i] = !inPlace && !f.narrow(t.row(nil, i), values)
			for j, value := range values {
				size := math.Abs(value - f.centre[j])
				if size > w.Largest[j] {
					w.Largest[j] = size
				}
				if size < w.Smallest[j] && size > 0 {
					w.Smallest[j] = size
				}
			}
		}
	})
	t.extremes, t.tooFar = workers[0].extremes, slices.Index(overflows, true)
	for _, w := range workers[1:] {
		t.widen(w.extremes)
	}
	return err
}

// blank returns a table of the same form, with room for so many rows.
func (t *table) blank(rows int) *table {
	other := &table{columns: t.columns, offsets: t.offsets}
	other.resize(rows)
	return other
}

// resize makes room for so many rows, and may lose those that were there.
func (t *table) resize(rows int) {
	t.Rows = rows
	if t.offsets == nil {
		t.Floats = buffer.Resized(t.Floats, rows*t.columns)
	} else {
		t.Bytes = buffer.Resized(t.Bytes, rows*t.columns)
	}
}

// between returns a table that shares some rows with this one.
func (t *table) between(first, end int) *table {
	part := t.blank(0)
	part.Rows = end - first
	if t.offsets == nil {
		part.Floats = t.Floats[first*t.columns : end*t.columns]
	} else {
		part.Bytes = t.Bytes[first*t.columns : end*t.columns]
	}
	return part
}

// memory returns the rows' own bytes, rowBytes for each.
func (t *table) memory() []byte {
	if t.offsets == nil {
		return buffer.Bytes(t.Floats)
	}
	return t.Bytes
}

func (t *table) rowBytes() int {
	if t.offsets == nil {
		return 4 * t.columns
	}
	return t.columns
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

// prefetch asks for row i ahead of its use.
func (t *table) prefetch(i int) {
	simd.Prefetch(simd.Best(), t.memory()[i*t.rowBytes():][:t.rowBytes()])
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
	rows := t.Chunk
	rows.Groups = nil
	return backend.MapSpec{
		Source: backend.Resident{All: rows}, Rows: t.Rows, Columns: t.columns, ByteOffsets: t.offsets,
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
