package bridge

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// resultColumn is a column of a table in a reply. If it has Texts, its values index them.
// A gap is NaN among floats, and -1 among whole numbers.
type resultColumn struct {
	Name   string   `json:"name"`
	Values array    `json:"values"`
	Texts  []string `json:"texts,omitzero"`
	// Classes says that the texts are the model's classes.
	Classes bool `json:"classes,omitempty"`
}

// table builds the columns of a reply, each from a function of the row.
type table struct {
	call *call
	rows int
	// skips, if set, tells the rows that have a gap in every column.
	skips func(i int) bool
	// only, if set, names the columns that the caller wants.
	only    []string
	columns []resultColumn
}

func (t *table) wants(name string) bool { return t.only == nil || slices.Contains(t.only, name) }

func (t *table) has(i int) bool { return t.skips == nil || !t.skips(i) }

func (t *table) floats(name string, value func(i int) float64) {
	if !t.wants(name) {
		return
	}
	values := gaps(t.rows)
	for i := range values {
		if t.has(i) {
			values[i] = value(i)
		}
	}
	t.columns = append(t.columns, resultColumn{Name: name, Values: send(t.call, values)})
}

func (t *table) integers(name string, value func(i int) int) {
	t.coded(resultColumn{Name: name}, value)
}

func (t *table) coded(column resultColumn, code func(i int) int) {
	if !t.wants(column.Name) {
		return
	}
	codes := slices.Repeat([]int32{-1}, t.rows)
	for i := range codes {
		if t.has(i) {
			codes[i] = int32(code(i))
		}
	}
	column.Values = send(t.call, codes)
	t.columns = append(t.columns, column)
}

// among adds a column whose Texts are known. Any other text is a gap.
func (t *table) among(column resultColumn, text func(i int) string) {
	if !t.wants(column.Name) {
		return
	}
	// One more than the index, so that an absent text gives -1.
	places := make(map[string]int, len(column.Texts))
	for at, known := range column.Texts {
		places[known] = at + 1
	}
	t.coded(column, func(i int) int { return places[text(i)] - 1 })
}

func (t *table) labels(label func(i int) string) {
	t.among(resultColumn{Name: "label", Texts: t.call.model.Classes(), Classes: true}, label)
}

// texts adds a column in which an empty text is a gap.
func (t *table) texts(name string, text func(i int) string) {
	all := []string{}
	for i := range t.rows {
		if t.has(i) && text(i) != "" {
			all = append(all, text(i))
		}
	}
	slices.Sort(all)
	t.among(resultColumn{Name: name, Texts: slices.Compact(all)}, text)
}

// freeNames renames the columns so far that have any of these names, which the user's columns need.
func (t *table) freeNames(names ...string) {
	for at := range t.columns {
		for slices.Contains(names, t.columns[at].Name) {
			t.columns[at].Name = "map_" + t.columns[at].Name
		}
	}
}

// data adds the columns of a dataset.
func (t *table) data(columns []dataset.Column, row func(i int) []float64) {
	t.freeNames(dataset.Schema{Columns: columns}.Names()...)
	for j, column := range columns {
		if column.Categories == nil {
			t.floats(column.Name, func(i int) float64 { return row(i)[j] })
		} else {
			t.among(resultColumn{Name: column.Name, Texts: column.Categories}, func(i int) string { return column.Category(row(i)[j]) })
		}
	}
}
