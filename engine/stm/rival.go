package stm

import (
	"cmp"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/simd"
)

// Rival says why a row is in its segment and not the next or, for k-means without
// segments, in its unit and not the next.
type Rival struct {
	// Unit is the nearest in any other segment, and Distance the row's from it.
	Unit     int
	Segment  string
	Distance float64
	// Columns has those that speak most for the row's own segment first.
	Columns []ColumnLead
}

// ColumnLead compares a row with its winner's prototype and the rival's, in one column.
type ColumnLead struct {
	// Column is an input column or, where features mix columns, a feature.
	Column                  dataset.Column
	Value, Prototype, Rival float64
	// Effect is how much nearer the column brings the row to its winner than to the rival,
	// as a share of what all the columns that favour the winner do. It is negative where
	// the column favours the rival.
	Effect float64
}

// rival takes a ruler that measures from the prepared row. It is nil unless the model has two clusters or more.
func (m *Model) rival(row []float64, prepared []float32, ruler *simd.Ruler, winner int) *Rival {
	if !m.Clusters() {
		return nil
	}
	own := m.segment(winner)
	unit, squared := ruler.Nearest(m.prototypes, func(unit int) bool { return unit != winner && (own == "" || m.segment(unit) != own) })
	if unit < 0 {
		return nil
	}
	r := &Rival{Unit: unit, Segment: m.segment(unit), Distance: m.space.Distance(squared)}
	fromRival := m.columnTerms(row, prepared, ruler, unit)
	inFavour := 0.0
	for j, c := range m.columnTerms(row, prepared, ruler, winner) {
		lead := fromRival[j].Share - c.Share
		inFavour += max(0, lead)
		r.Columns = append(r.Columns, ColumnLead{c.Column, c.Value, c.Prototype, fromRival[j].Prototype, lead})
	}
	for j := range r.Columns {
		r.Columns[j].Effect /= cmp.Or(inFavour, 1)
	}
	slices.SortStableFunc(r.Columns, func(a, b ColumnLead) int { return cmp.Compare(b.Effect, a.Effect) })
	return r
}
