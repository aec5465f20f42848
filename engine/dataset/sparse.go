package dataset

import (
	"math"
	"slices"
)

// NewSparse makes a dataset of compressed sparse rows, in which a value that is not
// listed is 0. Row i has values[starts[i]:starts[i+1]], in the columns that the same
// part of indices gives, counted from 0. These are SciPy's indptr, indices and data.
//
// It keeps the slices and never writes to them. If a row lists a zero, or its columns
// are out of order or repeated, it keeps a tidied copy, in which repeats are added up.
func NewSparse[T float32 | float64](starts []int, indices []int32, values []T, columns int, description Description) (*Dataset, error) {
	d := described(description)
	rows := len(starts) - 1
	switch {
	case rows < 1:
		return nil, d.Errorf(-1, problemNoRows)
	case columns <= 0 || columns > math.MaxInt32:
		return nil, d.Errorf(-1, "sparse rows cannot have %d columns: give 1 to %d", columns, math.MaxInt32)
	case len(indices) != len(values):
		return nil, d.Errorf(-1, "there are %d values but %d indices: give each value its column", len(values), len(indices))
	case starts[0] != 0 || starts[rows] != len(values) || !slices.IsSorted(starts):
		return nil, d.Errorf(-1, "the rows' starts must rise from 0 to %d, the number of values", len(values))
	}
	cells := sparseCells[T]{pattern{starts, indices}, values, columns}
	isTidy := true
	for i := range rows {
		previous := int32(-1)
		for k := starts[i]; k < starts[i+1]; k++ {
			j := indices[k]
			if j < 0 || int(j) >= columns {
				return nil, d.Errorf(-1, "row %d has the index %d: give indices from 0 to %d", i, j, columns-1)
			}
			isTidy = isTidy && j > previous && values[k] != 0
			previous = j
		}
	}
	if !isTidy {
		cells = cells.tidied()
	}
	d.values = cells
	return d.complete(rows, columns, description.Labels)
}

// IsSparse reports whether only the values that are not 0 are held. [Dataset.Row] gives the zeros too.
func (d *Dataset) IsSparse() bool {
	_, is := d.values.(sparseValues)
	return is
}

// Pattern says where sparse rows have values, as the arguments of [NewSparse] do. Each
// row's indices ascend. It returns nil for rows that are not sparse.
func (d *Dataset) Pattern() (starts []int, indices []int32) {
	if sparse, is := d.values.(sparseValues); is {
		where := sparse.where()
		return where.Starts, where.Indices
	}
	return nil, nil
}

// SparseRow returns the columns in which row i of sparse rows is not 0, and its values
// there, in dst if that has room. It returns nil for rows that are not sparse.
func (d *Dataset) SparseRow(dst []float64, i int) (indices []int32, values []float64) {
	if sparse, is := d.values.(sparseValues); is {
		return sparse.listed(dst, i)
	}
	return nil, nil
}

// needsCheck is false for a sparse row whose values suit any column of numbers. A zero suits every column.
func (d *Dataset) needsCheck(scratch []float64, i int) bool {
	indices, values := d.SparseRow(scratch, i)
	for k, value := range values {
		column := &d.schema.Columns[indices[k]]
		if !(math.Abs(value) <= LargestValue) || column.Logarithmic && value <= -1 || column.Categories != nil {
			return true
		}
	}
	return !d.IsSparse()
}

// sparseRearranged is rearranged for sparse rows that can stay so, and otherwise nil.
func (d *Dataset) sparseRearranged(sources []int, recodings [][]float64) values {
	sparse, is := d.values.(sparseValues)
	if !is {
		return nil
	}
	to := slices.Repeat([]int32{-1}, len(d.schema.Columns))
	for k, j := range sources {
		if recodings[k] != nil || to[j] >= 0 {
			return nil
		}
		to[j] = int32(k)
	}
	return sparse.moved(to, len(sources))
}
