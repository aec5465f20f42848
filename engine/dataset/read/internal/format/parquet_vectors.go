package format

import (
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// sparkVectors reads the vectors of Spark ML, which stores each one dense or
// sparse, whichever is smaller. Only a sparse one has a size and indices.
type sparkVectors struct {
	sizes           scalarReader
	indices, values *storedLists
	buffer          [1]parquet.Value
	dense           []float64
}

func openVectors(group parquetGroup, field parquetField) *sparkVectors {
	return &sparkVectors{
		sizes:   openScalars(group, parquetField{leaf: field.size}),
		indices: openStoredLists(group, field.indices),
		values:  openStoredLists(group, field.leaf),
	}
}

func (r *sparkVectors) close() {
	r.sizes.close()
	r.indices.close()
	r.values.close()
}

var errSparseVector = errors.New("the indices of a sparse vector do not suit its size or its values")

func (r *sparkVectors) next() ([]float64, error) {
	var size parquet.Value
	sizeErr := r.sizes.each(r.buffer[:], 1, func(_ int, v parquet.Value) { size = v })
	indices, indicesErr := r.indices.next()
	values, valuesErr := r.values.next()
	if err := errors.Join(sizeErr, indicesErr, valuesErr); err != nil || size.IsNull() {
		return values, err
	}
	length := int(min(storedInteger(size), longestList))
	if length < 0 || len(indices) != len(values) {
		return nil, errSparseVector
	}
	r.dense = slices.Grow(r.dense[:0], length)[:length]
	clear(r.dense)
	if length == longestList {
		return r.dense, nil
	}
	for k, index := range indices {
		if !(index >= 0 && index < float64(length)) {
			return nil, errSparseVector
		}
		r.dense[int(index)] = values[k]
	}
	return r.dense, nil
}
