package simd

import (
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// Move adds a row to a cell's sums, or with a sign of -1 takes it away.
type Move = [3]int32

// The fields of a Move.
const (
	MoveCell = iota
	MoveRow
	MoveSign
)

// sumsPerVector divides the padded columns of a SumTable, and the room for its count.
const sumsPerVector = 4

// SumTable holds the sums of one limb for every cell, side by side, so that one call moves many rows.
type SumTable struct {
	kernels *Kernels
	columns int
	// scales is padded with zeros.
	scales []float64
	// cells holds, for each, the padded totals and then the count.
	cells []int64
}

// SumTableBytes returns the size of a table.
func SumTableBytes(cells, columns int) int { return 8 * cells * (paddedSums(columns) + sumsPerVector) }

func paddedSums(columns int) int { return (columns + sumsPerVector - 1) &^ (sumsPerVector - 1) }

// NewSumTable returns a table of zeros, for a FixedPoint of one limb.
func (k *Kernels) NewSumTable(cells int, f backend.FixedPoint) *SumTable {
	columns := len(f.Scales)
	return &SumTable{
		kernels: k, columns: columns, cells: make([]int64, SumTableBytes(cells, columns)/8),
		scales: slices.Concat(f.Scales, make([]float64, paddedSums(columns)-columns)),
	}
}

// Move is exact.AddRow for each move, and counts them.
func (t *SumTable) Move(rows []float32, moves []Move) {
	if len(moves) > 0 {
		t.kernels.moveRows(t.cells, rows, t.columns, t.scales, moves, exact.Rounder)
	}
}

// Drain adds a cell's totals, followed by its count, to sums, and clears it.
func (t *SumTable) Drain(cell int, sums []int64) {
	own := t.cells[cell*(len(t.scales)+sumsPerVector):][:len(t.scales)+1]
	for j, total := range own[:t.columns] {
		sums[j] += total
	}
	sums[t.columns] += own[len(t.scales)]
	clear(own)
}

func (k *Kernels) moveRowByRow(table []int64, rows []float32, columns int, scales []float64, moves []Move, _ float64) {
	fixed := backend.FixedPoint{Scales: scales, Limbs: 1}
	for _, move := range moves {
		cell := table[int(move[MoveCell])*(len(scales)+sumsPerVector):]
		k.AddRow(fixed, cell, rows[int(move[MoveRow])*columns:][:columns], int64(move[MoveSign]))
		cell[len(scales)] += int64(move[MoveSign])
	}
}
