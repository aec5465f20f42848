package dataset

import (
	"fmt"
	"strings"
)

// Error is a fault in the data, and where it is. Find it with errors.As.
type Error struct {
	// File is empty for data from Go values.
	File string
	// Line counts as an editor does, from 1; it is 0 where there are no lines.
	Line int
	// Row counts from 0, the header aside; it is -1 if no one row is at fault.
	Row int
	// Column counts from 1; it is 0 if no one column is at fault.
	Column     int
	ColumnName string
	// Problem says what is wrong and how to mend it.
	Problem string
}

func (e *Error) Error() string {
	var where []string
	if e.File != "" {
		where = append(where, e.File)
	}
	if e.Line > 0 {
		where = append(where, fmt.Sprintf("line %d", e.Line))
	} else if e.Row >= 0 {
		where = append(where, fmt.Sprintf("row %d", e.Row))
	}
	switch {
	case e.Column > 0 && e.ColumnName != "":
		where = append(where, fmt.Sprintf("column %d (%q)", e.Column, e.ColumnName))
	case e.Column > 0:
		where = append(where, fmt.Sprintf("column %d", e.Column))
	case e.ColumnName != "":
		where = append(where, fmt.Sprintf("column %q", e.ColumnName))
	}
	if where == nil {
		return e.Problem
	}
	return strings.Join(where, ", ") + ": " + e.Problem
}

// Errorf returns an Error about row i of the dataset, or all of it if i is -1.
func (d *Dataset) Errorf(i int, format string, args ...any) *Error {
	err := &Error{File: d.file, Row: -1, Problem: fmt.Sprintf(format, args...)}
	if i >= 0 {
		err.File, err.Row = d.File(i), d.Position(i)
	}
	return err
}
