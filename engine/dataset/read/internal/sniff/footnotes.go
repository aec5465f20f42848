package sniff

import (
	"bytes"
	"slices"
)

// MostFootnoteLines is how far up from the end of a file footnotes are looked for.
const MostFootnoteLines = 500

// longestName is the most words that a category such as "some high school" is expected to have.
const longestName = 3

// Footnotes tells the notes under a table from its rows, by what the rows of
// the sample are like. It is nil for a format that has none.
type Footnotes struct {
	options   Options
	separator Separator
	repeats   Repeats
	columns   []column
	// margin is the first column in use, where notes begin, and prose is of that column.
	margin int
	prose  prose
	// gappy says that at least one row in twenty has a gap.
	gappy bool
	// doubleSpaced says that the rows have empty lines between them.
	doubleSpaced bool
}

func newFootnotes(l Layout, body []Row, o Options) *Footnotes {
	const rowsPerGap = 20
	width := len(l.Names)
	f := &Footnotes{options: o, separator: l.Separator, repeats: l.Repeats}
	f.margin = max(0, min(extentOf(body).first, width-1))
	rows := modelRows(body, width)
	for _, r := range rows {
		if width == 1 || countFilled(r.Cells) > 1 {
			f.prose.add(r.Cell(f.margin))
		}
	}
	f.columns = columnsOf(rows, width)
	gaps := 0
	for j := range f.columns {
		c := &f.columns[j]
		if c.shape() != gapShape {
			gaps += c.cells[gapShape]
		}
	}
	f.gappy = gaps > 0 && rowsPerGap*gaps >= len(rows)
	f.doubleSpaced = len(body) > 1 && body[1].Line > body[0].LastLine()+1
	return f
}

// modelRows are those to learn from. The sample may end in the very notes that are to be judged.
func modelRows(body []Row, width int) []Row {
	rows := slices.DeleteFunc(slices.Clone(body), func(r Row) bool {
		return r.isComment() || len(r.Cells) < width || FilledWidth(r.Cells) > width || runsOn(r) && noteWord.Match(leadOf(r.Cells))
	})
	rows = aboveFooter(rows)
	hasNumbers := len(rows) > 0 && rows[0].hasNumbers()
	for len(rows) > 1 {
		last := rows[len(rows)-1]
		looksLikeRow := last.hasNumbers() || !hasNumbers && (countFilled(last.Cells) > 1 || width == 1)
		if looksLikeRow && !noteWord.Match(leadOf(last.Cells)) {
			break
		}
		rows = rows[:len(rows)-1]
	}
	return rows
}

// aboveFooter leaves out a last few rows that an empty line sets off, unless all the rows are spaced so.
func aboveFooter(rows []Row) []Row {
	const longestFooter = 10
	isSetOff := func(at int) bool { return rows[at].Line > rows[at-1].LastLine()+1 }
	for at := max(2, len(rows)-longestFooter); at < len(rows); at++ {
		if isSetOff(at) && !isSetOff(1) {
			return rows[:at]
		}
	}
	return rows
}

// HoldsData reports whether a record is plainly a row, if perhaps a faulty one.
// No footnote lies above such a record.
func (f *Footnotes) HoldsData(r Row) bool {
	if f == nil {
		return true
	}
	if f.isAside(r) {
		return false
	}
	if f.isSoundRow(r) {
		return true
	}
	// A footer such as "Mean,5.1" has a word where the rows have a value.
	return !f.callsItselfNote(leadOf(r.Cells)) && !f.columns[f.margin].clashes(r.Cell(f.margin)) && f.mostlyFits(r)
}

// isSoundRow reports a record whose every cell has its place, and which either has no
// gap or holds one of the user's markers or the model's categories.
func (f *Footnotes) isSoundRow(r Row) bool {
	if len(r.Cells) < len(f.columns) || FilledWidth(r.Cells) > len(f.columns) {
		return false
	}
	complete := len(f.columns) > 1 && !runsOn(r)
	known := false
	for j, cell := range r.Cells[:len(f.columns)] {
		isMarker := f.options.Markers.HasWord(cell)
		if !isMarker && f.columns[j].clashes(cell) {
			return false
		}
		known = known || isMarker || f.options.isCategory(cell)
		complete = complete && (isFilled(cell) || f.columns[j].shape() == gapShape)
	}
	return complete || known
}

func (f *Footnotes) mostlyFits(r Row) bool {
	fits, clashes := 0, 0
	for j, cell := range r.Cells {
		switch {
		case j >= len(f.columns):
			if shapeOf(cell) == wordShape {
				clashes++
			}
		case f.columns[j].fits(cell):
			fits++
		case f.columns[j].clashes(cell):
			clashes++
		}
	}
	whole := len(r.Cells) >= len(f.columns) && FilledWidth(r.Cells) <= len(f.columns)
	switch {
	case (clashes > 0 || !whole) && f.separator != Spaces && runsOn(r):
		return false
	case fits == 0:
		return whole && clashes == 0 && countFilled(r.Cells) > 1
	}
	return fits >= clashes
}

// runsOn reports a sentence that the separator has cut, as in "Taken by Smith, 2020".
func runsOn(r Row) bool {
	return len(r.Cells) > 1 && bytes.HasPrefix(r.Cells[1], []byte(" ")) && wordingOf(r.Cells[0]).words > 1
}

// isAside reports a record that the reading of the body passes over by itself.
func (f *Footnotes) isAside(r Row) bool {
	return FilledWidth(r.Cells) == 0 || f.repeats.Has(r.Cells) || IsComment(r.Text) && IsRemark(r.Text) && countFilled(r.Cells) == 1
}

func (f *Footnotes) callsItselfNote(lead []byte) bool {
	return !f.prose.noteWords && bytes.ContainsAny(lead, ":：") && noteWord.Match(lead)
}

// Start finds the first footnote among the last records of a file, none of which
// holds data, or returns len(last). lineAbove is where the record above them ends.
func (f *Footnotes) Start(last []Row, lineAbove int) int {
	for at, r := range last {
		setOff := r.Line > lineAbove+1 && !f.doubleSpaced
		lineAbove = r.LastLine()
		if at >= len(last)-MostFootnoteLines && !f.isAside(r) && !IsComment(r.Text) && f.opensNotes(r, setOff) {
			return at
		}
	}
	return len(last)
}

// opensNotes wants more than a name, which may be a row with gaps or one cut short.
func (f *Footnotes) opensNotes(r Row, setOff bool) bool {
	lead := leadOf(r.Cells)
	if shapeOf(lead) != wordShape && !noteMark.Match(r.Text) {
		return false
	}
	if f.separator == Spaces {
		lead = bytes.TrimSpace(r.Text)
	}
	if setOff || noteWord.Match(lead) && !f.prose.noteWords || noteMark.Match(lead) && !f.prose.marks {
		return true
	}
	w := wordingOf(lead)
	leadColumn := slices.IndexFunc(r.Cells, isFilled)
	couldBeRow := len(r.Cells) >= len(f.columns) && leadColumn < len(f.columns) && !f.columns[leadColumn].shape().isValue() && f.separator != Spaces
	switch {
	case f.mostlyFits(r) || couldBeRow && leadColumn > f.margin && f.columns[leadColumn].shape() == wordShape:
		return false
	case couldBeRow && f.options.IsCategory != nil && (!w.isSentence() || w.words <= longestName):
		// For a model, a line too many among the answers does less harm than a row without one.
		return false
	case f.columns[f.margin].shape().isValue():
		return w.words > 1
	case f.separator == Spaces:
		// The words of a row cut short would pass for a sentence too.
		return w.words > len(f.columns)
	case len(f.columns) == 1:
		return false
	case f.gappy:
		return w.isSentence() && !f.prose.sentences && w.words > 2 || w.small > 0 && w.words > 2*f.prose.mostWords+4
	}
	return w.isSentence() && !f.prose.sentences || w.small > 0 && w.words > f.prose.mostWords+1
}

// IsAmongRows reports a note that has as many cells as a row, and so would be
// read as one. It is asked of every row, so it looks at the cheap signs first.
func (f *Footnotes) IsAmongRows(cells [][]byte, filledWidth int) bool {
	if f == nil {
		return false
	}
	lead := cells[f.margin]
	opensAsNumber := len(lead) > 0 && lead[0] <= '9' && lead[0] != '*'
	if len(lead) == 0 || opensAsNumber {
		return false
	}
	if filledWidth > f.margin+1 || len(f.columns) == 1 {
		return bytes.IndexByte(lead, ':') >= 0 && !f.prose.marks && !f.prose.sentences && f.callsItselfNote(lead) && !f.isSoundRow(Row{Cells: cells})
	}
	if f.columns[f.margin].shape().isValue() {
		return (isMarkedAsNote(lead) || wordingOf(lead).words > 2) && !f.options.Markers.HasWord(lead)
	}
	return f.callsItselfNote(lead) || !f.gappy && lead[0] == '*' && !f.prose.marks
}

// aboveNotes leaves out the last rows of a sample if they may be notes, which in
// a short table could outvote its rows. It only serves to find the layout.
func aboveNotes(rows []Row) []Row {
	end := len(rows)
	for at := len(rows) - 1; at > 0; at-- {
		r, above := rows[at], rows[at-1]
		lead := leadOf(r.Cells)
		if r.holdsFigures() {
			break
		}
		stepsOut := len(r.Cells) != len(above.Cells) || countFilled(r.Cells) == 1 || runsOn(r)
		aboveIsRow := above.holdsFigures() || at > 1 && len(above.Cells) > 1 && len(above.Cells) == len(rows[at-2].Cells)
		looksLikeNote := isMarkedAsNote(lead) || wordingOf(lead).isSentence()
		setOff := r.Line > above.LastLine()+1
		if aboveIsRow && (stepsOut && (looksLikeNote || setOff) || noteWord.Match(lead) && !noteWord.Match(leadOf(above.Cells))) {
			end = at
		}
	}
	return rows[:end]
}

// holdsFigures reports a row with numbers that are not part of a sentence.
func (r Row) holdsFigures() bool {
	return r.hasNumbers() && !noteWord.Match(leadOf(r.Cells)) && !runsOn(r)
}
