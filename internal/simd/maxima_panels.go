package simd

import "math"

// MaximaPanels holds prototypes for a search by Manhattan distance. Since |x - w| is 2·max(x, w) - x - w,
// the score Σmax(x, w) - Σw/2 ranks the units, with two operations for each value in place of three.
type MaximaPanels struct {
	layout[float32]
	lanes int
	// sizes holds each prototype's Σ|w|. A score is off by at most slack·(Σ|x| + Σ|w|).
	sizes          []float64
	slack, largest float64
}

var maximaScorers = [...]scorer{scoreMaxima1AVX2, scoreMaxima2AVX2, scoreMaxima3AVX2}

// NewMaximaPanels returns room for a number of prototypes.
func (k *Kernels) NewMaximaPanels(units, columns int) *MaximaPanels {
	// AVX-512 runs the kernels of AVX2.
	lanes := min(k.lanes, 8)
	return &MaximaPanels{
		layout: newLayout[float32](k, units, columns, lanes, len(maximaScorers)), lanes: lanes,
		sizes: make([]float64, units), slack: float64(columns+8) * 0x1p-23,
	}
}

// Pack lays out the prototypes, units x columns. Each score is lowered by its
// prototype's part of the error, so that a far prototype blurs no other's.
func (p *MaximaPanels) Pack(prototypes []float32) {
	p.largest = 0
	p.eachLane(func(unit int, lane []float32, step int) {
		if unit >= len(p.sizes) {
			lane[0] = float32(math.Inf(1))
			return
		}
		var total, size float64
		for j, value := range prototypes[unit*p.columns:][:p.columns] {
			lane[(j+1)*step] = value
			total += float64(value)
			size += math.Abs(float64(value))
		}
		lane[0] = float32(-total/2 - p.slack*size)
		p.sizes[unit] = size
		p.largest = max(p.largest, size)
	})
}

// Score writes Stride scores for each of the rows, whose number is a positive multiple of TileRows.
func (p *MaximaPanels) Score(scores, rows []float32) {
	p.checkTiles(scores, len(rows)/p.columns)
	for index := range len(p.starts) - 1 {
		first, width, panel := p.panel(index)
		kernel := scoreMaximaPortable
		if p.kernels.hasAVX2() {
			kernel = maximaScorers[width/p.lanes-1]
		}
		kernel(scores[first:], p.Stride, rows, p.columns, panel)
	}
}

func scoreMaximaPortable(scores []float32, stride int, rows []float32, columns int, panel []float32) {
	width := len(panel) / (columns + 1)
	for i := range len(rows) / columns {
		sums := scores[i*stride:][:width]
		copy(sums, panel)
		for j, value := range rows[i*columns:][:columns] {
			for lane, cell := range panel[(j+1)*width:][:width] {
				sums[lane] += max(value, cell)
			}
		}
	}
}

// Holds reports whether the scores of a row of that squared length can be trusted.
func (p *MaximaPanels) Holds(norm float32) bool {
	return p.slack < 0.1 && norm <= math.MaxFloat32 && p.largest < 0x1p120
}

// Threshold returns the highest score that the nearest unit can have, given some unit's.
func (p *MaximaPanels) Threshold(score float32, unit int32, norm float32) float32 {
	// Σ|x| is at most this, even if the squares have underflowed.
	rowSize := math.Sqrt(float64(p.columns)*float64(norm)) + float64(p.columns)*0x1p-63
	threshold := float32(float64(score) + 2*p.slack*(rowSize+p.sizes[unit]))
	return math.Nextafter32(threshold, math.MaxFloat32)
}
