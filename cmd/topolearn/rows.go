package main

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/fileout"
)

// rowWriter takes a table cell by cell. A NaN is an empty cell.
type rowWriter interface {
	Text(text string)
	Int(value int)
	Float(value float64)
	EndRow()
	Flush() error
}

func writeValue(w rowWriter, column dataset.Column, value float64) {
	if column.Categories == nil || math.IsNaN(value) {
		w.Float(value)
	} else {
		w.Text(column.Category(value))
	}
}

func writeValues(w rowWriter, columns []dataset.Column, values []float64) {
	for j, value := range values {
		writeValue(w, columns[j], value)
	}
}

// jsonValue is a column's value as JSON shows it: text, a number or null.
func jsonValue(column dataset.Column, value float64) any {
	switch {
	case math.IsNaN(value):
		return nil
	case column.Categories != nil:
		return column.Category(value)
	}
	return value
}

// newRowWriter writes CSV, or with --json an object a line.
func (a *app) newRowWriter(w io.Writer, header []string) rowWriter {
	if a.json {
		return newJSONRows(w, header)
	}
	rows := fileout.NewCSV(w)
	for _, name := range header {
		rows.Text(name)
	}
	rows.EndRow()
	return rows
}

// output writes to a file, whole or not at all, or without a path to standard output.
func (a *app) output(path string, produce func(io.Writer) error) error {
	if path == "" || path == "-" {
		return produce(a.out)
	}
	return fileout.Write(path, produce)
}

// table is a result that can be written in several formats.
type table struct {
	header []string
	write  func(rowWriter)
	// keys counts the first columns, which only number the rows: .npy leaves them out.
	keys int
	// extras counts the last columns, which .npy leaves out too.
	extras int
}

func (a *app) writeTable(path string, t table) error {
	if err := a.checkTableEnding(path, ".npy"); err != nil {
		return err
	}
	if extension(path) == ".npy" {
		return a.writeArray(path, t)
	}
	return a.output(path, func(w io.Writer) error {
		rows := a.newRowWriter(w, t.header)
		t.write(rows)
		return rows.Flush()
	})
}

func (a *app) writeArray(path string, t table) error {
	array := &arrayRows{first: t.keys, end: len(t.header) - t.extras}
	t.write(array)
	if array.hasText {
		return wrongCallf("column %q holds text, which .npy cannot: name a .csv file", t.header[array.textColumn])
	}
	if t.extras > 0 {
		a.noticef("warning: .npy leaves out %q and any later column, so --init will not give the same map: name a .csv file for that", t.header[array.end])
	}
	return a.output(path, array.save)
}

// arrayRows gathers a table's numbers.
type arrayRows struct {
	values       []float64
	column, rows int
	// The columns from first up to end are kept.
	first, end int
	hasText    bool
	textColumn int
}

func (r *arrayRows) Text(text string) {
	value, err := strconv.ParseFloat(text, 64)
	if text == "" {
		value = math.NaN()
	} else if err != nil && r.keepsColumn() {
		r.hasText, r.textColumn = true, r.column
	}
	r.Float(value)
}

func (r *arrayRows) Int(value int) { r.Float(float64(value)) }

func (r *arrayRows) Float(value float64) {
	if r.keepsColumn() {
		r.values = append(r.values, value)
	}
	r.column++
}

func (r *arrayRows) keepsColumn() bool { return r.column >= r.first && r.column < r.end }

func (r *arrayRows) EndRow()      { r.column, r.rows = 0, r.rows+1 }
func (r *arrayRows) Flush() error { return nil }

func (r *arrayRows) save(w io.Writer) error { return fileout.NPY(w, r.values, r.rows, r.end-r.first) }

// jsonRows writes each row as an object whose keys are the header.
type jsonRows struct {
	w      *bufio.Writer
	keys   []string
	column int
}

func newJSONRows(w io.Writer, header []string) *jsonRows {
	r, opening := &jsonRows{w: bufio.NewWriter(w)}, "{"
	for _, name := range header {
		r.keys, opening = append(r.keys, opening+jsonText(name)+":"), ","
	}
	return r
}

func jsonText(text string) string {
	// Marshalling a string cannot fail.
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (r *jsonRows) cell(value string) {
	// The bufio.Writer keeps its error for Flush.
	_, _ = r.w.WriteString(r.keys[r.column] + value)
	r.column++
}

func (r *jsonRows) Text(text string) { r.cell(jsonText(text)) }
func (r *jsonRows) Int(value int)    { r.cell(strconv.Itoa(value)) }

func (r *jsonRows) Float(value float64) {
	if math.IsNaN(value) {
		r.cell("null")
	} else {
		r.cell(fileout.Number(value))
	}
}

func (r *jsonRows) EndRow() {
	_, _ = r.w.WriteString("}\n")
	r.column = 0
}

func (r *jsonRows) Flush() error { return r.w.Flush() }
