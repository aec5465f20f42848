package stm

import (
	"cmp"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/describe"
)

// Details tells a Group apart from the others.
type Details struct {
	// Summary is such as "22% of rows: high MntWines (2.1 times the average), no Kidhome".
	Summary string
	// Distinctive holds up to five columns in which the group differs from the other
	// rows by more than chance, the largest effect first.
	Distinctive []Distinction
	// TypicalRows indexes, in the data, up to three rows that are nearest the group's centre.
	TypicalRows []int
	// Medians has one for each of the profile's columns, NaN for categories. It is nil past 1,000 columns.
	Medians []float64
	// Deviations has each column's standard deviation; 0 for categories, and NaN where no row has a value.
	Deviations []float64
	// Shares has those of each column's categories; nil for numbers, and past 100 categories.
	Shares [][]float64
}

// Distinction compares a group with all the rows in one column.
type Distinction struct {
	Column string `json:"column"`
	// Category is empty for a column of numbers.
	Category string `json:"category,omitempty"`
	// Value is the group's mean, or its share of the category, and Overall that of all the rows.
	Value   float64 `json:"value"`
	Overall float64 `json:"overall"`
	// Effect is their difference, in standard deviations of all the rows.
	Effect float64 `json:"effect"`
}

const mostMedians, mostTypicalRows = 1000, 3

// detailing is what the Details of all the groups share.
type detailing struct {
	*assignment
	columns *describe.Table
	overall describe.Summary
	centres [][]float32
}

func (m *Model) newDetailing(a *assignment, columns *describe.Table, counted, groupOf []int) *detailing {
	return &detailing{assignment: a, columns: columns, overall: columns.Summarise(counted), centres: m.groupCentres(groupOf)}
}

func (d *detailing) overallGroup(counted []int) *Group {
	group := newGroup(d.overall, d.overall.Weight)
	group.Details = d.mediansAndShares(counted, d.overall)
	return &group
}

func (d *detailing) mediansAndShares(members []int, summary describe.Summary) *Details {
	details := &Details{}
	if len(summary.Columns) <= mostMedians {
		details.Medians = d.columns.Medians(members)
	}
	for _, column := range summary.Columns {
		details.Shares = append(details.Shares, column.Shares)
		details.Deviations = append(details.Deviations, column.Deviation)
	}
	return details
}

func (d *detailing) of(group int, members []int, summary describe.Summary, share float64) *Details {
	details := d.mediansAndShares(members, summary)
	comparison := describe.Comparison{Columns: d.columns.Columns, Group: summary, Overall: d.overall}
	details.Summary = comparison.Sentence(share)
	for _, c := range comparison.Distinctive() {
		column := comparison.Columns[c.Column]
		details.Distinctive = append(details.Distinctive, Distinction{column.Name, column.Category(float64(c.Category)), c.Value, c.Overall, c.Effect})
	}
	details.TypicalRows = d.nearestRows(members, d.centres[group])
	return details
}

// nearestRows passes over copies of a row. It prefers whole rows, since one with gaps has less to differ in.
func (d *detailing) nearestRows(members []int, centre []float32) (nearest []int) {
	type candidate struct {
		row, gaps int
		squared   float64
	}
	order := func(a, b candidate) int { return cmp.Or(a.gaps-b.gaps, cmp.Compare(a.squared, b.squared)) }
	var best []candidate
	squaredFrom := d.table.SquaredTo(centre)
	for _, i := range members {
		c := candidate{row: i, squared: squaredFrom(i)}
		if len(best) == mostTypicalRows && order(c, best[mostTypicalRows-1]) >= 0 {
			continue
		}
		c.gaps = len(d.data.Lacking(i))
		if at, isCopy := slices.BinarySearchFunc(best, c, order); !isCopy {
			best = slices.Insert(best, at, c)
			best = best[:min(len(best), mostTypicalRows)]
		}
	}
	for _, c := range best {
		nearest = append(nearest, c.row)
	}
	return nearest
}
