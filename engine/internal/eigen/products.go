// Package eigen finds the leading eigenvectors of a sum of outer products, with
// the same bits on every processor and any number of threads. LAPACK's differ.
package eigen

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// A tile of this many rows and columns stays in the first-level cache.
	tileRows, tileColumns = 64, 32
	// Each iteration shrinks a vector's error by a ratio of two eigenvalues. A ratio
	// near 1 converges slowly, but then either eigenvector serves as well.
	iterations = 24
	// negligible is the share of the trace under which an eigenvalue is rounding.
	negligible = 1e-14
)

// Products is Σ x·xᵀ over some rows x.
type Products struct {
	order, threads int
	kernels        *simd.Kernels
	// sums is square. Add fills only the tiles on and above its diagonal.
	sums []float64
}

// NewProducts returns an empty sum for rows of the given width.
func NewProducts(width, threads int, kernels *simd.Kernels) *Products {
	return &Products{order: width, threads: threads, kernels: kernels, sums: make([]float64, width*width)}
}

// Add takes in whole rows.
func (p *Products) Add(ctx context.Context, rows []float64) error {
	n, count := p.order, len(rows)/p.order
	return parallel.Blocks(ctx, p.threads, n, tileColumns, func(_, left, right int) {
		// The longest strips go first, so that the threads finish together.
		left, right = n-right, n-left
		var columns [tileColumns][tileRows]float64
		var tile [tileRows * tileColumns]float64
		for first := 0; first < count; first += tileRows {
			height := min(tileRows, count-first)
			for k := range height {
				copy(tile[k*tileColumns:], rows[(first+k)*n:][left:right])
			}
			for top := 0; top < right; top += tileColumns {
				bottom := min(right, top+tileColumns)
				for k := range height {
					for j, value := range rows[(first+k)*n:][top:bottom] {
						columns[j][k] = value
					}
				}
				for j := top; j < bottom; j++ {
					p.kernels.Combine(p.sums[j*n:][left:right], columns[j-top][:height], tile[:], tileColumns)
				}
			}
		}
	})
}

// Leading returns count eigenvectors, the largest eigenvalue's first, and their
// share of the trace. One whose eigenvalue is 0 is all zeros.
func (p *Products) Leading(ctx context.Context, count int) (vectors [][]float64, share float64, err error) {
	n, trace := p.order, 0.0
	for j := range n {
		trace += p.sums[j*n+j]
		for k := range j {
			p.sums[j*n+k] = p.sums[k*n+j]
		}
	}
	basis, err := p.leadingSpace(ctx, min(n, 2*count+10))
	if err != nil {
		return nil, 0, err
	}
	images, err := p.times(ctx, basis)
	if err != nil {
		return nil, 0, err
	}
	// Rayleigh-Ritz: the eigenvectors of the matrix projected on the basis are the best in its span.
	reduced := newRows(len(basis), len(basis))
	for a := range basis {
		for b := range a + 1 {
			reduced[a][b] = dot(basis[a], images[b])
			reduced[b][a] = reduced[a][b]
		}
	}
	values, blends, err := jacobi(ctx, reduced)
	if err != nil {
		return nil, 0, err
	}
	vectors = newRows(count, n)
	for k, vector := range vectors {
		if values[k] <= negligible*trace {
			break
		}
		share += values[k] / trace
		for b, weight := range blends[k] {
			p.kernels.AddScaled(vector, weight, basis[b])
		}
	}
	return vectors, share, nil
}

// leadingSpace returns an orthonormal basis, found by subspace iteration.
func (p *Products) leadingSpace(ctx context.Context, size int) (basis [][]float64, err error) {
	basis = newRows(size, p.order)
	if size == p.order {
		for k := range basis {
			basis[k][k] = 1
		}
		return basis, nil
	}
	for k, vector := range basis {
		for j := range vector {
			vector[j] = exact.NewRandom(0, "basis").Fork(k).Uniform(j) - 0.5
		}
	}
	for range iterations {
		if basis, err = p.times(ctx, basis); err != nil {
			return nil, err
		}
		Orthonormalise(p.kernels, basis)
	}
	return basis, nil
}

func (p *Products) times(ctx context.Context, vectors [][]float64) ([][]float64, error) {
	n, images := p.order, newRows(len(vectors), p.order)
	return images, parallel.Blocks(ctx, p.threads, n, tileColumns, func(_, left, right int) {
		for top := 0; top < n; top += tileRows {
			for k, vector := range vectors {
				p.kernels.Combine(images[k][left:right], vector[top:min(n, top+tileRows)], p.sums[top*n+left:], n)
			}
		}
	})
}

// Orthonormalise is Gram and Schmidt's process, done twice for each vector. One
// that lies in the span of those before it becomes zeros.
func Orthonormalise(kernels *simd.Kernels, vectors [][]float64) {
	for k, vector := range vectors {
		var squares [2]float64
		for pass := range squares {
			for _, other := range vectors[:k] {
				kernels.AddScaled(vector, -dot(vector, other), other)
			}
			squares[pass] = dot(vector, vector)
		}
		factor := 0.0
		if squares[1] > squares[0]/4 && squares[1] > 0x1p-900 {
			factor = 1 / math.Sqrt(squares[1])
		}
		for j := range vector {
			vector[j] *= factor
		}
	}
}

func newRows(count, width int) [][]float64 {
	rows := make([][]float64, count)
	for k := range rows {
		rows[k] = make([]float64, width)
	}
	return rows
}

func dot(a, b []float64) float64 {
	var totals [4]float64
	for j, value := range a {
		totals[j%4] += float64(value * b[j])
	}
	return (totals[0] + totals[2]) + (totals[1] + totals[3])
}
