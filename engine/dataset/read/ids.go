package read

import (
	"math"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

// leastCountedRows keeps a few rows of doses or grades from passing for a count.
const leastCountedRows = 20

// leaveOutIDs takes the ids off the features, and lets the first that does not
// repeat name the rows. given is the columns that an option has given a role.
func (in *input) leaveOutIDs(r *roles, top *firstRows, given columnSet) {
	if top == nil || in.featuresAreAnImage(r) {
		return
	}
	ids := slices.DeleteFunc(top.idsByName(r.names), given.has)
	first := top.firstDataColumn(r.heading)
	counts := first != none && !given[first] && !slices.Contains(ids, first) && top.countsRows(first)
	if counts && r.hasNumbersBesides(setOf(append(ids, first)...), top) {
		ids = append(ids, first)
	}
	// A caller that keeps columns wants their cells, even from a file with nothing else to train on.
	if r.keep != nil && !r.hasNumbersBesides(setOf(ids...), top) {
		return
	}
	named := setOf(ids...)
	for _, j := range r.index {
		if !given[j] && !named[j] && top.hasValues(j) {
			ids = append(ids, j)
		}
	}
	r.features = slices.DeleteFunc(r.features, setOf(ids...).has)
	if r.id == none {
		if at := slices.IndexFunc(ids, top.neverRepeats); at >= 0 {
			r.id = ids[at]
			ids = slices.Delete(ids, at, at+1)
			in.noticef("column %s is an id, so it names the rows and is left out of training; to train on it, list it in "+option.Columns, quote.List(r.names[r.id]))
		}
	}
	if len(ids) > 0 && !r.chosen {
		in.noticef("left out for being an id: %s; to train on such a column, list it in "+option.Columns, quote.List(r.namesOf(ids)...))
	}
}

// featuresAreAnImage reports whether Options.ImageShape needs every one of the features.
func (in *input) featuresAreAnImage(r *roles) bool {
	pixels := 1
	for _, length := range in.options.ImageShape {
		pixels *= length
	}
	return in.options.ImageShape != nil && pixels == len(r.features)
}

// hasNumbersBesides reports whether there is anything to train on without some columns.
func (r *roles) hasNumbersBesides(columns columnSet, top *firstRows) bool {
	return slices.ContainsFunc(r.features, func(j int) bool {
		return !columns[j] && (r.categorical[j] || top.hasNumbers(j))
	})
}

// idsByName passes over a measurement or a flag unless it is called just "id":
// ID_mm is an inner diameter, and id_verified a yes or no.
func (top *firstRows) idsByName(names []string) (ids []int) {
	for j, name := range names {
		if isIDName(name) && (strings.EqualFold(name, "id") || !top.hasFractions(j) && !top.isFlag(j)) {
			ids = append(ids, j)
		}
	}
	return ids
}

// isFlag reports a column that repeats 0 and 1, and has no other value.
func (top *firstRows) isFlag(j int) bool {
	values := slices.DeleteFunc(top.values(j), math.IsNaN)
	return len(values) > 2 && !slices.ContainsFunc(values, func(value float64) bool { return value != 0 && value != 1 })
}

// firstDataColumn passes over an index and an empty margin.
func (top *firstRows) firstDataColumn(h heading) int {
	passed := setOf(slices.Concat(h.index, h.unused)...)
	for j := range h.names {
		if !passed[j] && top.hasValues(j) {
			return j
		}
	}
	return none
}

// countsRows reports whether a column counts from 0 or 1 and then keeps rising.
// It may skip later, where rows were deleted. One that starts again, as the hour
// of the day does, is a measurement.
func (top *firstRows) countsRows(j int) bool {
	values := top.values(j)
	if len(values) < leastCountedRows || values[0] != 0 && values[0] != 1 {
		return false
	}
	for i, value := range values[:leastCountedRows] {
		if value != values[0]+float64(i) {
			return false
		}
	}
	// The last row may hold totals.
	rising := slices.DeleteFunc(values[:len(values)-1], math.IsNaN)
	return slices.IsSorted(rising) && len(slices.Compact(rising)) == len(rising) && !top.hasFractions(j)
}
