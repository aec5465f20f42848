package read

import (
	"slices"
	"unicode/utf8"
)

// readLabels reads a file that should hold a label for each of so many rows.
func (in *input) readLabels(rows int, ids []string) ([]string, error) {
	switch {
	case in.isIDX():
		return in.arrayLabels(in.readIDX())
	case in.startsWith(npyMagic):
		return in.readNPYLabels()
	}
	lines, err := in.readLabelLines()
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, nil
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
	return lines.inOrderOf(ids), nil
}

// arrayLabels takes the results of a function that reads an array.
func (in *input) arrayLabels(a *array, err error) ([]string, error) {
	if err != nil {
		return nil, err
	}
	if len(a.names) != 1 {
		return nil, in.errorf(0, "each row has %d values: give a file with one label for each row", len(a.names))
	}
	return a.columnText(0), nil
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
	if s == spaces && slices.ContainsFunc(s.rows(sample[1:]), func(r row) bool { return !isNumeric(r.cells[0]) }) {
		s = ',' // The spaces are within labels, such as "grade 1".
	}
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
	return lines, text.err()
}

// hasHeader keeps a file with one label too many from passing as one with a header.
func (lines labelLines) hasHeader() bool {
	first, last := lines[0], lines[len(lines)-1]
	return isNumeric([]byte(last.key)) && !isNumeric([]byte(first.key)) ||
		!isNumeric([]byte(first.label)) && !slices.ContainsFunc(lines[1:], func(l labelLine) bool { return l.label == first.label })
}

// inOrderOf returns the labels in the order of the ids if those are the keys,
// and otherwise in the order of the file.
func (lines labelLines) inOrderOf(ids []string) []string {
	labels, byKey := make([]string, len(lines)), map[string]string{}
	for i, l := range lines {
		labels[i], byKey[l.key] = l.label, l.label
	}
	keyed := len(byKey) == len(lines) && len(ids) == len(lines) &&
		!slices.ContainsFunc(ids, func(id string) bool { _, known := byKey[id]; return !known })
	if keyed {
		for i, id := range ids {
			labels[i] = byKey[id]
		}
	}
	return labels
}
