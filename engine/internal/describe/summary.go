package describe

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/weights"
)

// MostShared is the most categories that a column may have for each to get a share.
const MostShared = 100

// Summary describes a group of rows, each counting for its weight.
type Summary struct {
	Weight  float64
	Columns []ColumnSummary
}

// ColumnSummary describes the values that a group has in one column.
type ColumnSummary struct {
	// Known is the weight of the rows that have a value.
	Known float64
	// Typical is the mean, or the index of the commonest category, the lowest in a tie. It is NaN without values.
	Typical float64
	// Shares holds each category's part of Known. It is nil for numbers, and for more than MostShared categories.
	Shares []float64
	// Deviation is the numbers' standard deviation, and Least the lowest of them.
	Deviation, Least float64
	// Zeros and Ones are the shares of those numbers; NaN if that is not known.
	Zeros, Ones float64
}

// Typical returns that of each column.
func (s Summary) Typical() []float64 {
	typical := make([]float64, len(s.Columns))
	for j, column := range s.Columns {
		typical[j] = column.Typical
	}
	return typical
}

// tally gathers a column's values. Squares are taken about the first, which keeps the digits of values with a large offset.
type tally struct {
	known, sum, first, squares, least, zeros, ones float64
	votes                                          map[float64]float64
}

func (t *tally) add(value, weight float64) {
	if t.known == 0 {
		t.first, t.least = value, value
	}
	t.known += weight
	if t.votes != nil {
		t.votes[value] += weight
		return
	}
	t.sum += float64(weight * value)
	t.squares += float64(weight * (value - t.first) * (value - t.first))
	t.least = min(t.least, value)
	switch value {
	case 0:
		t.zeros += weight
	case 1:
		t.ones += weight
	}
}

func (t *tally) summary(categories int) ColumnSummary {
	s := ColumnSummary{Known: t.known, Typical: t.sum / t.known, Least: t.least, Zeros: t.zeros / t.known, Ones: t.ones / t.known}
	if t.votes == nil {
		offset := s.Typical - t.first
		s.Deviation = math.Sqrt(max(0, t.squares/t.known-float64(offset*offset)))
		return s
	}
	if categories <= MostShared {
		s.Shares = make([]float64, categories)
	}
	for k := range s.Shares {
		s.Shares[k] = t.votes[float64(k)] / t.known
	}
	most := 0.0
	for category, weight := range t.votes {
		if weight > most || weight == most && category < s.Typical {
			s.Typical, most = category, weight
		}
	}
	return s
}

// Summarise describes some rows, whose weights are above 0.
func (t *Table) Summarise(members []int) (s Summary) {
	tallies := make([]tally, len(t.Columns))
	for j, column := range t.Columns {
		if column.Categories != nil {
			tallies[j].votes = map[float64]float64{}
		}
	}
	for _, i := range members {
		s.Weight += weights.Of(t.data, i)
	}
	if t.data.IsSparse() {
		t.tallySparse(tallies, members, s.Weight)
	} else {
		t.tallyDense(tallies, members)
	}
	s.Columns = make([]ColumnSummary, len(t.Columns))
	for j, column := range t.Columns {
		s.Columns[j] = tallies[j].summary(len(column.Categories))
	}
	return s
}

func (t *Table) tallyDense(tallies []tally, members []int) {
	var row []float64
	for _, i := range members {
		row = t.row(row, i)
		weight := weights.Of(t.data, i)
		for j, value := range row {
			if !math.IsNaN(value) {
				tallies[j].add(value, weight)
			}
		}
	}
}

// tallySparse adds all the zeros of a column at once. total is the members' weight.
func (t *Table) tallySparse(tallies []tally, members []int, total float64) {
	features := len(t.Columns) - len(t.others)
	// These sum in the order that total did, so a column without zeros comes to just that.
	listed := make([]float64, features)
	var indices []int32
	var values []float64
	for _, i := range members {
		weight := weights.Of(t.data, i)
		indices, values = t.data.SparseRow(values, i)
		for k, j := range indices {
			listed[j] += weight
			if !math.IsNaN(values[k]) {
				tallies[j].add(values[k], weight)
			}
		}
		for k, other := range t.others {
			if !math.IsNaN(other[i]) {
				tallies[features+k].add(other[i], weight)
			}
		}
	}
	for j, weight := range listed {
		if weight < total {
			tallies[j].add(0, total-weight)
		}
	}
}

// Medians returns each column's among some rows; NaN for categories, and where no row has a value.
func (t *Table) Medians(members []int) []float64 {
	// So many values are held at once. More take several passes over the rows.
	const mostHeld = 1 << 23
	medians := slices.Repeat([]float64{math.NaN()}, len(t.Columns))
	batch := min(len(t.Columns), 1+mostHeld/max(1, len(members)))
	held := make([]float64, batch*len(members))
	var row []float64
	for first := 0; first < len(t.Columns); first += batch {
		end := min(first+batch, len(t.Columns))
		for at, i := range members {
			row = t.row(row, i)
			for k, value := range row[first:end] {
				held[k*len(members)+at] = value
			}
		}
		for j := first; j < end; j++ {
			if t.Columns[j].Categories == nil {
				medians[j] = t.median(held[(j-first)*len(members):][:len(members)], members)
			}
		}
	}
	return medians
}

// median may overwrite the values, of which there is one for each member.
func (t *Table) median(values []float64, members []int) float64 {
	if t.data.RowWeights() == nil {
		values = slices.DeleteFunc(values, math.IsNaN)
		if len(values) == 0 {
			return math.NaN()
		}
		return rows.Median(values)
	}
	type weighted struct{ value, weight float64 }
	var known []weighted
	total := 0.0
	for at, value := range values {
		if !math.IsNaN(value) {
			known = append(known, weighted{value, weights.Of(t.data, members[at])})
			total += weights.Of(t.data, members[at])
		}
	}
	slices.SortFunc(known, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	passed := 0.0
	for at, k := range known {
		passed += k.weight
		switch {
		case passed > total/2:
			return k.value
		case passed == total/2:
			return (k.value + known[at+1].value) / 2
		}
	}
	return math.NaN()
}
