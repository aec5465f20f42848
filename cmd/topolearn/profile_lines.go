package main

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// profileLines is a profile as a table, with a line for each group.
type profileLines struct {
	stm.Profile
	bySegment bool
	// isShort says that the groups are a few clusters, which a line for all the rows follows.
	isShort bool
	data    *dataset.Dataset
}

// detailField is a field that follows the data's columns.
type detailField struct {
	name  string
	write func(w rowWriter, d *stm.Details)
}

func (l profileLines) field() string {
	if l.bySegment {
		return "segment"
	}
	return "unit"
}

func (l profileLines) name(group stm.Group) string {
	if l.bySegment {
		return group.Segment
	}
	return strconv.Itoa(group.Unit)
}

func (l profileLines) table(asJSON bool) table {
	header := withColumns([]string{l.field(), "rows", "share"}, l.Columns)
	if l.Within != "" {
		header = append([]string{unusedName(header, l.Within)}, header...)
	}
	details := l.detailFields(asJSON)
	for _, field := range details {
		for slices.Contains(header, field.name) {
			field.name = "map_" + field.name
		}
		header = append(header, field.name)
	}
	finishLine := func(w rowWriter, group stm.Group) {
		w.Int(group.Rows)
		w.Float(group.Share)
		writeValues(w, l.Columns, group.Values)
		for _, field := range details {
			field.write(w, group.Details)
		}
		w.EndRow()
	}
	return table{header: header, write: func(w rowWriter) {
		for _, group := range l.Groups {
			l.startLine(w, group)
			finishLine(w, group)
		}
		if l.isShort && l.Overall != nil {
			w.Text(l.overallName())
			finishLine(w, *l.Overall)
		}
	}}
}

func (l profileLines) startLine(w rowWriter, group stm.Group) {
	if l.Within != "" {
		w.Text(group.Within)
	}
	if l.bySegment {
		w.Text(group.Segment)
	} else {
		w.Int(group.Unit)
	}
}

// overallName is "all", unless a segment has that name.
func (l profileLines) overallName() string {
	name := "all"
	for slices.ContainsFunc(l.Groups, func(g stm.Group) bool { return g.Segment == name }) {
		name = "map_" + name
	}
	return name
}

func (l profileLines) detailFields(asJSON bool) []detailField {
	if l.Overall == nil {
		return nil
	}
	fields := []detailField{{"summary", func(w rowWriter, d *stm.Details) { w.Text(d.Summary) }}}
	if asJSON {
		fields = append(fields,
			detailField{"distinctive", func(w rowWriter, d *stm.Details) { writeList(w, d.Distinctive) }},
			detailField{"typical_rows", func(w rowWriter, d *stm.Details) { writeList(w, l.rowNames(d.TypicalRows)) }})
	} else {
		fields = append(fields, detailField{"typical_rows", func(w rowWriter, d *stm.Details) { w.Text(strings.Join(l.rowNames(d.TypicalRows), "; ")) }})
	}
	for j, column := range l.Columns {
		if column.Categories == nil && l.Overall.Details.Medians != nil {
			fields = append(fields, detailField{"median_" + column.Name, func(w rowWriter, d *stm.Details) { w.Float(d.Medians[j]) }})
		}
	}
	for j, column := range l.Columns {
		for k, share := range l.Overall.Details.Shares[j] {
			if share > 0 {
				fields = append(fields, detailField{column.Name + "=" + column.Categories[k], func(w rowWriter, d *stm.Details) { w.Float(d.Shares[j][k]) }})
			}
		}
	}
	return fields
}

// rowNames gives rows' ids, or else their numbers, after their files if there are several.
func (l profileLines) rowNames(rows []int) (names []string) {
	for _, i := range rows {
		name := strconv.Itoa(l.data.Position(i))
		if l.data.IDs() != nil {
			name = l.data.IDs()[i]
		} else if l.data.File(0) != l.data.File(l.data.Len()-1) {
			name = l.data.File(i) + ":" + name
		}
		names = append(names, name)
	}
	return names
}

// writeList writes a list as one cell. The writer must be that of --json.
func writeList[T any](w rowWriter, list []T) {
	// The lists hold only text and finite numbers, so marshalling cannot fail.
	text, _ := json.Marshal(append([]T{}, list...))
	w.(*jsonRows).cell(string(text))
}
