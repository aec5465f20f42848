package format

import (
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// sparseMatrix is a matrix as a list of the cells that are not zero.
type sparseMatrix struct {
	rows, columns int
	entries       []entry
}

// entry is a cell. Its row and column count from 0.
type entry struct {
	row, column int32
	value       float64
}

// checkSize refuses a matrix that is too large once its zeros are filled in.
func (m *sparseMatrix) checkSize(in *Input) error {
	if float64(m.rows)*float64(m.columns) > input.MaxSparseCells {
		return in.Errorf(0, "%d rows of %d columns pass the limit of %d cells for a sparse file, whose zeros are held too: keep fewer columns", m.rows, m.columns, input.MaxSparseCells)
	}
	_, _, err := in.CheckShape([]int{m.rows, m.columns})
	return err
}

func (m *sparseMatrix) add(row, column int, value float64) {
	m.entries = append(m.entries, entry{int32(row), int32(column), value})
}

// array fills in the zeros. Entries for the same cell add up, as they do in SciPy.
func (m *sparseMatrix) array() *array {
	values := make(matrix[float64], m.rows*m.columns)
	for _, e := range m.entries {
		values[int(e.row)*m.columns+int(e.column)] += e.value
	}
	return &array{Heading: sniff.UnnamedHeading(m.columns), values: values, rows: m.rows}
}
