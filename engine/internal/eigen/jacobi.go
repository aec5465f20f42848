package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// mostSweeps is never reached in practice: convergence is quadratic.
const mostSweeps = 40

// jacobi rotates a symmetric matrix until it is diagonal, and returns its
// eigenvalues, the largest first, with their eigenvectors.
func jacobi(ctx context.Context, matrix [][]float64) (values []float64, vectors [][]float64, err error) {
	n, trace := len(matrix), 0.0
	rotation, order := newRows(n, n), make([]int, n)
	for k := range n {
		rotation[k][k] = 1
		order[k] = k
		trace += matrix[k][k]
	}
	for sweep, turned := 0, true; turned && sweep < mostSweeps; sweep++ {
		turned = false
		for a := range n {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			for b := range a {
				if math.Abs(matrix[a][b]) > 0x1p-60*trace {
					annul(matrix, rotation, a, b)
					turned = true
				}
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(matrix[b][b], matrix[a][a]) })
	for _, k := range order {
		values, vectors = append(values, matrix[k][k]), append(vectors, rotation[k])
	}
	return values, vectors, nil
}

// annul makes the cells (a, b) and (b, a) zero.
func annul(matrix, rotation [][]float64, a, b int) {
	first := matrix[a][a]
	second := matrix[b][b]
	off := matrix[a][b]
	ratio := (second - first) / (2 * off)
	tangent := math.Copysign(1, ratio) / (math.Abs(ratio) + math.Sqrt(float64(ratio*ratio)+1))
	cosine := 1 / math.Sqrt(float64(tangent*tangent)+1)
	rotate(matrix[a], matrix[b], cosine, tangent*cosine)
	rotate(rotation[a], rotation[b], cosine, tangent*cosine)
	matrix[a][a], matrix[b][b] = first-float64(tangent*off), second+float64(tangent*off)
	matrix[a][b], matrix[b][a] = 0, 0
	for k, row := range matrix {
		row[a], row[b] = matrix[a][k], matrix[b][k]
	}
}

func rotate(a, b []float64, cosine, sine float64) {
	for j, value := range a {
		a[j], b[j] = float64(cosine*value)-float64(sine*b[j]), float64(sine*value)+float64(cosine*b[j])
	}
}
