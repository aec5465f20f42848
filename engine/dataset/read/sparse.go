package read

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

var sparseLine = regexp.MustCompile(`^\s*([^\s:,;]+(\s+|$))?((\d+|qid):[^\s:,;]+(\s+|$))*$`)

// isSparse recognises the index:value lines of libsvm, which open with a label,
// and of Somoclu, which do not. Later lines are left to readSparse to fault.
func isSparse(sample []record) bool {
	for _, r := range sample {
		line, _, _ := bytes.Cut(r.text, []byte("#"))
		if !sparseLine.Match(line) {
			return false
		}
		if bytes.Contains(line, []byte(":")) {
			return true
		}
	}
	return false
}

// sparse is a matrix as its file lists it.
type sparse struct {
	entries         []entry
	rows            int
	labels          []string
	lowest, highest int
}

type entry struct {
	row, index int32
	value      float64
}

func (in *input) readSparse(text *records) (*array, error) {
	s, lastLine := sparse{lowest: maxColumns}, 0
	for r, ok := text.next(); ok; r, ok = text.next() {
		line, _, _ := bytes.Cut(r.text, []byte("#"))
		if s.rows > 0 && s.labels == nil && r.line > lastLine+1 {
			in.noticef("line %d of %s is empty: as in Somoclu, it is a row of zeros", lastLine+1, in.name)
			s.rows += r.line - lastLine - 1
		}
		lastLine = r.line
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if problem := s.addRow(strings.Fields(string(line))); problem != nil {
			return nil, in.errorf(r.line, "%v", problem)
		}
	}
	if err := text.err(); err != nil {
		return nil, err
	}
	return in.densify(&s)
}

func (s *sparse) addRow(fields []string) error {
	labelled := !strings.Contains(fields[0], ":")
	if s.rows > 0 && labelled != (s.labels != nil) {
		return errors.New("some lines open with a label and some do not: give all of them one, or none")
	}
	if labelled {
		s.labels, fields = append(s.labels, strings.ToValidUTF8(fields[0], "\ufffd")), fields[1:]
	}
	var indices []int
	for _, field := range fields {
		key, cell, _ := strings.Cut(field, ":")
		if key == "qid" {
			continue
		}
		index, err := strconv.Atoi(key)
		value, found := spelling.Notation{}.Parse([]byte(cell))
		switch {
		case err != nil || index < 0 || cell == "" || found != spelling.Number && found != spelling.Missing:
			return fmt.Errorf("%s is not an index and a number, such as 3:0.5: correct it", quote.List(field))
		case index > maxColumns:
			return fmt.Errorf("index %d is past the limit of %d columns: number the columns closely", index, maxColumns)
		}
		s.entries, indices = append(s.entries, entry{int32(s.rows), int32(index), value}), append(indices, index)
		s.lowest, s.highest = min(s.lowest, index), max(s.highest, index)
	}
	slices.Sort(indices)
	if len(slices.Compact(indices)) < len(indices) {
		return errors.New("an index comes twice: give each column one value")
	}
	s.rows++
	return nil
}

// densify counts indices from 1, unless the file or the model's had an index 0.
// A file does not state its width, so a model's is taken where there is one.
func (in *input) densify(s *sparse) (*array, error) {
	first := min(s.lowest, 1)
	width := s.highest + 1 - first
	if like := in.options.Like; like != nil {
		names := like.SourceColumns
		if len(names) == 0 || like.LabelColumn != "" {
			names = like.Names()
		}
		if like.Unnamed && names[0] == madeUpName(-1) {
			first = 0
		}
		width = len(names)
		if s.highest-first >= width {
			in.noticef("warning: %s has indices up to %d and the model's end at %d: the rest are left out", in.name, s.highest, first+width-1)
		}
	} else if earlier := in.pass.roles; earlier != nil {
		width, first = len(earlier.names), 1
		if earlier.names[0] == madeUpName(-1) {
			first = 0
		}
		if s.lowest < first || s.highest-first >= width {
			return nil, in.errorf(0, "the indices go beyond those of %s, %d to %d: give the widest file first, or join the files", in.pass.firstFile, first, first+width-1)
		}
	}
	if s.rows*width > maxSparseCells {
		return nil, in.errorf(0, "%d rows of %d columns pass the limit of %d cells for a sparse file, whose zeros are held too: keep fewer columns", s.rows, width, maxSparseCells)
	}
	if s.entries == nil {
		return nil, in.noRows()
	}
	values := make(matrix[float64], s.rows*width)
	for _, e := range s.entries {
		if j := int(e.index) - first; j < width {
			values[int(e.row)*width+j] = e.value
		}
	}
	a := &array{heading: unnamedHeading(width), values: values, rows: s.rows, beside: beside{labels: s.labels}}
	for j := range a.names {
		a.names[j] = madeUpName(j + first - 1)
	}
	return a, nil
}
