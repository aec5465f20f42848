package format

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// assumedLines are the first lines, if any, of the kinds that call for a notice.
type assumedLines struct {
	// commentedRow is a comment that could pass for a row.
	commentedRow int
	repeat       int
	doubledTab   int
}

func (a assumedLines) tell(in *Input) {
	if a.commentedRow > 0 {
		in.NoticeOnce("comments in "+in.Name, "passed over line %d of %s, and any like it, as a comment; if it is a row, put its first cell in quotes", a.commentedRow, in.Name)
	}
	if a.repeat > 0 {
		in.NoticeOnce("repeats in "+in.Name, "passed over line %d of %s, and any like it, as a repeat of the header", a.repeat, in.Name)
	}
	if a.doubledTab > 0 {
		in.NoticeOnce("tabs in "+in.Name, "read doubled tabs as one on line %d of %s, and any like it, since the row is too long by just its empty cells", a.doubledTab, in.Name)
	}
}

// isRow is false for a record to pass over, and fails for one that does not belong among the rows.
func (t *table) isRow(r sniff.Record, cells [][]byte, assumed *assumedLines) (bool, error) {
	width := len(t.Names)
	filled := sniff.FilledWidth(cells)
	ragged := filled > width || len(cells) < width
	switch {
	case filled == 0:
		return false, nil
	case t.Repeats.Has(cells):
		assumed.repeat = cmp.Or(assumed.repeat, r.Line)
		return false, nil
	case sniff.IsComment(r.Text) && (ragged || t.Separator == sniff.Spaces || sniff.IsRemark(cells[0]) && len(bytes.Fields(cells[0])) > 1):
		if !ragged && assumed.commentedRow == 0 && slices.ContainsFunc(cells[1:], spelling.IsNumeric) {
			assumed.commentedRow = r.Line
		}
		return false, nil
	case ragged:
		return false, t.in.Errorf(r.Line, "the table has %d columns but this row has %d: correct it, and quote any text that holds the separator", width, len(cells))
	case t.Repeats.IsReordered(cells):
		return false, t.in.Errorf(r.Line, "the header comes again with its columns in another order: give the joined files one by one, and they are matched by name")
	case t.Footnotes.IsAmongRows(cells, filled):
		return false, t.in.Errorf(r.Line, "%s is a note among the rows: delete it, move it below the table, or give "+option.Notes+" no", quote.List(string(r.Text)))
	}
	return true, nil
}
