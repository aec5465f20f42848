package main

import (
	"iter"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// resultLines is a line for each row of some data: which row it is, some results,
// and the columns that are kept.
type resultLines struct {
	fields  []string
	results func(part *dataset.Dataset) (partResults, error)
	// countsGaps adds the field missing, which a skipped row has too.
	countsGaps bool
}

// partResults writes what is known of the rows of a part.
type partResults struct {
	fields rowResults
	kept   keptCell
}

// rowResults writes the fields of row i of a part, or nothing if the row was skipped.
type rowResults func(w rowWriter, i int) (written bool)

// write goes through the parts of a source. open is given the header, which the first part settles.
func (l resultLines) write(source *read.Source, parts iter.Seq2[*dataset.Dataset, error], open func(header []string) rowWriter) error {
	severalFiles := len(source.Files()) > 1
	var w rowWriter
	for part, err := range parts {
		if err != nil {
			return err
		}
		results, err := l.results(part)
		if err != nil {
			return err
		}
		if w == nil {
			w = open(l.header(part, severalFiles))
		}
		for i := range part.Len() {
			if severalFiles {
				w.Text(part.File(i))
			}
			l.writeRow(w, part, i, results)
		}
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (l resultLines) header(part *dataset.Dataset, severalFiles bool) (header []string) {
	if severalFiles {
		header = append(header, "file")
	}
	header = append(header, "row")
	if part.IDs() != nil {
		header = append(header, "id")
	}
	names := slices.Clone(l.fields)
	if l.countsGaps {
		names = append(names, "missing")
	}
	for _, column := range part.Kept() {
		names = append(names, column.Name)
	}
	// There may be a million names, so the header is searched only for those that it has.
	used := map[string]bool{}
	for _, name := range header {
		used[name] = true
	}
	for _, name := range names {
		if used[name] {
			name = unusedName(header, name)
		}
		used[name] = true
		header = append(header, name)
	}
	return header
}

// unusedName keeps an input column, such as "label", apart from a field of that name.
func unusedName(header []string, name string) string {
	for slices.Contains(header, name) {
		name = "input_" + name
	}
	return name
}

func (l resultLines) writeRow(w rowWriter, part *dataset.Dataset, i int, results partResults) {
	w.Int(part.Position(i))
	if part.IDs() != nil {
		w.Text(part.IDs()[i])
	}
	if !results.fields(w, i) {
		for range l.fields {
			w.Float(math.NaN())
		}
	}
	if l.countsGaps {
		w.Int(len(part.Lacking(i)))
	}
	for k := range part.Kept() {
		results.kept(w, k, i)
	}
	w.EndRow()
}

// keptCell writes row i's cell of the kth kept column of a part.
type keptCell func(w rowWriter, k, i int)

func asWritten(part *dataset.Dataset) keptCell {
	return func(w rowWriter, k, i int) { w.Text(part.Kept()[k].Cells[i]) }
}
