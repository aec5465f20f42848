package simd

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// A panel has wideSparsePanel units, which fill two cache lines. The units left over go in narrow ones.
const wideSparsePanel, narrowSparsePanel = 32, 8

// sparseValuesAhead is how far ahead of its use a column is asked for.
const sparseValuesAhead = 64

// SparsePanels holds prototypes column by column, so that each value of a sparse row
// reads one short run of memory for many units.
type SparsePanels struct {
	kernels        *Kernels
	units, columns int
	// values has the panel of the units from u on at u·columns.
	values  []float32
	lengths []float64
}

// NewSparsePanels returns panels that are yet to be filled.
func (k *Kernels) NewSparsePanels(units, columns int) *SparsePanels {
	padded := (units + narrowSparsePanel - 1) &^ (narrowSparsePanel - 1)
	return &SparsePanels{k, units, columns, buffer.Large[float32](padded * columns), make([]float64, units)}
}

// widthAt returns that of the panel which starts at a unit.
func (p *SparsePanels) widthAt(first int) int {
	if p.units-first > wideSparsePanel-narrowSparsePanel {
		return wideSparsePanel
	}
	return narrowSparsePanel
}

// Fill lays the prototypes out.
func (p *SparsePanels) Fill(ctx context.Context, threads int, prototypes []float32) error {
	// A wide panel's tile of so many columns stays in the first-level cache.
	const tileColumns = 128
	err := parallel.Blocks(ctx, threads, p.columns, 8*tileColumns, func(_, from, to int) {
		for first := 0; first < p.units; first += p.widthAt(first) {
			width := p.widthAt(first)
			for j := from; j < to; j += tileColumns {
				for unit := first; unit < min(p.units, first+width); unit++ {
					tile := p.values[first*p.columns+j*width+unit-first:]
					for at, value := range prototypes[unit*p.columns:][j:min(to, j+tileColumns)] {
						tile[at*width] = value
					}
				}
			}
		}
	})
	if err != nil {
		return err
	}
	return parallel.Blocks(ctx, threads, p.units, 1+StripValues/p.columns, func(_, first, end int) {
		for unit := first; unit < end; unit++ {
			p.lengths[unit] = exact.SquaredLength(prototypes[unit*p.columns:][:p.columns])
		}
	})
}

// Measure gives visit the exact.SparseDistance from each row to the units from first on, a
// panel at a time and in order of unit. All the rows go by while a panel is in the cache.
func (p *SparsePanels) Measure(rows backend.SparseRows, visit func(i, first int, squared []float64)) {
	rowLengths := make([]float64, rows.Len())
	for i := range rowLengths {
		indices, values := rows.Row(i)
		for _, j := range indices {
			// The kernels check no bounds.
			_ = p.values[:p.columns][j]
		}
		rowLengths[i] = exact.SquaredLength(values)
	}
	products := make([]float64, wideSparsePanel)
	for first := 0; first < p.units; first += p.widthAt(first) {
		width := p.widthAt(first)
		panel := p.values[first*p.columns:][:width*p.columns]
		lengths := p.lengths[first:min(p.units, first+width)]
		squared := products[:len(lengths)]
		for i, rowLength := range rowLengths {
			p.multiply(products[:width], rows, i, panel)
			for at, length := range lengths {
				squared[at] = exact.SparseDistance(rowLength, length, squared[at])
			}
			visit(i, first, squared)
		}
	}
}

func (p *SparsePanels) multiply(products []float64, rows backend.SparseRows, i int, panel []float32) {
	indices, values := rows.Row(i)
	// Columns come in no order that the processor could foresee, and most are not in its cache.
	ahead := rows.Indices[min(rows.Starts[i]+sparseValuesAhead, len(rows.Indices)-len(indices)):]
	switch {
	case !p.kernels.hasAVX2():
		sparseProductsPortable(products, indices, values, panel)
	case len(products) == wideSparsePanel:
		sparseProducts32AVX2(products, indices, ahead, values, panel)
	default:
		sparseProducts8AVX2(products, indices, ahead, values, panel)
	}
}

// sparseProductsPortable keeps eight sums at a time in registers.
func sparseProductsPortable(products []float64, indices []int32, values, panel []float32) {
	for first := 0; first < len(products); first += narrowSparsePanel {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k, j := range indices {
			x := float64(values[k])
			w := (*[narrowSparsePanel]float32)(panel[int(j)*len(products)+first:])
			s0 += x * float64(w[0])
			s1 += x * float64(w[1])
			s2 += x * float64(w[2])
			s3 += x * float64(w[3])
			s4 += x * float64(w[4])
			s5 += x * float64(w[5])
			s6 += x * float64(w[6])
			s7 += x * float64(w[7])
		}
		copy(products[first:], []float64{s0, s1, s2, s3, s4, s5, s6, s7})
	}
}
