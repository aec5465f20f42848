package simd

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// A kernel scores termRows rows against a panel of termUnits units.
const termRows, termUnits = 2, 32

// TermPanels holds prototypes for the distances from rows with gaps.
// A score is the float32 sum of a distance's terms. None of them
// is negative, so its error is a small share of the score itself.
type TermPanels struct {
	layout[float32]
	units     int
	manhattan bool
}

// NewTermPanels returns room for a number of prototypes.
func (k *Kernels) NewTermPanels(units, columns int, measure backend.Measure) *TermPanels {
	stride := (units + termUnits - 1) / termUnits * termUnits
	cells := layout[float32]{kernels: k, columns: columns, Stride: stride, cells: make([]float32, stride*columns)}
	return &TermPanels{cells, units, measure.Manhattan}
}

// Pack lays out the prototypes, units x columns.
func (p *TermPanels) Pack(prototypes []float32) {
	for unit := range p.units {
		lane := p.cells[unit/termUnits*termUnits*p.columns+unit%termUnits:]
		for j, value := range prototypes[unit*p.columns:][:p.columns] {
			lane[j*termUnits] = value
		}
	}
}

// TermRows is some rows to score, one after another, with their columns' factors.
type TermRows struct{ values, factors []float32 }

// Clear keeps only their memory.
func (t *TermRows) Clear() {
	t.values = t.values[:0]
	t.factors = t.factors[:0]
}

// Add takes in the row of a ruler that is not plain.
func (t *TermRows) Add(r *Ruler) {
	t.values = append(t.values, r.row...)
	t.factors = append(t.factors, r.factors...)
}

// Score returns Stride scores for each row, in dst if that has room. The padding scores
// +Inf, and a unit's score is finite even if its sum overflows.
func (p *TermPanels) Score(dst []float32, rows *TermRows) []float32 {
	count := len(rows.values) / p.columns
	padded := (count + termRows - 1) / termRows * termRows
	values := slices.Grow(rows.values, p.columns)[:padded*p.columns]
	factors := slices.Grow(rows.factors, p.columns)[:padded*p.columns]
	scores := slices.Grow(dst[:0], padded*p.Stride)[:padded*p.Stride]
	kernel := p.kernel()
	for first := 0; first < p.Stride; first += termUnits {
		for i := 0; i < padded; i += termRows {
			kernel(scores[i*p.Stride+first:], p.Stride, values[i*p.columns:], factors[i*p.columns:], p.columns, p.cells[first*p.columns:])
		}
	}
	for own := range slices.Chunk(scores, p.Stride) {
		for unit, score := range own[:p.units] {
			if !(score <= math.MaxFloat32) {
				own[unit] = math.MaxFloat32
			}
		}
		for padding := p.units; padding < p.Stride; padding++ {
			own[padding] = float32(math.Inf(1))
		}
	}
	return scores[:count*p.Stride]
}

func (p *TermPanels) kernel() func(scores []float32, stride int, rows, factors []float32, columns int, panel []float32) {
	switch {
	case !p.kernels.hasAVX2():
		return p.scorePortable
	case p.manhattan:
		return scoreSizesAVX2
	}
	return scoreSquaresAVX2
}

func (p *TermPanels) scorePortable(scores []float32, stride int, rows, factors []float32, columns int, panel []float32) {
	for r := range termRows {
		var sums [termUnits]float32
		for j, value := range rows[r*columns:][:columns] {
			factor := factors[r*columns+j]
			for lane, cell := range (*[termUnits]float32)(panel[j*termUnits:]) {
				d := value - cell
				if p.manhattan {
					sums[lane] += factor * math.Float32frombits(math.Float32bits(d)&math.MaxInt32)
				} else {
					sums[lane] += factor * d * d
				}
			}
		}
		copy(scores[r*stride:], sums[:])
	}
}

// Threshold returns the highest score that the nearest unit can have, given the lowest of all.
func (p *TermPanels) Threshold(lowest float32) float32 {
	// A term is rounded up to four times, and once more for each that is added after it. Either
	// of two scores may be off by that much, and by what underflow takes from each term.
	roundings := float64(p.columns+8) * 0x1p-24
	if roundings > 0.125 {
		return math.MaxFloat32
	}
	return float32(min(math.MaxFloat32, float64(lowest)*(1+4*roundings)+roundings*0x1p-100))
}
