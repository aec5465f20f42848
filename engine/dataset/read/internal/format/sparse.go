package format

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

var sparseLine = regexp.MustCompile(`^\s*([^\s:,;]+(\s+|$))?((\d+|qid):[^\s:,;]+(\s+|$))*$`)

// sparseTarget is the name that asks for the numbers that open the lines as the target.
const sparseTarget = "label"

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

// sparse is a matrix as its file lists it. Until it is delivered, the columns of its entries are the file's indices.
type sparse struct {
	sparseMatrix
	labels          []string
	lowest, highest int
	// lineOfZero is the first line with an index 0, if there is one.
	lineOfZero int
	// fields and indices are those of the last line, kept for their memory.
	fields  [][]byte
	indices []int
}

func readSparse(in *Input, to Sink) error {
	text := in.text
	s, lastLine := sparse{lowest: input.MaxColumns}, 0
	s.entries.partBytes = in.PartBytes
	defer s.entries.close()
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
		if problem := s.addRow(line); problem != nil {
			return in.Errorf(r.Line, "%v", problem)
		}
		if s.lowest == 0 && s.lineOfZero == 0 {
			s.lineOfZero = r.Line
		}
	}
	if err := text.Err(); err != nil {
		return err
	}
	return s.deliver(in, to)
}

func (s *sparse) addRow(line []byte) error {
	s.fields = slices.AppendSeq(s.fields[:0], bytes.FieldsSeq(line))
	fields := s.fields
	labelled := !bytes.Contains(fields[0], []byte(":"))
	if s.rows > 0 && labelled != (s.labels != nil) {
		return errors.New("some lines open with a label and some do not: give all of them one, or none")
	}
	if labelled {
		s.labels, fields = append(s.labels, strings.ToValidUTF8(string(fields[0]), "\ufffd")), fields[1:]
	}
	indices := s.indices[:0]
	for _, field := range fields {
		key, cell, _ := bytes.Cut(field, []byte(":"))
		if string(key) == "qid" {
			continue
		}
		index, err := strconv.Atoi(string(key))
		value, found := spelling.Notation{}.Parse(cell)
		switch {
		case err != nil || index < 0 || len(cell) == 0 || found != spelling.Number && found != spelling.Missing:
			return fmt.Errorf("%s is not an index and a number, such as 3:0.5: correct it", quote.List(string(field)))
		case index > input.MaxColumns:
			return fmt.Errorf("index %d is past the limit of %d columns: number the columns closely", index, input.MaxColumns)
		}
		s.entries.add(s.rows, index, value)
		indices = append(indices, index)
		s.lowest, s.highest = min(s.lowest, index), max(s.highest, index)
	}
	s.indices = indices
	slices.Sort(indices)
	if len(slices.Compact(indices)) < len(indices) {
		return errors.New("an index comes twice: give each column one value")
	}
	s.rows++
	return nil
}

func (s *sparse) deliver(in *Input, to Sink) error {
	first, err := s.settleColumns(in)
	if err != nil {
		return err
	}
	if s.entries.count == 0 {
		return in.NoRows()
	}
	if err := s.checkSize(in); err != nil {
		return err
	}
	a := s.array()
	for j := range a.Names {
		a.Names[j] = sniff.MadeUpName(j + first - 1)
	}
	switch {
	case s.labels != nil && in.Target != "" && (in.Target == sparseTarget || in.Like != nil && in.Target == in.Like.TargetColumn):
		a.TargetArray = in.Target
		a.labels = s.labels
	case s.hasMeasuredTargets(in):
		in.Noticef("left out for being measurements and not classes: the numbers that open the lines of %s; "+option.Target+" "+sparseTarget+" predicts them, and if they are classes, give them with "+option.LabelsFile, in.Name)
	default:
		a.labels = s.labels
	}
	return s.sparseMatrix.deliver(in, to, first, a)
}

// settleColumns sets the width, which a file does not state, and returns the index of the first
// column. That is 1 unless there is an index 0. A model or an earlier file settles both.
func (s *sparse) settleColumns(in *Input) (first int, err error) {
	switch {
	case in.Like != nil:
		return s.followModel(in)
	case in.First != nil:
		first = firstIndex(in.First.Columns)
		s.columns = len(in.First.Columns)
		if s.lowest < first || s.highest-first >= s.columns {
			return 0, in.Errorf(0, "the indices go beyond those of %s, %d to %d: give the widest file first, or join the files", in.First.Name, first, first+s.columns-1)
		}
	default:
		first = min(s.lowest, 1)
		s.columns = s.highest + 1 - first
	}
	return first, nil
}

// firstIndex tells from made-up names how the file that they came from counted.
func firstIndex(names []string) int {
	if names[0] == sniff.MadeUpName(-1) {
		return 0
	}
	return 1
}

func (s *sparse) followModel(in *Input) (first int, err error) {
	like := in.Like
	names := like.SourceColumns
	hadAnswerColumn := like.LabelColumn != "" || like.TargetColumn != "" && slices.Contains(names, like.TargetColumn)
	if len(names) == 0 || hadAnswerColumn {
		names = like.Names()
	}
	s.columns = len(names)
	// Only a model that came from sparse text has a numbering of its own.
	fromTable := !like.Unnamed || hadAnswerColumn || like.ImageShape != nil
	// Somoclu counts from 0, and its dense text gives a model the same names as counting from 1 does.
	fitsSomoclu := s.labels == nil && like.Classes == nil && like.TargetColumn == "" && s.highest == s.columns-1
	switch {
	case like.Unnamed && firstIndex(names) == 0:
		first = 0
	case s.lowest > 0:
		first = 1
	case fromTable || fitsSomoclu:
		first = 0
		in.Noticef("line %d of %s has an index 0, so that is taken for the model's first column", s.lineOfZero, in.Name)
	default:
		return 0, in.Errorf(s.lineOfZero, "there is an index 0, but the model counts its columns from 1: remove it or, if the whole file counts from 0, add 1 to every index")
	}
	if s.highest-first >= s.columns {
		in.Noticef("warning: %s has indices up to %d and the model's end at %d: the rest are left out", in.Name, s.highest, first+s.columns-1)
	}
	return first, nil
}

// hasMeasuredTargets reports whether the lines open with the targets of a regression.
func (s *sparse) hasMeasuredTargets(in *Input) bool {
	const fewClasses, manyClasses = 20, 1000
	if in.Like != nil && in.Like.Classes != nil {
		return false
	}
	targets := spelling.Notation{}.ParseAll(s.labels)
	targets = slices.DeleteFunc(targets, math.IsNaN)
	fractions := slices.ContainsFunc(targets, func(target float64) bool { return target != math.Floor(target) })
	slices.Sort(targets)
	distinct := len(slices.Compact(targets))
	mostlyDiffer := 2*distinct > len(targets)
	if fractions {
		return distinct > fewClasses || mostlyDiffer
	}
	// A short later file may well have each of the first one's classes once.
	return distinct > manyClasses || distinct > fewClasses && mostlyDiffer && in.First == nil
}
