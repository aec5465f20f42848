package format

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

var sparseLine = regexp.MustCompile(`^\s*([^\s:,;]+(\s+|$))?((\d+|qid):[^\s:,;]+(\s+|$))*$`)

// isSparse recognises the index:value lines of libsvm, which open with a label,
// and of Somoclu, which do not. Later lines are left to readSparse to fault.
func isSparse(in *Input) bool {
	for _, r := range in.text.Ahead {
		line, _, _ := bytes.Cut(r.Text, []byte("#"))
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

func readSparse(in *Input, to Sink) error {
	in.cannotStream("a sparse file")
	text := in.text
	s, lastLine := sparse{lowest: input.MaxColumns}, 0
	for r, ok := text.Next(); ok; r, ok = text.Next() {
		line, _, _ := bytes.Cut(r.Text, []byte("#"))
		if s.rows > 0 && s.labels == nil && r.Line > lastLine+1 {
			in.Noticef("line %d of %s is empty: as in Somoclu, it is a row of zeros", lastLine+1, in.Name)
			s.rows += r.Line - lastLine - 1
		}
		lastLine = r.Line
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if problem := s.addRow(strings.Fields(string(line))); problem != nil {
			return in.Errorf(r.Line, "%v", problem)
		}
	}
	if err := text.Err(); err != nil {
		return err
	}
	return s.deliver(in, to)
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
		case index > input.MaxColumns:
			return fmt.Errorf("index %d is past the limit of %d columns: number the columns closely", index, input.MaxColumns)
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

// deliver fills in the zeros. It counts indices from 1, unless the file or the
// model's had an index 0. A file does not state its width, so a model's is taken
// where there is one.
func (s *sparse) deliver(in *Input, to Sink) error {
	first := min(s.lowest, 1)
	width := s.highest + 1 - first
	if like := in.Like; like != nil {
		names := like.SourceColumns
		if len(names) == 0 || like.LabelColumn != "" {
			names = like.Names()
		}
		if like.Unnamed && names[0] == sniff.MadeUpName(-1) {
			first = 0
		}
		width = len(names)
		if s.highest-first >= width {
			in.Noticef("warning: %s has indices up to %d and the model's end at %d: the rest are left out", in.Name, s.highest, first+width-1)
		}
	} else if in.First != nil {
		width, first = len(in.First.Columns), 1
		if in.First.Columns[0] == sniff.MadeUpName(-1) {
			first = 0
		}
		if s.lowest < first || s.highest-first >= width {
			return in.Errorf(0, "the indices go beyond those of %s, %d to %d: give the widest file first, or join the files", in.First.Name, first, first+width-1)
		}
	}
	if s.rows*width > input.MaxSparseCells {
		return in.Errorf(0, "%d rows of %d columns pass the limit of %d cells for a sparse file, whose zeros are held too: keep fewer columns", s.rows, width, input.MaxSparseCells)
	}
	if s.entries == nil {
		return in.NoRows()
	}
	values := make(matrix[float64], s.rows*width)
	for _, e := range s.entries {
		if j := int(e.index) - first; j < width {
			values[int(e.row)*width+j] = e.value
		}
	}
	a := &array{Heading: sniff.UnnamedHeading(width), values: values, rows: s.rows, labels: s.labels}
	for j := range a.Names {
		a.Names[j] = sniff.MadeUpName(j + first - 1)
	}
	return a.deliver(in, to)
}
