package dataset

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/internal/collective"
)

// MostExpandedCells is the limit on rows times columns for sparse rows whose zeros must be filled in.
const MostExpandedCells = 1 << 30

// CheckExpansion refuses sparse rows that are past MostExpandedCells. what names
// the model or the setting that needs their zeros, and mend says how to do without it.
func (l *Large) CheckExpansion(what, mend string) error {
	columns := len(l.outline.schema.Columns)
	if !l.outline.IsSparse() || float64(l.rows)*float64(columns) <= MostExpandedCells {
		return nil
	}
	return l.outline.Errorf(-1, "%s needs the zeros of sparse rows filled in, and %d rows of %d columns pass the limit of %d cells for that: %s",
		what, l.rows, columns, MostExpandedCells, mend)
}

// Expanded returns the same rows in parts that are still small once the zeros of
// sparse ones are filled in. It shares l's rows, and needs no closing.
func (l *Large) Expanded() *Large {
	if !l.outline.IsSparse() {
		return l
	}
	expanded := l.borrow()
	expanded.expands = true
	return expanded
}

// Density returns the share of all ranks' cells that are held: 1 unless the rows are sparse.
func (l *Large) Density(ctx context.Context) (float64, error) {
	if !l.outline.IsSparse() {
		return 1, nil
	}
	held := []int{0}
	for part, err := range l.share.parts() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		}
		_, indices := part.Pattern()
		held[0] += len(indices)
	}
	err := collective.Add(ctx, l.options.Ranks, held)
	return float64(held[0]) / float64(l.rows) / float64(len(l.outline.schema.Columns)), err
}

// rowsWithin returns how many rows take about so many bytes, with sparse ones left as they are.
func (d *Dataset) rowsWithin(bytes, width int) int {
	if !d.IsSparse() {
		return denseRowsWithin(bytes, width)
	}
	// Each part costs time and room for every column, whatever its rows.
	const leastBytesPerColumn = 64
	// An entry is a float64 and its int32 index.
	const entryBytes = 12
	_, indices := d.Pattern()
	rowBytes := entryBytes*len(indices)/d.rows + rowOverheadBytes
	return max(1, max(bytes, leastBytesPerColumn*width)/rowBytes)
}

// rowOverheadBytes allows for what a row has besides its values, such as its label and its position.
const rowOverheadBytes = 32

func denseRowsWithin(bytes, width int) int { return max(1, bytes/(8*width+rowOverheadBytes)) }
