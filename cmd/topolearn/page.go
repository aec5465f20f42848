package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/topolearn/topolearn/internal/digits"
)

// page is text for people, with cells aligned in columns.
type page struct{ w *tabwriter.Writer }

func newPage(w io.Writer) *page { return &page{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

// line writes cells. Numbers are rounded, and users' text cannot steer the terminal.
func (p *page) line(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if number, ok := cell.(float64); ok {
			cell = rounded(number)
		}
		texts[i] = harmlessLine(fmt.Sprint(cell))
	}
	// The tabwriter keeps its error for flush.
	_, _ = fmt.Fprintln(p.w, strings.Join(texts, "\t"))
}

func (p *page) linef(format string, args ...any) { p.line(fmt.Sprintf(format, args...)) }

func (p *page) flush() error { return p.w.Flush() }

// rounded keeps four digits, and all of those before the point.
func rounded(value float64) string { return roundedTo(value, digits.Usual) }

func roundedTo(value float64, significant int) string {
	if math.IsNaN(value) {
		return "-"
	}
	return digits.Text(value, significant)
}

// toldApart rounds the numbers among some values of one column, with digits enough to show how they differ.
func toldApart(values ...any) []any {
	var numbers []float64
	for _, value := range values {
		if number, ok := value.(float64); ok {
			numbers = append(numbers, number)
		}
	}
	significant := digits.ToCompare(numbers...)
	cells := slices.Clone(values)
	for k, value := range values {
		if number, ok := value.(float64); ok {
			cells[k] = roundedTo(number, significant)
		}
	}
	return cells
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// abridged joins names, leaving out the middle of a long list.
func abridged(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s ... %s", strings.Join(names[:most-1], ", "), names[len(names)-1])
	}
	return strings.Join(names, ", ")
}
