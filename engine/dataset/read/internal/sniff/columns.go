package sniff

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// shape is what a cell looks like. It serves to tell rows from the lines round
// them, and does not decide how a column is read.
type shape int

const (
	gapShape shape = iota
	numberShape
	amountShape
	truthShape
	dateShape
	wordShape
	shapes
)

// longestValue spares parsing whole lines, which a wrong separator leaves as cells.
const longestValue = 128

var datePattern = regexp.MustCompile(`^\d{1,4}([-/:]\d{1,4}|\.\d\d?\.\d{2,4})[-+/:.\d TZ]*$`)

func shapeOf(cell []byte) shape {
	cell = bytes.TrimSpace(cell)
	if len(cell) > longestValue {
		return wordShape
	}
	_, kind := spelling.Notation{}.Parse(cell)
	switch {
	case kind == spelling.Missing:
		return gapShape
	case kind != spelling.Word || spelling.IsNumeric(cell):
		return numberShape
	case bytes.EqualFold(cell, []byte("true")) || bytes.EqualFold(cell, []byte("false")):
		return truthShape
	case !hasDigit(cell):
		return wordShape
	case spelling.IsAmount(cell):
		return amountShape
	case spelling.IsDigit(cell[0]) && datePattern.Match(cell):
		return dateShape
	}
	return wordShape
}

func (s shape) isValue() bool { return s != gapShape && s != wordShape }

func (s shape) isQuantity() bool { return s == numberShape || s == amountShape }

func isQuantity(cell []byte) bool { return shapeOf(cell).isQuantity() }

func hasDigit(cell []byte) bool { return slices.ContainsFunc(cell, spelling.IsDigit) }

// column is what some rows of the sample have in one column.
type column struct {
	cells [shapes]int
	// texts holds, by spelling.Key, the cells that are neither gaps nor numbers.
	texts map[string]bool
}

func columnsOf(rows []Row, width int) []column {
	columns := make([]column, width)
	for _, r := range rows {
		for j := range min(width, len(r.Cells)) {
			columns[j].add(r.Cells[j])
		}
	}
	return columns
}

func (c *column) add(cell []byte) {
	s := shapeOf(cell)
	c.cells[s]++
	if s == gapShape || s == numberShape {
		return
	}
	if c.texts == nil {
		c.texts = map[string]bool{}
	}
	c.texts[spelling.Key(string(cell))] = true
}

// shape is the commonest but for gaps. A tie goes to values, not words.
func (c *column) shape() shape {
	filled := c.cells[numberShape:]
	most := slices.Max(filled)
	if most == 0 {
		return gapShape
	}
	return numberShape + shape(slices.Index(filled, most))
}

func (c *column) has(cell []byte) bool { return c.texts[spelling.Key(string(cell))] }

// holdsCategories reports a column of words that come so many times each, on average.
func (c *column) holdsCategories(repeats int) bool {
	return c.shape() == wordShape && c.cells[wordShape] >= repeats*len(c.texts)
}

// holdsNames reports a column of words with no gap, of which none comes twice.
func (c *column) holdsNames() bool {
	return c.shape() == wordShape && c.cells[wordShape] == len(c.texts) && c.cells[gapShape] == 0
}

// fits reports whether a cell is a value like the column's, or one of its words.
func (c *column) fits(cell []byte) bool {
	s := shapeOf(cell)
	return s.isValue() && c.cells[s] > 0 || c.has(cell)
}

// clashes reports whether a cell is text that has no place in a column of values.
func (c *column) clashes(cell []byte) bool {
	s := shapeOf(cell)
	return c.shape().isValue() && s != gapShape && s != numberShape && !c.fits(cell)
}
