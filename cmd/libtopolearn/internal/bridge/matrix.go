package bridge

import (
	"cmp"
	"errors"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// sparseRows is a [read.SparseMatrix].
type sparseRows struct {
	Starts, Indices, Values *array
	Columns                 int
}

// matrix is dense or sparse rows, of any type of number.
type matrix interface {
	// read goes by the reader's rules, and dataset takes the values as they are.
	read(labels []string, name string, options read.Options) (*dataset.Dataset, error)
	dataset(description dataset.Description) (*dataset.Dataset, error)
}

func (c *call) matrixOf(r *rows) (matrix, error) {
	switch {
	case r.Sparse != nil && r.Sparse.Values != nil && r.Sparse.Values.Type == "float32":
		return receivedSparse[float32](c, r.Sparse)
	case r.Sparse != nil:
		return receivedSparse[float64](c, r.Sparse)
	case r.Matrix == nil || len(r.Matrix.Shape) != 2:
		return nil, errors.New("rows need columns, sparse rows, or a matrix that has two axes")
	case r.Matrix.Type == "uint8":
		return receivedDense[uint8](c, r.Matrix)
	case r.Matrix.Type == "float32":
		return receivedDense[float32](c, r.Matrix)
	}
	return receivedDense[float64](c, r.Matrix)
}

type dense[T dataset.Number] read.Matrix[T]

func receivedDense[T dataset.Number](c *call, a *array) (matrix, error) {
	values, err := received[T](c, a)
	return dense[T]{Values: values, Columns: a.Shape[1]}, err
}

func (m dense[T]) read(labels []string, name string, options read.Options) (*dataset.Dataset, error) {
	m.Labels = labels
	return read.Array(read.Matrix[T](m), name, options)
}

func (m dense[T]) dataset(description dataset.Description) (*dataset.Dataset, error) {
	return dataset.New(m.Values, m.Columns, description)
}

type sparse[T float32 | float64] read.SparseMatrix[T]

func receivedSparse[T float32 | float64](c *call, r *sparseRows) (matrix, error) {
	starts, startsErr := received[int64](c, r.Starts)
	indices, indicesErr := received[int32](c, r.Indices)
	values, valuesErr := received[T](c, r.Values)
	m := sparse[T]{Starts: make([]int, len(starts)), Indices: indices, Values: values, Columns: r.Columns}
	for i, start := range starts {
		m.Starts[i] = int(start)
	}
	return m, cmp.Or(startsErr, indicesErr, valuesErr)
}

func (m sparse[T]) read(labels []string, name string, options read.Options) (*dataset.Dataset, error) {
	m.Labels = labels
	return read.SparseArray(read.SparseMatrix[T](m), name, options)
}

func (m sparse[T]) dataset(description dataset.Description) (*dataset.Dataset, error) {
	return dataset.NewSparse(m.Starts, m.Indices, m.Values, m.Columns, description)
}
