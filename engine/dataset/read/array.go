package read

import (
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

// array is a source that holds only numbers.
type array struct {
	heading
	values numbers
	// These are the rows from first on, of total; 0 if they are all.
	first, rows, total int
	// rowShape is the lengths of the axes within a row.
	rowShape []int
	// tabular says that the columns are a table's, so that one may be an id.
	tabular bool
	beside
}

// beside is what a format carries apart from its columns.
type beside struct {
	labels, ids []string
	labelName   string
}

// columnText spells out a column.
func (a *array) columnText(j int) []string {
	texts := make([]string, a.rows)
	for i := range texts {
		texts[i] = fileout.Number(a.values.at(i*len(a.names) + j))
	}
	return texts
}

func (a *array) firstRows() *firstRows {
	if !a.tabular {
		return nil
	}
	top := *a
	top.rows = countOfFirstRows(a.rows, len(a.names))
	return &firstRows{cells: top.columnText}
}

func countOfFirstRows(rows, columns int) int {
	return min(rows, mostFirstRows, max(leastFirstRows, firstRowsBytes/(8*columns)))
}

// deliverArray takes the results of a function that reads an array.
func (in *input) deliverArray(a *array, err error) error {
	if err != nil {
		return err
	}
	roles, err := in.rolesOf(a.heading, a.firstRows())
	if err != nil {
		return err
	}
	if in.options.Totals == "yes" {
		in.noticeUnused(option.Totals, in.options.Totals, "a table")
	}
	width, held := len(a.names), roles.numeric()
	c := newContents(roles)
	c.first = a.first
	c.rows = a.rows
	c.total = max(a.total, a.rows)
	c.beside = a.beside
	for _, j := range roles.textual() {
		c.texts[j] = a.columnText(j)
	}
	c.values = a.values.pick(width, held)
	if len(a.rowShape) >= 2 && len(roles.features) == width {
		c.imageShape = a.rowShape
	}
	if like := in.options.Like; like != nil && c.imageShape != nil && like.ImageShape != nil && c.imageShape[0] != like.ImageShape[0] && len(c.imageShape) == len(like.ImageShape) {
		return in.errorf(0, "the images have the shape %v but the model's have %v: give it images of that height and width", c.imageShape, like.ImageShape)
	}
	c.values.count(c.tallies)
	return in.deliver(c)
}

// noteValue counts a cell of a source that has types of its own, and no lines.
func (t *tally) noteValue(value float64, row int) {
	switch {
	case math.Abs(value) <= dataset.LargestValue:
		t[spelling.Number].count++
	case math.IsNaN(value):
		t.note(spelling.Missing, place{row: row}, nil)
	default:
		t.note(spelling.TooLarge, place{row: row}, []byte(fileout.Number(value)))
	}
}
