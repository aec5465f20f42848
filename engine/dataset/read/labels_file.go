package read

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// labelsFile is a file that should hold a label for each row of the data.
type labelsFile struct {
	in *input
	// stored is nil for a file of text, whose lines are all held.
	stored *binaryArray
	lines  labelLines
	byKey  map[string]string
	// keyed says that the labels go by id, as soon as one of the rows' ids is a key.
	keyed bool
}

func (in *input) openLabels() (f *labelsFile, err error) {
	f = &labelsFile{in: in}
	if in.isBinaryArray() {
		f.stored, err = in.openBinaryArray()
	}
	return f, err
}

// isText says that the labels can be placed only once the rows are counted.
func (f *labelsFile) isText() bool { return f != nil && f.stored == nil }

// checkCount takes the number of rows that the data has in all.
func (f *labelsFile) checkCount(data *input, rows int) error {
	if f == nil {
		return nil
	}
	labels := len(f.lines)
	if f.stored != nil {
		labels = f.stored.rows
	}
	if labels != rows {
		return data.errorf(0, "there are %d rows but %s has %d labels: give one label for each row", rows, f.in.name, labels)
	}
	return nil
}

func (f *labelsFile) labelsOf(data *input, c *contents, ids []string) ([]string, error) {
	if f.isText() && f.lines == nil {
		if c.rows < c.total {
			data.noticef("labels in a file of text cannot be read in parts, so all of %s is held in memory", f.in.name)
		}
		if err := f.readLines(c.total); err != nil {
			return nil, err
		}
	}
	if c.total > 0 {
		if err := f.checkCount(data, c.total); err != nil {
			return nil, err
		}
	}
	if f.isText() {
		return f.inOrderOf(data, ids, f.lines[c.first:][:c.rows])
	}
	if c.first+c.rows > f.stored.rows {
		return nil, data.errorf(0, "there are more rows than the %d labels of %s: give one label for each row", f.stored.rows, f.in.name)
	}
	return f.stored.labels(span{c.first, c.first + c.rows})
}

func (f *labelsFile) readLines(rows int) error {
	lines, err := f.in.readLabelLines()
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
func (f *labelsFile) inOrderOf(data *input, ids []string, lines labelLines) ([]string, error) {
	known := func(id string) bool { _, ok := f.byKey[id]; return ok && id != "" }
	f.keyed = f.keyed || slices.ContainsFunc(ids, known)
	labels := make([]string, len(lines))
	for i, l := range lines {
		if !f.keyed {
			labels[i] = l.label
			continue
		}
		if !known(ids[i]) {
			return nil, f.in.errorf(0, "the labels go by id, but there is none for %s: add it, or to take them in order give the ids' column to "+option.Ignore, quote.List(ids[i]))
		}
		labels[i] = f.byKey[ids[i]]
		if l.key != ids[i] && data.pass.isFirst("labels by id") {
			data.noticef("the labels of %s go by id, which is not their order in the file", f.in.name)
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
func (in *input) readLabelLines() (labelLines, error) {
	text, err := in.records()
	if err != nil {
		return nil, err
	}
	sample := slices.DeleteFunc(slices.Clone(text.ahead), func(r record) bool { return isComment(r.text) })
	s := findSeparator(sample)
	if s == spaces && slices.ContainsFunc(s.rows(sample[1:]), func(r row) bool { return !spelling.IsNumeric(r.cells[0]) }) {
		s = ',' // The spaces are within labels, such as "grade 1".
	}
	declared, isCLS := declaredLabels(text.ahead)
	var lines labelLines
	for r, ok := text.next(); ok; r, ok = text.next() {
		if isComment(r.text) && lines == nil {
			continue
		}
		cells := s.split(nil, r.text)
		if filledWidth(cells) > 2 {
			return nil, in.errorf(r.line, "the line has %d cells: give a label on each line, alone or after its row's id", len(cells))
		}
		if !utf8.Valid(r.text) {
			return nil, in.notUnicode(r.line, 0, r.text)
		}
		l := labelLine{line: r.line, label: cellText(cells[0])}
		if len(cells) > 1 {
			l.key, l.label = l.label, cellText(cells[1])
		}
		lines = append(lines, l)
	}
	if err := text.err(); err != nil {
		return nil, err
	}
	if isCLS && lines != nil && lines[0].key != "" && len(lines) != declared {
		return nil, in.errorf(0, "the header declares %d labels but there are %d: copy the file again, or correct the header", declared, len(lines))
	}
	return lines, nil
}

// declaredLabels reads the count that a .cls file opens with, as in "% 800".
func declaredLabels(sample []record) (count int, ok bool) {
	header, _ := esomHeader(sample)
	if header == nil {
		return 0, false
	}
	count, err := strconv.Atoi(string(header[0].text))
	return count, err == nil
}

// hasHeader keeps a file with one label too many from passing as one with a header.
func (lines labelLines) hasHeader() bool {
	first, last := lines[0], lines[len(lines)-1]
	return spelling.IsNumeric([]byte(last.key)) && !spelling.IsNumeric([]byte(first.key)) ||
		!spelling.IsNumeric([]byte(first.label)) && !slices.ContainsFunc(lines[1:], func(l labelLine) bool { return l.label == first.label })
}
