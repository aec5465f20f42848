package exact

import "github.com/topolearn/topolearn/engine/backend"

// The product of two float32 values is exact in float64, so fusing it with a sum changes nothing.

// SquaredLength sums the squares in order, so zeros among the values make no difference.
func SquaredLength(values []float32) (total float64) {
	for _, value := range values {
		total += float64(value) * float64(value)
	}
	return total
}

// SparseProduct is that of a sparse row and a dense one.
func SparseProduct(indices []int32, values, dense []float32) (total float64) {
	for k, j := range indices {
		total += float64(values[k]) * float64(dense[j])
	}
	return total
}

// SparseDistance is the reference squared distance of a sparse row from a prototype, given
// their squared lengths and their product. It is exactly 0 if the two are equal.
func SparseDistance(rowLength, prototypeLength, product float64) float64 {
	squared := (rowLength + prototypeLength) - float64(2*product)
	if squared < 0 {
		return 0
	}
	return squared
}

// AddSparseRow adds a multiple of a sparse row to sums, as AddRow would with its zeros filled in.
func AddSparseRow(f backend.FixedPoint, sums []int64, indices []int32, values []float32, weight float64) {
	shift := float64(uint64(1) << f.Bits)
	for k, j := range indices {
		rest := float64(float64(float64(values[k])*f.Scales[j]) * weight)
		for limb := range f.Limbs {
			whole := (rest + Rounder) - Rounder
			sums[limb*len(f.Scales)+int(j)] += int64(whole)
			rest = float64((rest - whole) * shift)
		}
	}
}
