package format

import (
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
)

// scipyArrays are the names under which scipy.sparse.save_npz stores a matrix.
var scipyArrays = []string{"format", "shape", "data", "indices", "indptr", "row", "col", "coords", "offsets", "_is_array"}

// isSciPy reports whether the arrays are the pieces of one sparse matrix.
func (arrays npz) isSciPy() bool {
	has := func(name string) bool { return arrays[name] != nil }
	return has("format") && has("shape") && has("data") && slices.ContainsFunc([]string{"indptr", "row", "coords", "offsets"}, has)
}

// scipyMatrix is a sparse matrix of SciPy's, as far as it has been read.
type scipyMatrix struct {
	sparseMatrix
	in     *Input
	arrays npz
}

func readSciPy(in *Input, arrays npz) (*array, error) {
	m := &scipyMatrix{in: in, arrays: arrays}
	format, err := m.readFormat()
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"csr", "csc", "coo"}, format) {
		return nil, in.Errorf(0, "the sparse matrix is in SciPy's format %s, which cannot be read: save it after tocsr()", quote.List(format))
	}
	if err := m.readShape(); err != nil {
		return nil, err
	}
	data, err := m.vector("data")
	if err != nil {
		return nil, err
	}
	a := m.array()
	if narrow, isNarrow := data.(matrix[float32]); isNarrow {
		a.values, err = placeValues(m, format, narrow)
	} else {
		a.values, err = placeValues(m, format, data.Widen())
	}
	return &a, err
}

// placeValues reads the row and the column of each value.
func placeValues[T float32 | float64](m *scipyMatrix, format string, values []T) (_ Numbers, err error) {
	count := len(values)
	var rows, columns []int32
	switch format {
	case "csr":
		compressed := &compressedRows[T]{values: values, width: m.columns}
		if compressed.starts, err = m.pointers(m.rows, count); err == nil {
			compressed.indices, err = m.indices("indices", count, m.columns)
		}
		return compressed, err
	case "csc":
		if columns, err = m.expandedPointers(m.columns, count); err == nil {
			rows, err = m.indices("indices", count, m.rows)
		}
	default:
		if rows, err = m.indices("row", count, m.rows); err == nil {
			columns, err = m.indices("col", count, m.columns)
		}
	}
	if err != nil {
		return nil, err
	}
	return compress[T](m.rows, m.columns, func(yield func(entry) bool) {
		for k, value := range values {
			if !yield(entry{rows[k], columns[k], float64(value)}) {
				return
			}
		}
	}), nil
}

// withPiece opens one of the matrix's arrays. Unlike an array of rows, it may be empty or have no axes.
func (m *scipyMatrix) withPiece(name string, use func(*binaryArray) error) error {
	if m.arrays[name] == nil {
		return m.damaged("it has no array %q", name)
	}
	return withArrayFile(m.in, m.arrays[name], func(file *input.File) error {
		header, err := readNPYHeader(file)
		if err != nil {
			return err
		}
		b := &binaryArray{arrayHeader: header, in: file, rows: 1, columns: 1}
		if len(b.shape) > 0 {
			b.rows = b.shape[0]
		}
		if len(b.shape) > 1 || b.rows > input.MaxSparseCells {
			return m.damaged("its array %q has the shape %v", name, b.shape)
		}
		return use(b)
	})
}

func (m *scipyMatrix) readFormat() (format string, err error) {
	err = m.withPiece("format", func(b *binaryArray) error {
		if b.rows != 1 {
			return m.damaged("it names %d formats", b.rows)
		}
		texts, err := b.labels(b.all())
		if err == nil {
			format = texts[0]
		}
		return err
	})
	return format, err
}

func (m *scipyMatrix) vector(name string) (values Numbers, err error) {
	err = m.withPiece(name, func(b *binaryArray) error {
		a, err := b.read(b.all(), sniff.UnnamedHeading(1))
		if err == nil {
			values = a.values
		}
		return err
	})
	return values, err
}

func (m *scipyMatrix) readShape() error {
	lengths, err := m.vector("shape")
	if err != nil {
		return err
	}
	shape := lengths.Widen()
	if len(shape) != 2 {
		return m.in.Errorf(0, "the sparse array has %d axes: reshape it to two, with a row for each sample", len(shape))
	}
	if slices.ContainsFunc(shape, func(length float64) bool { return !isIndex(length, 1<<53) }) {
		return m.damaged("its shape is %v", shape)
	}
	m.rows, m.columns = int(shape[0]), int(shape[1])
	return m.checkSize(m.in)
}

// indices reads an array that must hold count indices, each below end.
func (m *scipyMatrix) indices(name string, count, end int) (indices []int32, err error) {
	err = m.withPiece(name, func(b *binaryArray) error {
		if b.rows != count {
			return m.damaged("its array %q has %d values, not %d", name, b.rows, count)
		}
		// A piece at a time, since they come as float64.
		indices = make([]int32, 0, min(int64(count), b.in.Length))
		heading := sniff.UnnamedHeading(1)
		for first := 0; first < count; first += valuesPerRead {
			piece, err := b.read(Span{first, min(count, first+valuesPerRead)}, heading)
			if err != nil {
				return err
			}
			for _, value := range piece.values.Widen() {
				if !isIndex(value, float64(end)) {
					return m.damaged("its array %q has %g, which is not from 0 to %d", name, value, end-1)
				}
				indices = append(indices, int32(value))
			}
		}
		return nil
	})
	return indices, err
}

// pointers reads where each of so many rows (or columns) starts among the values.
func (m *scipyMatrix) pointers(rows, count int) ([]int, error) {
	narrow, err := m.indices("indptr", rows+1, count+1)
	if err != nil {
		return nil, err
	}
	if narrow[0] != 0 || int(narrow[rows]) != count || !slices.IsSorted(narrow) {
		return nil, m.damaged("its array %q does not rise from 0 to %d", "indptr", count)
	}
	starts := make([]int, len(narrow))
	for i, start := range narrow {
		starts[i] = int(start)
	}
	return starts, nil
}

// expandedPointers returns the row (or column) of each value.
func (m *scipyMatrix) expandedPointers(rows, count int) ([]int32, error) {
	starts, err := m.pointers(rows, count)
	if err != nil {
		return nil, err
	}
	rowOf := make([]int32, count)
	for row := range rows {
		for k := starts[row]; k < starts[row+1]; k++ {
			rowOf[k] = int32(row)
		}
	}
	return rowOf, nil
}

func isIndex(value, end float64) bool { return value >= 0 && value < end && value == math.Floor(value) }

func (m *scipyMatrix) damaged(format string, args ...any) error {
	return m.in.Errorf(0, "the sparse matrix is damaged (%s): save it again with scipy.sparse.save_npz", fmt.Sprintf(format, args...))
}
