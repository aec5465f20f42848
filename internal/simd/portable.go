package simd

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/topolearn/topolearn/internal/exact"
)

// gonum starts goroutines of its own for a product of four or more 64x64
// blocks. Staying under that leaves the number of threads to the caller.
const (
	serialRows  = 64
	serialUnits = 3 * 64
)

func portable() *Kernels {
	k := &Kernels{
		Name: "portable", lanes: 4,
		lowest: slices.Min[[]float32], below: belowPortable, distance: exact.Distance, norm: normPortable,
		widen: widenPortable, addFixed: addFixedPortable, addBytes: addBytesPortable, addScaled: addScaledPortable, approach: approachPortable,
		sketchScorers: []sketchScorer{scoreSketchPortable}, sketchLanes: 4, quantise: quantisePortable, roughDistance: roughDistancePortable,
		pixelDistance: pixelDistancePortable, rank: rankPortable,
	}
	k.combine = k.combineByRows
	k.distances = k.distancesOneByOne
	k.narrowKernels = narrowKernels{
		interleave: interleavePortable, spend: spendPortable, scoreGroup: scoreGroupPortable, loosen: loosenPortable,
		moveRows: k.moveRowByRow, toFloat64: toFloat64Portable, rescale: rescalePortable, place: placePortable, sizes: sizesPortable,
		addTwice: addTwicePortable,
	}
	for range serialUnits / k.lanes {
		k.scorers = append(k.scorers, scorePortable)
	}
	return k
}

func (k *Kernels) distancesOneByOne(squared []float64, rows []float32, listed []int32, prototypes []float32, units []int32, columns int) {
	for at := range squared {
		squared[at] = k.Distance(rows[int(listed[at])*columns:][:columns], prototypes[int(units[at])*columns:])
	}
}

func scorePortable(scores []float32, stride int, rows []float32, columns int, panel []float32) {
	width, count := len(panel)/(columns+1), len(rows)/columns
	for i := range count {
		copy(scores[i*stride:], panel[:width])
	}
	for first := 0; first < count; first += serialRows {
		gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, min(serialRows, count-first), width, columns,
			1, rows[first*columns:], columns, panel[width:], width, 1, scores[first*stride:], stride)
	}
}

// scoreSketchPortable takes a panel of four units.
func scoreSketchPortable(scores []float32, stride int, rows []int16, pairs int, panel []int32) {
	for i := range len(rows) / (2 * pairs) {
		row := rows[2*pairs*i:][:2*pairs]
		s0 := panel[0]
		s1 := panel[1]
		s2 := panel[2]
		s3 := panel[3]
		for j := range pairs {
			low := int32(row[2*j])
			high := int32(row[2*j+1])
			w := (*[4]int32)(panel[4*(j+1):])
			s0 += low*int32(int16(w[0])) + high*(w[0]>>16)
			s1 += low*int32(int16(w[1])) + high*(w[1]>>16)
			s2 += low*int32(int16(w[2])) + high*(w[2]>>16)
			s3 += low*int32(int16(w[3])) + high*(w[3]>>16)
		}
		*(*[4]float32)(scores[i*stride:]) = [4]float32{float32(s0), float32(s1), float32(s2), float32(s3)}
	}
}

func quantisePortable(sketch []int16, row []float32, scale float32) (total int32) {
	for j, value := range row {
		whole := int32(math.RoundToEven(float64(value * scale)))
		sketch[j], total = int16(whole), total+whole*whole
	}
	return total
}

func roughDistancePortable(x, w []float32) (total float32) {
	for j, value := range x {
		total += (value - w[j]) * (value - w[j])
	}
	return total
}

func belowPortable(units []int32, scores []float32, threshold float32) (found int) {
	for unit, score := range scores {
		if score <= threshold {
			units[found] = int32(unit)
			found++
		}
	}
	return found
}

func normPortable(row []float32) (total float32) {
	for _, value := range row {
		total += value * value
	}
	return total
}

func widenPortable(row []float32, bytes []uint8, offsets []float32) {
	for j := range row {
		row[j] = float32(bytes[j]) - offsets[j]
	}
}

func addFixedPortable(sums []int64, row []float32, scales []float64, sign, rounder float64) {
	for j, value := range row {
		rounded := float64(float64(value)*scales[j]*sign) + rounder
		sums[j] += int64(math.Float64bits(rounded) - math.Float64bits(rounder))
	}
}

func addBytesPortable(sums []int64, bytes []uint8, offsets []int64, sign int64) {
	for j, value := range bytes {
		sums[j] += sign * (int64(value) - offsets[j])
	}
}

func addScaledPortable(totals []float64, weight float64, values []float64) {
	for j := range totals {
		totals[j] += float64(weight * values[j])
	}
}

func approachPortable(w, x []float32, share, flush float32) {
	for j, value := range w {
		w[j] = value + float32(share*(x[j]-value+flush-flush))
	}
}
