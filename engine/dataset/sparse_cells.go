package dataset

import (
	"cmp"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
)

// pattern is the places of sparse rows' values. Its fields travel between ranks.
type pattern struct {
	Starts  []int
	Indices []int32
}

// sparseValues is values that are held as compressed sparse rows.
type sparseValues interface {
	values
	where() pattern
	listed(dst []float64, i int) ([]int32, []float64)
	// moved gives column j the place to[j], or leaves it out if that is -1.
	moved(to []int32, width int) values
}

type sparseCells[T float32 | float64] struct {
	pattern
	values []T
	width  int
}

func newSparseCells[T float32 | float64](rows, values, width int) sparseCells[T] {
	return sparseCells[T]{pattern{make([]int, 1, rows+1), make([]int32, 0, values)}, make([]T, 0, values), width}
}

func (c sparseCells[T]) where() pattern { return c.pattern }

func (c sparseCells[T]) at(i int) ([]int32, []T) {
	return c.Indices[c.Starts[i]:c.Starts[i+1]], c.values[c.Starts[i]:c.Starts[i+1]]
}

func (c *sparseCells[T]) add(index int32, value T) {
	c.Indices = append(c.Indices, index)
	c.values = append(c.values, value)
}

func (c *sparseCells[T]) endRow() { c.Starts = append(c.Starts, len(c.values)) }

func (c sparseCells[T]) listed(dst []float64, i int) ([]int32, []float64) {
	indices, values := c.at(i)
	dst = slices.Grow(dst[:0], len(values))[:len(values)]
	for k, value := range values {
		dst[k] = float64(value)
	}
	return indices, dst
}

func (c sparseCells[T]) row(dst []float64, i int) {
	clear(dst)
	indices, values := c.at(i)
	for k, j := range indices {
		dst[j] = float64(values[k])
	}
}

func (c sparseCells[T]) allOrdinary() bool { return cells[T](c.values).allOrdinary() }

func (c sparseCells[T]) memory() []byte { return buffer.Bytes(c.values) }

// slice counts the zeros too, as that of dense rows does.
func (c sparseCells[T]) slice(first, end int) values {
	starts := slices.Clone(c.Starts[first/c.width : end/c.width+1])
	from, to := starts[0], starts[len(starts)-1]
	for i := range starts {
		starts[i] -= from
	}
	return sparseCells[T]{pattern{starts, c.Indices[from:to]}, c.values[from:to], c.width}
}

func (c sparseCells[T]) gather(rows []int, _ int) values {
	count := 0
	for _, i := range rows {
		count += c.Starts[i+1] - c.Starts[i]
	}
	gathered := newSparseCells[T](len(rows), count, c.width)
	for _, i := range rows {
		indices, values := c.at(i)
		gathered.Indices = append(gathered.Indices, indices...)
		gathered.values = append(gathered.values, values...)
		gathered.endRow()
	}
	return gathered
}

func (c sparseCells[T]) join(others []*Dataset) (values, bool) {
	parts := []sparseValues{c}
	alike := true
	for _, other := range others {
		part, isSparse := other.values.(sparseValues)
		if !isSparse {
			return nil, false
		}
		_, sameType := part.(sparseCells[T])
		alike = alike && sameType
		parts = append(parts, part)
	}
	if alike {
		return joinSparse[T](parts, c.width), true
	}
	return joinSparse[float64](parts, c.width), true
}

func joinSparse[T float32 | float64](parts []sparseValues, width int) sparseCells[T] {
	rows, count := 0, 0
	for _, part := range parts {
		rows += len(part.where().Starts) - 1
		count += len(part.where().Indices)
	}
	joined := newSparseCells[T](rows, count, width)
	var indices []int32
	var values []float64
	for _, part := range parts {
		for i := range len(part.where().Starts) - 1 {
			indices, values = part.listed(values, i)
			for k, j := range indices {
				joined.add(j, T(values[k]))
			}
			joined.endRow()
		}
	}
	return joined
}

func (c sparseCells[T]) moved(to []int32, width int) values {
	moved := newSparseCells[T](len(c.Starts)-1, len(c.values), width)
	for i := range len(c.Starts) - 1 {
		indices, values := c.at(i)
		for k, j := range indices {
			if to[j] >= 0 {
				moved.add(to[j], values[k])
			}
		}
		moved.endRow()
	}
	return moved.tidied()
}

// tidied returns a copy in which each row's indices ascend, and no value is 0.
func (c sparseCells[T]) tidied() sparseCells[T] {
	type entry struct {
		index int32
		value T
	}
	tidy := newSparseCells[T](len(c.Starts)-1, len(c.values), c.width)
	var row []entry
	for i := range len(c.Starts) - 1 {
		row = row[:0]
		indices, values := c.at(i)
		for k, j := range indices {
			row = append(row, entry{j, values[k]})
		}
		slices.SortStableFunc(row, func(a, b entry) int { return cmp.Compare(a.index, b.index) })
		total := 0.0
		for k, e := range row {
			total += float64(e.value)
			if k+1 < len(row) && row[k+1].index == e.index {
				continue
			}
			if T(total) != 0 {
				tidy.add(e.index, T(total))
			}
			total = 0
		}
		tidy.endRow()
	}
	return tidy
}

// noSparseValues are those of an outline.
func noSparseValues(width int) values { return newSparseCells[float64](0, 0, width) }

// blankSparse has room for the values of a pattern, of so many bytes each.
func blankSparse(where pattern, valueSize, width int) values {
	if valueSize == 4 {
		return sparseCells[float32]{where, make([]float32, len(where.Indices)), width}
	}
	return sparseCells[float64]{where, make([]float64, len(where.Indices)), width}
}
