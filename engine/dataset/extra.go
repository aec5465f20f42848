package dataset

// TextColumn is a column of the source, with its cells as they were written.
type TextColumn struct {
	Name  string
	Cells []string
	// Values holds the cells as numbers, NaN for a missing one; nil if any is a word.
	Values []float64
	// Input names the dataset's column that was read from these cells, if any. It differs
	// from Name where a model's columns were found by position, or under another spelling.
	Input string
}

// NumberColumn is a column of numbers that is not a feature. NaN stands for an
// empty cell.
type NumberColumn struct {
	Name   string
	Values []float64
}

// Kept returns the columns that are carried along to be copied or described.
func (d *Dataset) Kept() []TextColumn { return d.kept }

// AnchorValues returns the columns that supervise training without being features.
func (d *Dataset) AnchorValues() []NumberColumn { return d.anchorValues }

// checkLengths reports anything that should have one entry for each row and has not.
func (d *Dataset) checkLengths(labels []string) error {
	if n := len(labels); n > 0 && n != d.rows {
		return d.Errorf(-1, "there are %d rows but %d labels: give one label for each row", d.rows, n)
	}
	if n := len(d.ids); n > 0 && n != d.rows {
		return d.Errorf(-1, "there are %d rows but %d ids: give one id for each row", d.rows, n)
	}
	const uneven = "there are %d rows but column %q has %d cells: give one for each row"
	for _, column := range d.kept {
		if len(column.Cells) != d.rows || column.Values != nil && len(column.Values) != d.rows {
			return d.Errorf(-1, uneven, d.rows, column.Name, len(column.Cells))
		}
	}
	for _, column := range d.anchorValues {
		if len(column.Values) != d.rows {
			return d.Errorf(-1, uneven, d.rows, column.Name, len(column.Values))
		}
	}
	return nil
}
