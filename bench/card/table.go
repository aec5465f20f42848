//go:build gpu && cgo

package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// table prints each row as it comes, so that a run that is stopped loses none.
type table struct {
	out     io.Writer
	columns int
	// err joins the failures of all the rows so far.
	err error
}

func newTable(out io.Writer, caption string, headings ...string) *table {
	t := &table{out: out, columns: len(headings)}
	_, t.err = fmt.Fprintf(out, "%s\n\n", caption)
	t.print(headings)
	t.print(slices.Repeat([]string{"---"}, t.columns))
	return t
}

// add prints the cells that were measured, and after a failure marks the rest.
func (t *table) add(name string, cells []string, failure error) {
	filler := "-"
	if failure != nil {
		filler = "FAILED"
		t.err = errors.Join(t.err, fmt.Errorf("%s: %w", name, failure))
	}
	t.print(slices.Concat([]string{name}, cells, slices.Repeat([]string{filler}, t.columns-1-len(cells))))
}

func (t *table) print(cells []string) {
	_, err := fmt.Fprintf(t.out, "| %s |\n", strings.Join(cells, " | "))
	t.err = errors.Join(t.err, err)
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.2f", 1000*seconds) }

func ratio(a, b float64) string { return fmt.Sprintf("%.2f", a/b) }
