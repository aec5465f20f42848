package format

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

// array is a source that holds only numbers.
type array struct {
	sniff.Heading
	values Numbers
	// These are the rows from first on, of total; 0 if they are all.
	first, rows, total int
	// rowShape is the lengths of the axes within a row.
	rowShape []int
	// pictureBits and spillover are as in a Part.
	pictureBits int
	spillover   dataset.Spillover
	// tabular says that the columns are a table's, so that one may be an id.
	tabular bool
	// sparse says that the values hold no zeros.
	sparse bool
	// labels and ids are carried apart from the columns.
	labels, ids []string
}

// columnText spells out a column.
func (a *array) columnText(j int) []string {
	texts := make([]string, a.rows)
	for i := range texts {
		texts[i] = fileout.Number(a.values.At(i*len(a.Names) + j))
	}
	return texts
}

func (a *array) firstRows() *sniff.FirstRows {
	if !a.tabular {
		return nil
	}
	top := *a
	top.rows = sniff.CountOfFirstRows(a.rows, len(a.Names))
	return &sniff.FirstRows{Cells: top.columnText}
}

// deliver gives the sink the columns that it chooses.
func (a *array) deliver(in *Input, to Sink) error {
	wanted, err := to.Choose(a.Heading, a.firstRows())
	if err != nil {
		return err
	}
	if err := a.expandIfWanted(in, wanted); err != nil {
		return err
	}
	if in.Totals == "yes" {
		in.noticeUnused(option.Totals, in.Totals, "a table")
	}
	part := wanted.newPart(a.first)
	part.Rows = a.rows
	part.Total = max(a.total, a.rows)
	part.RowShape = a.rowShape
	part.PictureBits = a.pictureBits
	part.Spillover = a.spillover
	part.Labels, part.IDs = a.labels, a.ids
	for _, j := range wanted.Textual {
		part.Texts[j] = a.columnText(j)
	}
	part.Values = a.values.Pick(len(a.Names), wanted.Numeric)
	part.Values.count(part.Tallies)
	return to.Take(part)
}
