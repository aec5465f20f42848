// Package eigen finds the leading eigenvectors of a sum of outer products, with
// the same bits on every processor and any number of threads. LAPACK's differ.
package eigen

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/products"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// Each iteration shrinks a vector's error by a ratio of two eigenvalues. A ratio
	// near 1 converges slowly, but then either eigenvector serves as well.
	iterations = 24
	// negligible is the share of the trace under which an eigenvalue is rounding.
	negligible = 1e-14
)

// Products is Σ x·xᵀ over some rows x.
type Products struct {
	order, threads int
	device         backend.Backend
	kernels        *simd.Kernels
	// sums is square. Add fills only its upper triangle.
	sums []float64
}

// NewProducts returns an empty sum for rows of the given width. The device may be nil.
func NewProducts(width, threads int, device backend.Backend) *Products {
	return &Products{order: width, threads: threads, device: device, kernels: simd.For(device), sums: make([]float64, width*width)}
}

// Add takes in whole rows. calls is about how many such batches there will be.
func (p *Products) Add(ctx context.Context, rows []float64, calls int) error {
	return products.Add(ctx, p.device, backend.OuterProducts{
		Totals: p.sums, Rows: p.order, Columns: p.order, Left: rows, Threads: p.threads, Calls: calls,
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

// times multiplies each vector by the sums, which are symmetric by now.
func (p *Products) times(ctx context.Context, vectors [][]float64) ([][]float64, error) {
	n, count := p.order, len(vectors)
	byAxis := make([]float64, n*count)
	for k, vector := range vectors {
		for j, value := range vector {
			byAxis[j*count+k] = value
		}
	}
	totals := make([]float64, n*count)
	err := products.Add(ctx, p.device, backend.OuterProducts{
		Totals: totals, Rows: n, Columns: count, Left: p.sums, Right: byAxis, Threads: p.threads, Calls: iterations,
	})
	images := newRows(count, n)
	for k, image := range images {
		for j := range image {
			image[j] = totals[j*count+k]
		}
	}
	return images, err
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
