package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// followModel replaces the features with the columns of Options.Like.
func (in *input) followModel(r *roles, top *firstRows) error {
	like, names := in.options.Like, selector.Names(r.names)
	remembered := func(role *int, name string) {
		if found := names.Called(name); *role == none && r.named && name != "" && found != nil {
			*role = found[0]
			r.features = slices.DeleteFunc(r.features, setOf(*role).has)
		}
	}
	remembered(&r.label, like.LabelColumn)
	// An index called x1 must not be found in a feature called X1.
	if found := names.Called(like.IDColumn); found != nil && !slices.Contains(like.Names(), names[found[0]]) {
		remembered(&r.id, like.IDColumn)
	}
	for _, name := range like.AnchorColumns {
		target := none
		remembered(&target, name)
		if target != none && !slices.Contains(r.anchors, target) {
			r.anchors = append(r.anchors, target)
		}
	}

	var err error
	if r.named && (!like.Unnamed || names.Called(like.Columns[0].Name) != nil) {
		r.features, err = in.matchByName(r)
	} else {
		r.features, err = in.matchByPosition(r, top)
	}
	r.categorical = columnSet{}
	for k, j := range r.features {
		r.categorical[j] = like.Columns[k].Categories != nil
	}
	return err
}

func (in *input) matchByName(r *roles) ([]int, error) {
	exact := map[string][]int{}
	for _, j := range r.features {
		exact[r.names[j]] = append(exact[r.names[j]], j)
	}
	var features []int
	var unwanted []string
	taken, wanted := setOf(r.anchors...), setOf(r.features...)
	for _, column := range in.options.Like.Columns {
		found := exact[column.Name]
		if found == nil {
			found = selector.Names(r.names).Called(column.Name)
		}
		switch {
		case len(found) > 1:
			return nil, in.errorf(0, "columns %d and %d are both called %s: rename one, or leave it out with "+option.Ignore+" pos:%[2]d",
				found[0]+1, found[1]+1, quote.List(column.Name))
		case found == nil || taken[found[0]]:
			return nil, in.errorf(0, "there is no column %s, which the model was trained on: add it, or correct its name (the file has %s)",
				quote.List(column.Name), quote.List(r.names...))
		}
		features, taken[found[0]] = append(features, found[0]), true
		if !wanted[found[0]] {
			unwanted = append(unwanted, column.Name)
		}
	}
	if o := in.options; unwanted != nil && len(o.Columns)+len(o.Ignore) > 0 && in.pass.isFirst("unwanted columns") {
		in.noticef("warning: the model needs %s, whatever "+option.Columns+" and "+option.Ignore+" say: train again to do without", quote.List(unwanted...))
	}
	return features, nil
}

func (in *input) matchByPosition(r *roles, top *firstRows) ([]int, error) {
	like := in.options.Like
	if len(r.features) == len(like.Columns) {
		return r.features, nil
	}
	names := in.trainingNames(r, top)
	if names == nil {
		return nil, in.errorf(0, "rows have %d columns but the model was trained on %d: give it data of the same width, or say which to use with "+option.Label+", "+option.Ignore+" or "+option.Columns,
			len(r.features), len(like.Columns))
	}
	if r.label == none {
		r.label = slices.Index(names, like.LabelColumn)
	}
	if r.id == none {
		r.id = slices.Index(names, like.IDColumn)
	}
	renamed := *r
	renamed.names, renamed.features = names, r.all()
	return in.matchByName(&renamed)
}

// trainingNames names the columns of a file that is laid out as the training
// file was, or as that without its labels or its ids. The width does not tell
// those two apart, so the values must. It is nil for any other file.
func (in *input) trainingNames(r *roles, top *firstRows) []string {
	like := in.options.Like
	if len(r.names) == len(like.SourceColumns) {
		return like.SourceColumns
	}
	label, id := slices.Index(like.SourceColumns, like.LabelColumn), slices.Index(like.SourceColumns, like.IDColumn)
	if top == nil || len(r.names) != len(like.SourceColumns)-1 || label == none || id == none || label == id {
		return nil
	}
	withoutLabels := slices.Delete(slices.Clone(like.SourceColumns), label, label+1)
	withoutIDs := slices.Delete(slices.Clone(like.SourceColumns), id, id+1)
	id, label = slices.Index(withoutLabels, like.IDColumn), slices.Index(withoutIDs, like.LabelColumn)
	hasIDs := r.label == none && top.neverRepeats(id) && !top.hasFractions(id)
	hasLabels := r.id == none && top.holdsOnly(label, like.Classes)
	switch {
	case hasIDs == hasLabels:
		return nil
	case hasIDs:
		return withoutLabels
	}
	return withoutIDs
}

func (top *firstRows) holdsOnly(j int, classes []string) bool {
	index := spelling.NewIndex(classes)
	return top.hasValues(j) && !slices.ContainsFunc(top.cells(j), func(cell string) bool {
		_, known := index.Find(cell)
		return !known && !spelling.IsMissing(cell)
	})
}
