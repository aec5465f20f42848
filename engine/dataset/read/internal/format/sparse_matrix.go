package format

import (
	"iter"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/internal/option"
)

// sparseMatrix is a matrix as a list of the cells that are not zero, in any order.
type sparseMatrix struct {
	rows, columns int
	entries       entryList
}

// checkSize refuses a matrix that has too many rows or columns, whatever its values.
func (m *sparseMatrix) checkSize(in *Input) error {
	if m.rows > input.MaxSparseRows {
		return in.Errorf(0, "%d rows pass the limit of %d for a sparse file: if the file is sound, split it", m.rows, input.MaxSparseRows)
	}
	_, _, err := in.CheckShape([]int{min(m.rows, 1), m.columns})
	return err
}

// deliver hands on the entries, whose columns count from first, in parts if they are wanted so. It leaves
// out any past the last column. whole has the heading and the labels of all the rows.
func (m *sparseMatrix) deliver(in *Input, to Sink, first int, whole array) error {
	size := m.rows
	if most := m.entries.mostHeld(m.columns); m.entries.count > most {
		size = max(1, int(float64(m.rows)*float64(most)/float64(m.entries.count)))
	}
	for top := 0; top < m.rows; top += size {
		part := whole
		part.first = top
		part.rows = min(size, m.rows-top)
		part.total = m.rows
		if whole.labels != nil {
			part.labels = whole.labels[top:][:part.rows]
		}
		part.values = compress[float64](part.rows, m.columns, m.entries.within(top, top+part.rows, first, first+m.columns))
		if err := m.entries.err; err != nil {
			return err
		}
		if top+size >= m.rows {
			m.entries.close()
		}
		if err := part.deliver(in, to); err != nil {
			return err
		}
	}
	return nil
}

// array has no values yet.
func (m *sparseMatrix) array() array {
	return array{Heading: sniff.UnnamedHeading(m.columns), rows: m.rows, sparse: true}
}

// compress sorts entries by row. It goes through them twice.
func compress[T float32 | float64](rows, columns int, entries iter.Seq[entry]) *compressedRows[T] {
	// Until the entries are placed, starts[i+1] is where row i's next one goes.
	starts := make([]int, rows+2)
	for e := range entries {
		starts[e.row+2]++
	}
	for i := range rows {
		starts[i+2] += starts[i+1]
	}
	count := starts[rows+1]
	m := &compressedRows[T]{starts: starts[:rows+1], indices: make([]int32, count), values: make([]T, count), width: columns}
	for e := range entries {
		m.indices[starts[e.row+1]] = e.column
		m.values[starts[e.row+1]] = T(e.value)
		starts[e.row+1]++
	}
	return m
}

// expandIfWanted fills in the zeros of a sparse array, if the sink needs them.
func (a *array) expandIfWanted(in *Input, wanted Wanted) error {
	// Each column that is spelt out costs a pass over all the values.
	const mostSpeltOut = 64
	if !a.sparse || !wanted.Rewrites && len(wanted.Textual) <= mostSpeltOut {
		return nil
	}
	rows := max(a.rows, a.total)
	if float64(rows)*float64(len(a.Names)) > input.MaxSparseCells {
		return in.Errorf(0, option.Categorical+", numbers in "+option.MissingValues+" and over %d columns in "+option.Keep+" need the zeros of sparse rows filled in, "+
			"and %d rows of %d columns pass the limit of %d cells for that: do without them", mostSpeltOut, rows, len(a.Names), input.MaxSparseCells)
	}
	a.values = Float64s(a.values.Widen())
	return nil
}
