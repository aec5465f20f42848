package layer

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gorgonia.org/gorgonia"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// BLAS returns gonum's routines with a faster product of float32 matrices, for
// [gorgonia.Use]. It runs on the host, with a backend's kernels and threads; nil
// is the default CPU. Its results do not depend on the number of threads.
func BLAS(device backend.Backend) gorgonia.BLAS {
	kernels, threads := simd.For(device), parallel.Threads(device)
	return &fastBLAS{multipliers: sync.Pool{New: func() any { return kernels.NewMultiplier(threads) }}}
}

type fastBLAS struct {
	gonum.Implementation
	multipliers sync.Pool
}

// Sgemm sets C to alpha·A·B + beta·C. It leaves to gonum all but the plain product,
// which is all that gorgonia asks for, and so also the complaints about wrong sizes.
func (f *fastBLAS) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	left, leftFits := matrixOf(a, m, k, lda, tA)
	right, rightFits := matrixOf(b, k, n, ldb, tB)
	dst, dstFits := matrixOf(c, m, n, ldc, blas.NoTrans)
	if alpha != 1 || beta != 0 || !leftFits || !rightFits || !dstFits {
		f.Implementation.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	multiplier := f.multipliers.Get().(*simd.Multiplier)
	defer f.multipliers.Put(multiplier)
	multiplier.Multiply(dst, left, right, nil)
}

func matrixOf(values []float32, rows, columns, stride int, t blas.Transpose) (m simd.Matrix, fits bool) {
	if t == blas.Trans {
		m, fits = matrixOf(values, columns, rows, stride, blas.NoTrans)
		return m.T(), fits
	}
	fits = t == blas.NoTrans && rows > 0 && columns > 0 && stride >= columns && len(values) >= (rows-1)*stride+columns
	return simd.Matrix{Values: values, Rows: rows, Columns: columns, Stride: stride}, fits
}
