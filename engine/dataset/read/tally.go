package read

import (
	"bytes"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// place is where a cell is. line is 0 in a source that has no lines.
type place struct{ line, row int }

// sighting counts a column's cells of one kind, and remembers the first.
type sighting struct {
	count int
	first place
	text  string
}

// tally is what a column's cells turned out to be.
type tally [spelling.Kinds]sighting

func (t *tally) note(k spelling.Kind, at place, cell []byte) {
	t[k].count++
	if t[k].count == 1 {
		t[k].first, t[k].text = at, string(bytes.TrimSpace(cell))
	}
}

// merge takes in the tally of the rows from firstRow on.
func (t *tally) merge(later *tally, firstRow int) {
	for k, seen := range later {
		if t[k].count == 0 {
			t[k].first, t[k].text = place{seen.first.line, firstRow + seen.first.row}, seen.text
		}
		t[k].count += seen.count
	}
}

// holdsText allows a column of names or remarks the odd one that looks like a number.
func (t *tally) holdsText() bool {
	const wordsPerNumber = 20
	return t[spelling.Word].count > wordsPerNumber*(t[spelling.Number].count+t[spelling.OtherMark].count+t[spelling.TooLarge].count)
}

func (t *tally) isEmpty(rows int) bool { return t[spelling.Missing].count == rows }

// fault finds the first cell that the column cannot take, and says how to mend it.
func (t *tally) fault(mayLack bool) (at place, problem string) {
	for k, seen := range t {
		if seen.count == 0 || problem != "" && seen.first.row >= at.row {
			continue
		}
		if mend := describeFault(spelling.Kind(k), quote.List(seen.text), mayLack); mend != "" {
			at, problem = seen.first, mend
		}
	}
	return at, problem
}

func describeFault(k spelling.Kind, cell string, mayLack bool) string {
	switch {
	case k == spelling.Word:
		return cell + " is not a number: correct it, or give the column to " + option.Ignore + " or " + option.Categorical
	case k == spelling.OtherMark:
		return "the mark in " + cell + " may be decimal or may group thousands: write all numbers one way, and give " + option.Decimal + " point or " + option.Decimal + " comma"
	case k == spelling.TooLarge:
		return fmt.Sprintf("%s is past the limit of ±%g: rescale the column or remove the row", cell, dataset.LargestValue)
	case k == spelling.Missing && !mayLack && cell == `""`:
		return "the value is missing (empty or NaN): fill it in, or give " + option.Missing + " drop or " + option.Missing + " mean"
	case k == spelling.Missing && !mayLack:
		return "the value is missing (" + cell + "): fill it in, or give " + option.Missing + " drop or " + option.Missing + " mean"
	}
	return ""
}
