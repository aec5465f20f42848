package rows

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// Device is a backend, with the threads and kernels for the host's share of the work.
type Device struct {
	Backend backend.Backend
	Threads int
	Kernels *simd.Kernels
}

// On returns a backend's Device. A nil backend is the default CPU.
func On(b backend.Backend) Device {
	if b == nil {
		b = cpu.Default()
	}
	return Device{b, parallel.Threads(b), simd.For(b)}
}

// Table is some prepared rows in memory, as points of a Space.
type Table struct {
	Device
	chunk   backend.Chunk
	columns int
	// offsets is set if the rows are held as bytes: it is the space's centre.
	offsets []float32
	measure backend.Measure
	// sparse rows serve only the batch step, and so need no Prefetch or Subset.
	sparse bool
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.chunk.Rows }

// Width returns the number of features.
func (t *Table) Width() int { return t.columns }

// Row returns row i, read-only. It may use scratch, which may be nil.
func (t *Table) Row(scratch []float32, i int) []float32 {
	if t.sparse {
		return t.expandRow(scratch, i)
	}
	if t.offsets == nil {
		return t.chunk.Floats[i*t.columns:][:t.columns]
	}
	scratch = slices.Grow(scratch[:0], t.columns)[:t.columns]
	t.Kernels.Widen(scratch, t.chunk.Bytes[i*t.columns:][:t.columns], t.offsets)
	return scratch
}

// NewRuler returns one that measures from the table's rows.
func (t *Table) NewRuler() *simd.Ruler { return t.Kernels.NewRuler(t.measure) }

// Prefetch asks for row i ahead of its use.
func (t *Table) Prefetch(i int) { simd.Prefetch(t.Kernels, t.memoryOf(i)) }

// Values returns a copy of the rows, one after another.
func (t *Table) Values() []float32 {
	values := make([]float32, 0, t.Len()*t.columns)
	scratch := make([]float32, t.columns)
	for i := range t.Len() {
		values = append(values, t.Row(scratch, i)...)
	}
	return values
}

// Subset returns a copy of the rows at some indices.
func (t *Table) Subset(indices []int) *Table {
	subset := t.blank(len(indices))
	for at, i := range indices {
		copy(subset.memoryOf(at), t.memoryOf(i))
	}
	return subset
}

// Assign finds the rows' winners among some prototypes, in a session of its own.
func (t *Table) Assign(ctx context.Context, prototypes []float32, search backend.Search) error {
	session, err := t.openMap(ctx, backend.MapSpec{
		Source: backend.Resident{All: t.chunk}, Rows: t.Len(), Columns: t.columns, ByteOffsets: t.offsets,
		Units: len(prototypes) / t.columns, Groups: 1, Measure: t.measure, Sparse: t.sparse,
	})
	if err != nil {
		return err
	}
	err = session.SetPrototypes(prototypes)
	if err == nil {
		err = session.Assign(ctx, search)
	}
	return cmp.Or(err, session.Close())
}

// NewSearch returns a search with room for so many rows' winners and distances.
func NewSearch(rows int) backend.Search {
	return backend.Search{Winners: buffer.Large[int32](rows), Distances: buffer.Large[float64](rows)}
}

// blank returns a table of the same form, with room for so many rows.
func (t *Table) blank(rows int) *Table {
	other := &Table{Device: t.Device, columns: t.columns, offsets: t.offsets, measure: t.measure, sparse: t.sparse}
	other.resize(rows)
	return other
}

// resize makes room for so many rows, and may lose those that were there.
func (t *Table) resize(rows int) {
	t.chunk.Rows = rows
	if t.sparse {
		// Whatever fills them knows how many values they have.
		return
	}
	if t.offsets == nil {
		t.chunk.Floats = resized(t.chunk.Floats, rows*t.columns)
	} else {
		t.chunk.Bytes = resized(t.chunk.Bytes, rows*t.columns)
	}
}

func resized[T uint8 | float32](values []T, length int) []T {
	if cap(values) < length {
		return buffer.Large[T](length)
	}
	return values[:length]
}

// between returns a table that shares some rows with this one.
func (t *Table) between(first, end int) *Table {
	other := t.blank(0)
	// Rows in memory cannot fail to be read.
	other.chunk, _ = backend.Resident{All: t.chunk, ChunkRows: end - first}.Chunk(first)
	return other
}

// memory returns the rows' own bytes: rowBytes for each, unless they are sparse.
func (t *Table) memory() []byte {
	if t.sparse {
		return buffer.Bytes(t.chunk.Sparse.Values)
	}
	if t.offsets == nil {
		return buffer.Bytes(t.chunk.Floats)
	}
	return t.chunk.Bytes
}

func (t *Table) memoryOf(i int) []byte { return t.memory()[i*t.rowBytes():][:t.rowBytes()] }

func (t *Table) rowBytes() int {
	if t.offsets == nil {
		return 4 * t.columns
	}
	return t.columns
}
