package sniff

import (
	"bytes"
	"fmt"
	"math"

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
	// Sign is that of the first amount, and Mixed says that another has a different one.
	Sign  string
	Mixed bool
}

// Tally is what a column's cells turned out to be.
type Tally [spelling.Kinds]Sighting

// Note counts a cell.
func (t *Tally) Note(k spelling.Kind, at Position, cell []byte) {
	seen := &t[k]
	seen.Count++
	if seen.Count == 1 {
		seen.First = at
		seen.Text = string(bytes.TrimSpace(cell))
	}
	if k != spelling.Amount {
		return
	}
	_, sign := spelling.CutSign(cell)
	if seen.Count == 1 {
		seen.Sign = string(sign)
	}
	seen.Mixed = seen.Mixed || seen.Sign != string(sign)
}

// Merge takes in the tally of the rows from firstRow on.
func (t *Tally) Merge(later *Tally, firstRow int) {
	for k := range later {
		seen, next := &t[k], &later[k]
		switch {
		case next.Count == 0:
		case seen.Count == 0:
			*seen = *next
			seen.First.Row += firstRow
		default:
			seen.Count += next.Count
			seen.Mixed = seen.Mixed || next.Mixed || seen.Sign != next.Sign
		}
	}
}

// Sign is the currency or percent sign that most of a column's numbers have, if any.
func (t *Tally) Sign() string {
	if amounts := &t[spelling.Amount]; amounts.Count > t[spelling.Number].Count && !amounts.Mixed {
		return amounts.Sign
	}
	return ""
}

// Split counts the numbers, and the cells that cannot stand beside them: words, and
// numbers with another sign than most have.
func (t *Tally) Split() (numbers, words int) {
	plain, signed := t[spelling.Number].Count, t[spelling.Amount].Count
	numbers = t[spelling.OtherMark].Count + t[spelling.TooLarge].Count
	words = t[spelling.Word].Count
	if t.Sign() != "" {
		return numbers + signed, words + plain
	}
	return numbers + plain, words + signed
}

// HoldsText is true if more than one cell in twenty is a word, gaps aside. A single
// word among numbers is a slip, however short the table.
func (t *Tally) HoldsText() bool {
	const cellsPerStray = 20
	numbers, words := t.Split()
	return cellsPerStray*words > numbers+words && (words > 1 || numbers == 0)
}

// IsEmpty reports whether all of so many cells were missing.
func (t *Tally) IsEmpty(rows int) bool { return t[spelling.Missing].Count == rows }

// Fault is a cell that its column cannot take.
type Fault struct {
	At            Position
	Problem, Mend string
}

// Fault finds the first, if there is one.
func (t *Tally) Fault(mayLack bool) (first Fault, found bool) {
	for k := range t {
		if t[k].Count == 0 || found && t[k].First.Row >= first.At.Row {
			continue
		}
		if problem, mend := t.describe(spelling.Kind(k), mayLack); problem != "" {
			first = Fault{t[k].First, problem, mend}
			found = true
		}
	}
	return first, found
}

func (t *Tally) describe(k spelling.Kind, mayLack bool) (problem, mend string) {
	const (
		fillIn   = "fill it in, or give " + option.Missing + " drop or " + option.Missing + " keep"
		signsOff = "take the signs off, with every number in one unit"
	)
	cell := quote.List(t[k].Text)
	switch {
	case k == spelling.Word:
		return cell + " is not a number", "correct it, list it in " + option.MissingValues + ", or give the column to " + option.Ignore + " or " + option.Categorical
	case k == spelling.Amount && t.Sign() == "":
		return cell + " has a sign that other numbers of its column lack", signsOff
	case k == spelling.Number && t.Sign() != "":
		return cell + " lacks the " + quote.List(t.Sign()) + " that other numbers of its column have", signsOff
	case k == spelling.OtherMark:
		return "the mark in " + cell + " may be decimal or may group thousands", "write all numbers one way, and give " + option.Decimal + " point or " + option.Decimal + " comma"
	case k == spelling.TooLarge:
		return fmt.Sprintf("%s is past the limit of ±%g", cell, dataset.LargestValue), "rescale the column or remove the row"
	case k == spelling.Missing && !mayLack && t[k].Text == "":
		return "the value is missing (empty or NaN)", fillIn
	case k == spelling.Missing && !mayLack:
		return "the value is missing (" + cell + ")", fillIn
	}
	return "", ""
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
