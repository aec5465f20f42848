package sniff

import "slices"

// DoubledTabs mends rows in which someone typed a second tab to line the cells
// up. The zero value mends none, and is that of a table that has empty cells.
type DoubledTabs struct {
	// width is the number of values in each row.
	width int
	// most is the number of cells up to which a row is left alone.
	most int
}

func countFilled(cells [][]byte) (count int) {
	for _, cell := range cells {
		if isFilled(cell) {
			count++
		}
	}
	return count
}

// findDoubledTabs wants every row to have as many values as the fullest. Were some
// short of a value, an empty cell could be a gap as well as a second tab.
func findDoubledTabs(rows []Row) DoubledTabs {
	rows = slices.DeleteFunc(slices.Clone(aboveNotes(rows)), Row.isComment)
	width := 0
	for _, r := range rows {
		width = max(width, countFilled(r.Cells))
	}
	isFull := func(r Row) bool { return countFilled(r.Cells) == width }
	if width < 2 {
		return DoubledTabs{}
	}
	// A title and a header may have fewer.
	top := slices.IndexFunc(rows, isFull)
	for at, r := range rows {
		if !isFull(r) && at > top && !r.hasOnlyUnits() || !isFull(r) && len(r.Cells) >= width && len(r.Cell(0)) > 0 && r.hasNumbers() {
			return DoubledTabs{}
		}
	}
	rows = slices.DeleteFunc(rows, func(r Row) bool { return !isFull(r) })
	first := rows[0]
	sameLength := !slices.ContainsFunc(rows, func(r Row) bool { return len(r.Cells) != len(first.Cells) })
	sameEnd := !slices.ContainsFunc(rows, func(r Row) bool { return FilledWidth(r.Cells) != FilledWidth(first.Cells) })
	switch {
	case !sameLength && !sameEnd:
		return DoubledTabs{width: width, most: width}
	case sameEnd && FilledWidth(first.Cells) == width:
		// A sheet pads all its rows to one length, so a row of that length has no second tab.
		return DoubledTabs{width: width, most: len(first.Cells)}
	}
	return DoubledTabs{}
}

// Mend takes the empty cells out of a row that is too long by just those.
func (d DoubledTabs) Mend(cells [][]byte) (_ [][]byte, mended bool) {
	if d.width == 0 || len(cells) <= d.most || FilledWidth(cells) == d.width || countFilled(cells) != d.width {
		return cells, false
	}
	return slices.DeleteFunc(cells, func(cell []byte) bool { return !isFilled(cell) }), true
}

// mendRows changes the rows in place.
func (d DoubledTabs) mendRows(rows []Row) []Row {
	for i := range rows {
		rows[i].Cells, _ = d.Mend(rows[i].Cells)
	}
	return rows
}
