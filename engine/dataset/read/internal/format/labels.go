package format

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// Labels is a file that should hold a label for each row of the data.
type Labels struct {
	in *Input
	// stored is nil for a file of text, whose lines are all held.
	stored *binaryArray
	lines  labelLines
	byKey  map[string]string
	// keyed says that the labels go by id, as soon as one of the rows' ids is a key.
	keyed bool
}

// OpenLabels reads no more than the header of an array.
func OpenLabels(in *Input) (f *Labels, err error) {
	f = &Labels{in: in}
	switch {
	case isBinaryArray(in):
		f.stored, err = openBinaryArray(in.File)
	case isArchive(in) || isParquet(in):
		err = in.Errorf(0, "labels cannot be read from .xlsx, .npz, .zip or Parquet: give them as .npy, or as text with one a line")
	default:
		err = checkNotForeign(in)
	}
	return f, err
}

// IsText says that the labels can be matched with the rows only once those are counted.
func (f *Labels) IsText() bool { return f != nil && f.stored == nil }

// CheckCount takes the number of rows that the data has in all.
func (f *Labels) CheckCount(data *input.File, rows int) error {
	if f == nil {
		return nil
	}
	labels := len(f.lines)
	if f.stored != nil {
		labels = f.stored.rows
	}
	if labels != rows {
		return data.Errorf(0, "there are %d rows but %s has %d labels: give one label for each row", rows, f.in.Name, labels)
	}
	return nil
}

// Of returns the labels of a part of the data, whose rows may have ids.
func (f *Labels) Of(data *input.File, part *Part, ids []string) ([]string, error) {
	if f.IsText() && f.lines == nil {
		if part.Rows < part.Total {
			data.Noticef("labels in a file of text cannot be read in parts, so all of %s is held in memory", f.in.Name)
		}
		if err := f.readLines(part.Total); err != nil {
			return nil, err
		}
	}
	if part.Total > 0 {
		if err := f.CheckCount(data, part.Total); err != nil {
			return nil, err
		}
	}
	if f.IsText() {
		return f.inOrderOf(data, ids, f.lines[part.First:][:part.Rows])
	}
	if part.First+part.Rows > f.stored.rows {
		return nil, data.Errorf(0, "there are more rows than the %d labels of %s: give one label for each row", f.stored.rows, f.in.Name)
	}
	return f.stored.labels(Span{part.First, part.First + part.Rows})
}

func (f *Labels) readLines(rows int) error {
	lines, err := readLabelLines(f.in)
	if err != nil || lines == nil {
		return err
	}
	// An empty line is an unlabelled row, if the count then comes out right.
	if span := lines[len(lines)-1].line - lines[0].line + 1; span == rows || span == rows+1 && lines.hasHeader() {
		spread := make(labelLines, span)
		for _, l := range lines {
			spread[l.line-lines[0].line] = l
		}
		lines = spread
	}
	if len(lines) == rows+1 && lines.hasHeader() {
		lines = lines[1:]
	}
	f.lines, f.byKey = lines, map[string]string{}
	for _, l := range lines {
		f.byKey[l.key] = l.label
	}
	if len(f.byKey) < len(lines) {
		f.byKey = nil
	}
	return nil
}

// inOrderOf returns the labels of the ids if those are the keys, and otherwise
// those of the lines.
func (f *Labels) inOrderOf(data *input.File, ids []string, lines labelLines) ([]string, error) {
	known := func(id string) bool { _, ok := f.byKey[id]; return ok && id != "" }
	f.keyed = f.keyed || slices.ContainsFunc(ids, known)
	labels := make([]string, len(lines))
	for i, l := range lines {
		if !f.keyed {
			labels[i] = l.label
			continue
		}
		if !known(ids[i]) {
			return nil, f.in.Errorf(0, "the labels go by id, but there is none for %s: add it, or to take them in order give the ids' column to "+option.Ignore, quote.List(ids[i]))
		}
		labels[i] = f.byKey[ids[i]]
		if l.key != ids[i] {
			data.NoticeOnce("labels by id", "the labels of %s go by id, which is not their order in the file", f.in.Name)
		}
	}
	return labels, nil
}

type labelLine struct {
	line       int
	key, label string
}

type labelLines []labelLine

// readLabelLines reads a label a line, alone or, as in ESOM's .cls, after a key.
func readLabelLines(in *Input) (labelLines, error) {
	text, err := sniff.NewRecords(in.File, in.Options)
	if err != nil {
		return nil, err
	}
	sample := text.Uncommented()
	s := sniff.FindSeparator(sample)
	if s == sniff.Spaces && slices.ContainsFunc(s.Rows(sample[1:]), func(r sniff.Row) bool { return !spelling.IsNumeric(r.Cells[0]) }) {
		s = ',' // The spaces are within labels, such as "grade 1".
	}
	declared, isCLS := declaredLabels(text.Ahead)
	var lines labelLines
	for r, ok := text.Next(); ok; r, ok = text.Next() {
		if sniff.IsComment(r.Text) && lines == nil {
			continue
		}
		cells := s.Split(nil, r.Text)
		if sniff.FilledWidth(cells) > 2 {
			return nil, in.Errorf(r.Line, "the line has %d cells: give a label on each line, alone or after its row's id", len(cells))
		}
		if !utf8.Valid(r.Text) {
			return nil, in.NotUnicode(r.Line, 0, r.Text)
		}
		l := labelLine{line: r.Line, label: sniff.CellText(cells[0])}
		if len(cells) > 1 {
			l.key, l.label = l.label, sniff.CellText(cells[1])
		}
		lines = append(lines, l)
	}
	if err := text.Err(); err != nil {
		return nil, err
	}
	if isCLS && lines != nil && lines[0].key != "" && len(lines) != declared {
		return nil, in.Errorf(0, "the header declares %d labels but there are %d: copy the file again, or correct the header", declared, len(lines))
	}
	return lines, nil
}

// declaredLabels reads the count that a .cls file opens with, as in "% 800".
func declaredLabels(sample []sniff.Record) (count int, ok bool) {
	header, _ := esomHeader(sample)
	if header == nil {
		return 0, false
	}
	count, err := strconv.Atoi(string(header[0].Text))
	return count, err == nil
}

// hasHeader keeps a file with one label too many from passing as one with a header.
func (lines labelLines) hasHeader() bool {
	first, last := lines[0], lines[len(lines)-1]
	return spelling.IsNumeric([]byte(last.key)) && !spelling.IsNumeric([]byte(first.key)) ||
		!spelling.IsNumeric([]byte(first.label)) && !slices.ContainsFunc(lines[1:], func(l labelLine) bool { return l.label == first.label })
}
