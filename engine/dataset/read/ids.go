package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

// leaveOutIDs takes the ids off the features, and lets the first that does not
// repeat name the rows. given is the columns that an option has given a role.
func (r *roles) leaveOutIDs(in *input.File, top *sniff.FirstRows, given columnSet) {
	ids := slices.DeleteFunc(top.IDsByName(r.Names), given.has)
	first := r.firstDataColumn(top)
	counts := first != sniff.None && !given[first] && !slices.Contains(ids, first) && top.CountsRows(first)
	if counts && r.hasNumbersBesides(setOf(append(ids, first)...), top) {
		ids = append(ids, first)
	}
	// A caller that keeps columns wants their cells, even from a file with nothing else to train on.
	if r.keep != nil && !r.hasNumbersBesides(setOf(ids...), top) {
		return
	}
	named := setOf(ids...)
	for _, j := range r.Index {
		if !given[j] && !named[j] && top.HasValues(j) {
			ids = append(ids, j)
		}
	}
	r.features = slices.DeleteFunc(r.features, setOf(ids...).has)
	for _, j := range ids {
		// An id of text was suspected of being categories, and only features are surveyed.
		delete(r.found, j)
		delete(r.categorical, j)
	}
	if r.ID == sniff.None {
		if at := slices.IndexFunc(ids, top.NeverRepeats); at >= 0 {
			r.ID = ids[at]
			ids = slices.Delete(ids, at, at+1)
			in.Noticef("column %s is an id, so it names the rows and is left out of training; to train on it, list it in "+option.Columns, quote.List(r.Names[r.ID]))
		}
	}
	if len(ids) > 0 && !r.chosen {
		in.Noticef("left out for being an id: %s; to train on such a column, list it in "+option.Columns, quote.List(r.NamesOf(ids)...))
	}
}

// featuresAreAnImage reports whether Options.ImageShape needs every one of the features.
func (r *roles) featuresAreAnImage(shape []int) bool {
	pixels := 1
	for _, length := range shape {
		pixels *= length
	}
	return shape != nil && pixels == len(r.features)
}

// hasNumbersBesides reports whether there is anything to train on without some columns.
func (r *roles) hasNumbersBesides(columns columnSet, top *sniff.FirstRows) bool {
	return slices.ContainsFunc(r.features, func(j int) bool {
		return !columns[j] && (r.categorical[j] || top.HasNumbers(j))
	})
}

// firstDataColumn passes over an index and an empty margin.
func (r *roles) firstDataColumn(top *sniff.FirstRows) int {
	passed := setOf(slices.Concat(r.Index, r.Unused)...)
	for j := range r.Names {
		if !passed[j] && top.HasValues(j) {
			return j
		}
	}
	return sniff.None
}
