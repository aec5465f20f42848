package figure

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// tally sums up a group of rows, column by column, and counts the rows that
// stand behind each result.
type tally struct {
	columns []dataset.Column
	// sums and known are of the numbers that are not missing.
	sums  []float64
	known []int
	// votes counts the rows of each category.
	votes map[category]int
}

// category is a column and the index of one of its categories.
type category struct{ column, index int }

func newTally(columns []dataset.Column) *tally {
	return &tally{columns, make([]float64, len(columns)), make([]int, len(columns)), map[category]int{}}
}

// add counts a row so many times.
func (t *tally) add(row []float64, times int) {
	for j, value := range row {
		switch {
		case math.IsNaN(value):
		case t.columns[j].Categories == nil:
			t.sums[j] += value * float64(times)
			t.known[j] += times
		case value >= 0:
			t.votes[category{j, int(value)}] += times
		}
	}
}

// typical returns each column's mean or the index of its commonest category, the
// lowest in a tie. It is NaN where too few rows have a number, or that category.
func (t *tally) typical() []float64 {
	values := blankRow(len(t.columns))
	for j, rows := range t.known {
		if rows >= fewestUnredacted {
			values[j] = t.sums[j] / float64(rows)
		}
	}
	most := make([]int, len(t.columns))
	for c, rows := range t.votes {
		leads := rows > most[c.column] || rows == most[c.column] && float64(c.index) < values[c.column]
		if leads && rows >= fewestUnredacted {
			most[c.column] = rows
			values[c.column] = float64(c.index)
		}
	}
	return values
}

// include adds another tally's numbers in the columns that takes accepts.
func (t *tally) include(other *tally, takes func(column int) bool) {
	for j := range t.columns {
		if takes(j) {
			t.sums[j] += other.sums[j]
			t.known[j] += other.known[j]
		}
	}
}

// pooled joins the tallies of some units, of which the page shows the values in
// shown. What is blank there counts only if it is enough rows together: otherwise
// the pooled mean, less the means that are shown, would give it back.
func pooled(columns []dataset.Column, units []int, tallies []*tally, shown [][]float64) *tally {
	whole := newTally(columns)
	hidden := newTally(columns)
	for _, unit := range units {
		whole.include(tallies[unit], func(j int) bool { return !math.IsNaN(shown[unit][j]) })
		hidden.include(tallies[unit], func(j int) bool { return math.IsNaN(shown[unit][j]) })
		for c, rows := range tallies[unit].votes {
			whole.votes[c] += rows
		}
	}
	whole.include(hidden, func(j int) bool { return hidden.known[j] >= fewestUnredacted })
	return whole
}

func blankRow(width int) []float64 { return slices.Repeat([]float64{math.NaN()}, width) }

func isBlank(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !math.IsNaN(value) })
}

// keepUsedCategories returns columns that name only the categories in some rows,
// and renumbers those rows. A column that has none left becomes one of numbers.
func keepUsedCategories(columns []dataset.Column, rows [][]float64) []dataset.Column {
	kept := make([]dataset.Column, len(columns))
	for j, column := range columns {
		kept[j].Name = column.Name
		if column.Categories == nil {
			continue
		}
		var used []float64
		for _, row := range rows {
			if !math.IsNaN(row[j]) {
				used = append(used, row[j])
			}
		}
		slices.Sort(used)
		used = slices.Compact(used)
		for _, index := range used {
			kept[j].Categories = append(kept[j].Categories, column.Category(index))
		}
		for _, row := range rows {
			if at, found := slices.BinarySearch(used, row[j]); found {
				row[j] = float64(at)
			}
		}
	}
	return kept
}
