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
	// blocks hold the entries. One long slice would be copied each time that it grew.
	blocks [][]entry
}

// entry is a cell. Its row and column count from 0.
type entry struct {
	row, column int32
	value       float64
}

// checkSize refuses a matrix that has too many rows or columns, whatever its values.
func (m *sparseMatrix) checkSize(in *Input) error {
	if m.rows > input.MaxSparseRows {
		return in.Errorf(0, "%d rows pass the limit of %d for a sparse file: if the file is sound, split it", m.rows, input.MaxSparseRows)
	}
	_, _, err := in.CheckShape([]int{min(m.rows, 1), m.columns})
	return err
}

func (m *sparseMatrix) add(row, column int, value float64) {
	const firstBlock, largestBlock = 64, 1 << 16
	last := len(m.blocks) - 1
	if last < 0 || len(m.blocks[last]) == cap(m.blocks[last]) {
		m.blocks = append(m.blocks, make([]entry, 0, min(largestBlock, firstBlock*(1+last*last))))
		last++
	}
	m.blocks[last] = append(m.blocks[last], entry{int32(row), int32(column), value})
}

// array takes the entries, whose columns count from first. It leaves out any past the last column.
func (m *sparseMatrix) array(first int) *array {
	values := compress[float64](m.rows, m.columns, func(yield func(entry) bool) {
		for _, block := range m.blocks {
			for _, e := range block {
				e.column -= int32(first)
				if int(e.column) < m.columns && !yield(e) {
					return
				}
			}
		}
	})
	m.blocks = nil
	return m.arrayOf(values)
}

func (m *sparseMatrix) arrayOf(values Numbers) *array {
	return &array{Heading: sniff.UnnamedHeading(m.columns), values: values, rows: m.rows, sparse: true}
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
	if float64(a.rows)*float64(len(a.Names)) > input.MaxSparseCells {
		return in.Errorf(0, option.Categorical+", numbers in "+option.MissingValues+" and over %d columns in "+option.Keep+" need the zeros of sparse rows filled in, "+
			"and %d rows of %d columns pass the limit of %d cells for that: do without them", mostSpeltOut, a.rows, len(a.Names), input.MaxSparseCells)
	}
	a.values = Float64s(a.values.Widen())
	return nil
}
