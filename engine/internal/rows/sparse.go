package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// KeepSparse makes the space hold every row as a sparse one, whatever form it comes in, so that
// a row has one distance. It reports false if the pipeline or the metric would fill the zeros in.
func (s *Space) KeepSparse() bool {
	if s.Metric.manhattan || s.Pipeline.NewSparseMapper() == nil {
		return false
	}
	s.Sparse = true
	s.raw = false
	s.divisor = 1
	return true
}

// sparseMapper is a Mapper that lists a row's values, for a sparse space.
type sparseMapper struct {
	space *Space
	steps *prepare.SparseMapper
	// dense is made for the first row that is not sparse already.
	dense   *Mapper
	indices []int32
}

func (s *Space) newSparseMapper() *sparseMapper {
	return &sparseMapper{space: s, steps: s.Pipeline.NewSparseMapper()}
}

// values is as a Mapper's.
func (m *sparseMapper) values(data *dataset.Dataset, i int) (indices []int32, values []float64, ok bool) {
	if data.IsSparse() {
		indices, values, ok = m.steps.Row(data, i)
		return indices, values, ok && Constrain(m.space.Metric, values)
	}
	if m.dense == nil {
		m.dense = m.space.NewMapper()
	}
	values, ok = m.dense.values(data, i)
	m.indices, values = Listed(m.indices, values, values)
	return m.indices, values, ok
}

// Listed returns a row's values that are not 0, and their indices, in the memory given. values may be the row's own.
func Listed[T float32 | float64](indices []int32, values, row []T) ([]int32, []T) {
	indices, values = indices[:0], values[:0]
	for j, value := range row {
		if value != 0 {
			indices = append(indices, int32(j))
			values = append(values, value)
		}
	}
	return indices, values
}

// newRowTest returns what says whether a row is whole enough, and the metric can measure it.
func (s *Space) newRowTest() func(data *dataset.Dataset, i int) bool {
	if s.Sparse {
		mapper := s.newSparseMapper()
		return func(data *dataset.Dataset, i int) bool {
			_, _, ok := mapper.values(data, i)
			return ok
		}
	}
	mapper := s.NewMapper()
	return func(data *dataset.Dataset, i int) bool {
		_, ok := mapper.values(data, i)
		return ok
	}
}

// fillSparse is fill for a sparse space. The table shares the pattern of data that is sparse.
func (s *Space) fillSparse(ctx context.Context, t *Table, data *dataset.Dataset, seen extremes) (skipped []bool, tooFar int, err error) {
	const rowsPerTask = 1024
	rows := backend.SparseRows{}.Emptied()
	workers := 1
	if data.IsSparse() {
		rows.Starts, rows.Indices = data.Pattern()
		rows.Values = buffer.Large[float32](len(rows.Indices))
		// Each worker has a few values for every column.
		workers = min(t.Threads, 1+len(rows.Values)/(8*t.columns))
	}
	skipped = make([]bool, data.Len())
	overflows := make([]bool, data.Len())
	found := make([]extremes, workers)
	mappers := make([]*sparseMapper, workers)
	for worker := range workers {
		found[worker] = newExtremes(t.columns)
		mappers[worker] = s.newSparseMapper()
	}
	err = parallel.Blocks(ctx, workers, data.Len(), rowsPerTask, func(worker, first, end int) {
		for i := first; i < end; i++ {
			indices, values, ok := mappers[worker].values(data, i)
			skipped[i] = !ok
			if !data.IsSparse() {
				rows.Append(indices, make([]float32, len(values)))
			}
			if ok {
				_, point := rows.Row(i)
				overflows[i] = !s.narrowSparse(point, indices, values, found[worker])
			}
		}
	})
	for _, own := range found {
		seen.widen(own)
	}
	t.chunk = backend.Chunk{Rows: data.Len(), Sparse: rows}
	return skipped, slices.Index(overflows, true), err
}

// narrowSparse is narrow for listed values, and widens seen by them.
func (s *Space) narrowSparse(point []float32, indices []int32, values []float64, seen extremes) bool {
	finite := true
	for k, j := range indices {
		size := math.Abs(values[k])
		if size > seen.Largest[j] {
			seen.Largest[j] = size
		}
		if size < seen.Smallest[j] && size > 0 {
			seen.Smallest[j] = size
		}
		point[k] = float32(values[k] * s.Gain)
		finite = finite && size*s.Gain <= math.MaxFloat32
	}
	return finite
}

// IsSparse reports whether the table is of a sparse space.
func (t *Table) IsSparse() bool { return t.sparse }

// ValuesPerRow returns how many a row holds, on average.
func (t *Table) ValuesPerRow() int {
	if t.sparse {
		return len(t.chunk.Sparse.Values) / max(1, t.Len())
	}
	return t.columns
}

// SparseRows returns those of a table in a sparse space.
func (t *Table) SparseRows() backend.SparseRows { return t.chunk.Sparse }

// SquaredTo returns what gives each row's squared distance to one point, for one goroutine.
func (t *Table) SquaredTo(point []float32) func(i int) float64 {
	if t.sparse {
		length := exact.SquaredLength(point)
		return func(i int) float64 {
			indices, values := t.chunk.Sparse.Row(i)
			return exact.SparseDistance(exact.SquaredLength(values), length, exact.SparseProduct(indices, values, point))
		}
	}
	scratch := make([]float32, t.columns)
	ruler := t.NewRuler()
	return func(i int) float64 {
		ruler.From(t.Row(scratch, i))
		return ruler.To(point)
	}
}

// expandRow is Row for a sparse table.
func (t *Table) expandRow(scratch []float32, i int) []float32 {
	scratch = buffer.Resized(scratch, t.columns)
	clear(scratch)
	indices, values := t.chunk.Sparse.Row(i)
	for k, j := range indices {
		scratch[j] = values[k]
	}
	return scratch
}
