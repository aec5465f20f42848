package simd

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/parallel"
)

// Matrix is some float32 values, row after row.
type Matrix struct {
	Values        []float32
	Rows, Columns int
	// Stride is the distance between the rows as they are stored.
	Stride int
	// Transposed says that the stored rows are the matrix's columns.
	Transposed bool
}

// NewMatrix returns whole rows of the given width as a matrix.
func NewMatrix(values []float32, columns int) Matrix {
	return Matrix{Values: values, Rows: len(values) / columns, Columns: columns, Stride: columns}
}

// T returns the transpose, which shares the values.
func (m Matrix) T() Matrix {
	m.Rows, m.Columns = m.Columns, m.Rows
	m.Transposed = !m.Transposed
	return m
}

// At returns one value.
func (m Matrix) At(row, column int) float32 {
	if m.Transposed {
		row, column = column, row
	}
	return m.Values[row*m.Stride+column]
}

// block returns the part that starts at a row and column and has the given size.
func (m Matrix) block(row, column, rows, columns int) Matrix {
	if m.Transposed {
		row, column = column, row
	}
	m.Values = m.Values[row*m.Stride+column:]
	m.Rows, m.Columns = rows, columns
	return m
}

// store copies a matrix to rows that lie stride apart.
func (k *Kernels) store(dst []float32, stride int, m Matrix) {
	if m.Transposed {
		k.Transpose(dst, stride, m.Values, m.Stride, m.Columns, m.Rows)
		return
	}
	for i := range m.Rows {
		copy(dst[i*stride:][:m.Columns], m.Values[i*m.Stride:])
	}
}

// Multiplier takes float32 matrix products with the kernels that score rows. Its
// results do not depend on the number of threads. It is for one goroutine at a time.
type Multiplier struct {
	kernels *Kernels
	workers []productScratch
}

type productScratch struct{ rows, panel, results []float32 }

// NewMultiplier returns one that uses up to so many threads.
func (k *Kernels) NewMultiplier(threads int) *Multiplier {
	return &Multiplier{kernels: k, workers: make([]productScratch, max(1, threads))}
}

const (
	// leastShared is the multiplications that repay waking another thread.
	leastShared = 1 << 20
	// mostTaskRows keeps a task's rows and results in the cache.
	mostTaskRows = 256
)

// Multiply sets dst, which is not transposed, to left·right. It adds biases, unless
// they are nil, to each row. No matrix may be empty.
func (m *Multiplier) Multiply(dst, left, right Matrix, biases []float32) {
	threads := min(len(m.workers), 1+dst.Rows*dst.Columns*left.Columns/leastShared)
	// Each task packs its own parts of the factors, so there are as few tasks as will occupy the threads.
	down := ceilDiv(dst.Rows, mostTaskRows)
	if dst.Rows > dst.Columns || down > 1 {
		down = roundUp(down, threads)
	}
	taskRows := roundUp(ceilDiv(dst.Rows, down), TileRows)
	down = ceilDiv(dst.Rows, taskRows)
	taskColumns := roundUp(ceilDiv(dst.Columns, ceilDiv(threads, down)), m.kernels.lanes)
	across := ceilDiv(dst.Columns, taskColumns)
	// The context never ends, so there is no error.
	_ = parallel.Blocks(context.Background(), threads, down*across, 1, func(worker, task, _ int) {
		row, column := task/across*taskRows, task%across*taskColumns
		rows, columns := min(taskRows, dst.Rows-row), min(taskColumns, dst.Columns-column)
		var ownBiases []float32
		if biases != nil {
			ownBiases = biases[column:][:columns]
		}
		m.workers[worker].multiply(m.kernels, dst.block(row, column, rows, columns),
			left.block(row, 0, rows, left.Columns), right.block(0, column, right.Rows, columns), ownBiases)
	})
}

// multiply packs the right factor a panel at a time, and scores all the left one's rows against it.
func (s *productScratch) multiply(k *Kernels, dst, left, right Matrix, biases []float32) {
	rows, depth := s.wholeTiles(k, left), left.Columns
	vectors := ceilDiv(dst.Columns, k.lanes)
	panels := ceilDiv(vectors, len(k.scorers))
	for index := range panels {
		first := vectors * index / panels * k.lanes
		width := vectors*(index+1)/panels*k.lanes - first
		columns := min(width, dst.Columns-first)
		s.panel = resized(s.panel, (depth+1)*width)
		if columns < width {
			clear(s.panel)
		}
		clear(s.panel[:width])
		if biases != nil {
			copy(s.panel, biases[first:][:columns])
		}
		k.store(s.panel[width:], width, right.block(0, first, depth, columns))

		score := k.scorers[width/k.lanes-1]
		if columns == width && dst.Rows%TileRows == 0 {
			// The kernel checks no bounds.
			score(dst.Values[first:][:(dst.Rows-1)*dst.Stride+width], dst.Stride, rows, depth, s.panel)
			continue
		}
		s.results = resized(s.results, len(rows)/depth*width)
		score(s.results, width, rows, depth, s.panel)
		k.store(dst.Values[first:], dst.Stride, Matrix{Values: s.results, Rows: dst.Rows, Columns: columns, Stride: width})
	}
}

// wholeTiles returns a matrix as the scorers take it: without gaps, and padded to a multiple of TileRows.
func (s *productScratch) wholeTiles(k *Kernels, m Matrix) []float32 {
	if !m.Transposed && m.Stride == m.Columns && m.Rows%TileRows == 0 {
		return m.Values[:m.Rows*m.Columns]
	}
	s.rows = resized(s.rows, roundUp(m.Rows, TileRows)*m.Columns)
	clear(s.rows[m.Rows*m.Columns:])
	k.store(s.rows, m.Columns, m)
	return s.rows
}

func resized(values []float32, n int) []float32 { return slices.Grow(values[:0], n)[:n] }

func ceilDiv(n, size int) int { return (n + size - 1) / size }

func roundUp(n, size int) int { return ceilDiv(n, size) * size }
