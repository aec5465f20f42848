// Package somoclu writes a map's results in the text formats of Somoclu, which
// the Databionic ESOM Tools also read.
package somoclu

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/internal/fileout"
)

// Grid is the size of a map. Unit u is at row u / Columns and column u % Columns.
type Grid struct{ Rows, Columns int }

// Weights writes a .wts file: a prototype a line, in unit order.
func (g Grid) Weights(w io.Writer, prototypes [][]float64) error {
	return g.write(w, fmt.Sprintf("%%%d\n", len(prototypes[0])), slices.Values(prototypes))
}

// UMatrix writes a .umx file: a line for each row of the grid.
func (g Grid) UMatrix(w io.Writer, distances []float64) error {
	return g.write(w, "", slices.Chunk(distances, g.Columns))
}

// Winner is the unit that a row of data went to.
type Winner struct{ Row, Unit int }

// BestMatches writes a .bm file: each row's number, then its winner's grid row and column.
func (g Grid) BestMatches(w io.Writer, winners []Winner) error {
	return g.write(w, fmt.Sprintf("%%%d\n", len(winners)), func(yield func([]float64) bool) {
		for _, winner := range winners {
			if !yield([]float64{float64(winner.Row), float64(winner.Unit / g.Columns), float64(winner.Unit % g.Columns)}) {
				return
			}
		}
	})
}

func (g Grid) write(w io.Writer, counts string, lines iter.Seq[[]float64]) error {
	if _, err := fmt.Fprintf(w, "%%%d %d\n%s", g.Rows, g.Columns, counts); err != nil {
		return err
	}
	for line := range lines {
		cells := make([]string, len(line))
		for j, value := range line {
			cells[j] = fileout.Number(value)
		}
		if _, err := fmt.Fprintln(w, strings.Join(cells, " ")); err != nil {
			return err
		}
	}
	return nil
}
