package sniff

import (
	"bytes"
	"fmt"
	"math"
	"unicode"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

// Position is where a cell is. Line is 0 in a source that has no lines.
type Position struct{ Line, Row int }

// Sighting counts a column's cells of one kind, and remembers the first.
type Sighting struct {
	Count int
	First Position
	Text  string
}

// Tally is what a column's cells turned out to be.
type Tally [spelling.Kinds]Sighting

// Note counts a cell.
func (t *Tally) Note(k spelling.Kind, at Position, cell []byte) {
	t[k].Count++
	if t[k].Count == 1 {
		t[k].First, t[k].Text = at, string(bytes.TrimSpace(cell))
	}
}

// Merge takes in the tally of the rows from firstRow on.
func (t *Tally) Merge(later *Tally, firstRow int) {
	for k, seen := range later {
		if t[k].Count == 0 {
			t[k].First, t[k].Text = Position{seen.First.Line, firstRow + seen.First.Row}, seen.Text
		}
		t[k].Count += seen.Count
	}
}

// HoldsText allows a column of names or remarks the odd one that looks like a number.
func (t *Tally) HoldsText() bool {
	const wordsPerNumber = 20
	return t[spelling.Word].Count > wordsPerNumber*(t[spelling.Number].Count+t[spelling.OtherMark].Count+t[spelling.TooLarge].Count)
}

// IsEmpty reports whether all of so many cells were missing.
func (t *Tally) IsEmpty(rows int) bool { return t[spelling.Missing].Count == rows }

// Fault finds the first cell that the column cannot take, and says how to mend it.
func (t *Tally) Fault(mayLack bool) (at Position, problem string) {
	for k, seen := range t {
		if seen.Count == 0 || problem != "" && seen.First.Row >= at.Row {
			continue
		}
		if mend := describeFault(spelling.Kind(k), quote.List(seen.Text), mayLack); mend != "" {
			at, problem = seen.First, mend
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

// NoteValue counts a cell of a source that has types of its own, and no lines.
func (t *Tally) NoteValue(value float64, row int) {
	switch {
	case math.Abs(value) <= dataset.LargestValue:
		t[spelling.Number].Count++
	case math.IsNaN(value):
		t.Note(spelling.Missing, Position{Row: row}, nil)
	default:
		t.Note(spelling.TooLarge, Position{Row: row}, []byte(fileout.Number(value)))
	}
}

// IsAmount reports whether a cell is a number but for a currency or percent sign.
func IsAmount(cell string) bool {
	return spelling.IsNumeric(bytes.Map(func(r rune) rune {
		if r == '%' || unicode.Is(unicode.Sc, r) {
			return -1
		}
		return r
	}, []byte(cell)))
}
