package stm

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// mostSparseDefaultCells caps units x features in a grid that nobody sized. Prototypes
// are dense, so on wide sparse rows they take more time and memory than the rows do.
const mostSparseDefaultCells = 1 << 24

// IsSparse reports whether the map was trained on rows that stayed sparse. It then
// answers sparse rows in a time that goes by their values which are not 0.
func (m *Model) IsSparse() bool { return m.space.Sparse }

// valuesPerRow is what a prepared row takes beyond what it has as it comes.
func (m *Model) valuesPerRow() int {
	if m.IsSparse() {
		return 1
	}
	return m.space.Width()
}

// sizeSparseGrid takes the place of the usual default, if that would pass mostSparseDefaultCells.
func (f *fitting) sizeSparseGrid() {
	classes := len(f.rows.Data.Classes())
	side := max(3, defaultSide(1, classes), int(math.Sqrt(float64(mostSparseDefaultCells/f.rows.Width()))))
	if f.rows.Sparse && f.onGrid() && f.Grid.Rows == 0 && side < defaultSide(f.rows.Len(), classes) {
		f.sizeGrid(side, f.rows.Len(), 0)
	}
}

// squaredLengths returns that of each prototype, which every sparse distance needs.
func (m *Model) squaredLengths() []float64 {
	lengths := make([]float64, len(m.hits))
	for unit := range lengths {
		lengths[unit] = exact.SquaredLength(m.prototype(unit))
	}
	return lengths
}

// nearestSparse is a sparse map's search for one prepared row, among all units but one, which may be -1.
func (m *Model) nearestSparse(row []float32, except int) (winner int, least float64) {
	indices, values := rows.Listed(nil, nil, row)
	rowLength := exact.SquaredLength(values)
	winner, least = -1, math.Inf(1)
	for unit, length := range m.lengths() {
		squared := exact.SparseDistance(rowLength, length, exact.SparseProduct(indices, values, m.prototype(unit)))
		if squared < least && unit != except {
			winner, least = unit, squared
		}
	}
	return winner, least
}

// sparseDistances is Distances for a sparse map.
func (m *Model) sparseDistances(ctx context.Context, a *assignment) ([]float64, error) {
	const rowsPerTask = 1024
	units := len(m.hits)
	panels := m.kernels.NewSparsePanels(units, m.space.Width())
	if err := panels.Fill(ctx, a.table.Threads, m.prototypes); err != nil {
		return nil, err
	}
	distances := make([]float64, a.table.Len()*units)
	return distances, parallel.Blocks(ctx, a.table.Threads, a.table.Len(), rowsPerTask, func(_, first, end int) {
		panels.Measure(a.table.SparseRows().Between(first, end), func(i, firstUnit int, squared []float64) {
			own := distances[(first+i)*units+firstUnit:]
			for at := range squared {
				own[at] = m.space.Distance(squared[at])
				if a.skipped[first+i] {
					own[at] = math.NaN()
				}
			}
		})
	})
}

// trySparse is try for sparse rows. It takes a candidate at a time, since that is far larger than a row.
func (p pool) trySparse(ctx context.Context, trials []trial, nearest []float64) error {
	return parallel.Blocks(ctx, p.Threads, len(trials), 1, func(_, at, _ int) {
		squaredFrom := p.SquaredTo(trials[at].candidate)
		for i, squared := range nearest {
			trials[at].nearest[i] = min(squared, squaredFrom(i))
		}
	})
}
