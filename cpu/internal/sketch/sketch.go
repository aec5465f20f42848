// Package sketch shortens rows to a few int16 whose distances, but for a known
// allowance, never exceed those of the rows. A unit whose sketch is far from a
// row's therefore cannot win it, and exact integer products say which those are.
//
// Every step leaves distances as they were or shrinks them:
//
//  1. Scale, and draw a row outside a ball in onto its surface.
//  2. Optionally project on a matrix A of norm at most 1, and append the length
//     of what A misses, √(|x|² - |Ax|²). That length is |Bx| for the B with
//     AᵀA + BᵀB = I, so A need not be orthonormal, nor its axes the best ones.
//
// Each ends by rounding to whole numbers, which is what the allowance covers.
package sketch

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// radius leaves room in an int16, and in an int32 for products, after rounding.
	radius = 32000
	// MostColumns keeps rounding within that room.
	MostColumns = 1 << 16
	// Width is that of a projected sketch: the axes, and the missed length.
	Width = 64
	// leastMissed keeps the square root away from 0, where it magnifies rounding.
	leastMissed = 256
	// aboveAnyScore is still under that of the padding.
	aboveAnyScore = 1.7e9
)

// Maker makes sketches. It never changes, so goroutines may share it.
type Maker struct {
	kernels *simd.Kernels
	columns int
	scale   float64
	// axes is nil if there is no projection. shrink times it has norm at most 1.
	axes   *simd.SketchPanels
	shrink float64
	// allowance is the most that rounding adds to the distance of two sketches.
	allowance float64
}

// New returns a Maker that keeps every column, scaled to suit a sample of the
// rows; nil if their size or width is out of its range.
func New(kernels *simd.Kernels, sample []float32, columns int) *Maker {
	var norms []float32
	for row := range slices.Chunk(sample, columns) {
		norms = append(norms, kernels.Norm(row))
	}
	slices.Sort(norms)
	// A few outliers must not coarsen all the other rows.
	typical := math.Sqrt(float64(norms[len(norms)*31/32]))
	if columns > MostColumns || !(typical > 1e-12 && typical < 1e12) {
		return nil
	}
	return &Maker{kernels: kernels, columns: columns, scale: radius / (1.5 * typical), allowance: roundingAllowance(columns)}
}

// roundingAllowance is a half in each column of each of two vectors, and spare
// for the float32 arithmetic before it.
func roundingAllowance(columns int) float64 { return math.Sqrt(float64(columns)) + 2 }

// Width returns the length of a sketch.
func (m *Maker) Width() int {
	if m.axes != nil {
		return Width
	}
	return m.scaledWidth()
}

func (m *Maker) scaledWidth() int { return (m.columns + simd.SketchStep - 1) &^ (simd.SketchStep - 1) }

// Threshold returns a score that no unit exceeds whose squared distance from a
// row is at most reach. norm is the squared length of the row's sketch. A unit
// scores half the squared length of its sketch, less the product of the two.
func (m *Maker) Threshold(reach float64, norm int32) float32 {
	return scoreAt(math.Sqrt(reach)*m.scale+m.allowance, norm)
}

// Faithful reports whether a sketch of that squared length lost nothing but to
// rounding, so that it bounds distances from above too.
func (m *Maker) Faithful(norm int32) bool { return m.axes == nil && norm < 0.98*radius*radius }

// ThresholdBeside is Threshold for the distance of a unit with the given score,
// where both its sketch and the row's are faithful.
func (m *Maker) ThresholdBeside(score float32, norm int32) float32 {
	// A score was halved, and then narrowed to float32.
	const rounding = 130
	return scoreAt(math.Sqrt(float64(norm)+2*float64(score)+rounding)+2*m.allowance, norm)
}

// scoreAt returns the score of a sketch at some distance from a row's, or a little more.
func scoreAt(limit float64, norm int32) float32 {
	if threshold := (limit*limit-float64(norm))/2 + 1; threshold < aboveAnyScore {
		return float32(threshold)
	}
	return aboveAnyScore
}

// Writer is one goroutine's scratch space for making sketches.
type Writer struct {
	*Maker
	origin, products []float32
	scaled           []int16
}

// NewWriter returns a Writer.
func (m *Maker) NewWriter() *Writer {
	w := &Writer{Maker: m, origin: make([]float32, m.columns)}
	if m.axes != nil {
		w.scaled, w.products = make([]int16, tileRows*m.scaledWidth()), make([]float32, tileRows*m.axes.Stride)
	}
	return w
}

// tileRows are projected at a time.
const tileRows = 2 * simd.TileRows

// Write makes as many sketches as there are norms, and gives their squared lengths.
func (w *Writer) Write(sketches []int16, norms []int32, row func(i int) []float32) {
	width := w.scaledWidth()
	if w.axes == nil {
		for i := range norms {
			norms[i] = w.scaleRow(sketches[i*width:], row(i))
		}
		return
	}
	for first := 0; first < len(norms); first += tileRows {
		count := min(tileRows, len(norms)-first)
		for i := range count {
			norms[first+i] = w.scaleRow(w.scaled[i*width:], row(first+i))
		}
		w.axes.Score(w.products, w.scaled)
		for i := range count {
			norms[first+i] = w.finishProjection(sketches[(first+i)*Width:], w.products[i*w.axes.Stride:][:Width], norms[first+i])
		}
	}
}

func (w *Writer) scaleRow(dst []int16, row []float32) int32 {
	scale := w.scale
	if !(float64(w.kernels.Norm(row))*scale*scale < 0.9*radius*radius) {
		scale = min(scale, radius/math.Sqrt(w.kernels.Distance(row, w.origin)))
	}
	return w.kernels.Quantise(dst, row, float32(scale))
}

// finishProjection takes a row's products with the axes, and one spare cell.
func (w *Writer) finishProjection(dst []int16, products []float32, norm int32) int32 {
	products[Width-1] = 0
	kept := w.kernels.Distance(products, w.origin[:Width]) * w.shrink * w.shrink
	products[Width-1] = float32(math.Sqrt(max(float64(norm)-kept, leastMissed*leastMissed)) / w.shrink)
	return w.kernels.Quantise(dst, products, float32(w.shrink))
}
