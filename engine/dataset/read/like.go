package read

import (
	"slices"

	"github.com/topolearn/topolearn/internal/quote"
	"github.com/topolearn/topolearn/internal/selector"
)

// followModel replaces the features with the columns of Options.Like.
func (in *input) followModel(r *roles) error {
	like, names := in.options.Like, selector.Names(r.names)
	remembered := func(role *int, name string) {
		if found := names.Called(name); *role == none && r.named && name != "" && found != nil {
			*role = found[0]
			r.features = slices.DeleteFunc(r.features, setOf(*role).has)
		}
	}
	remembered(&r.label, like.LabelColumn)
	remembered(&r.id, like.IDColumn)
	for _, name := range like.TargetColumns {
		target := none
		if remembered(&target, name); target != none && !slices.Contains(r.anchors, target) {
			r.anchors = append(r.anchors, target)
		}
	}

	var err error
	if r.named && (!like.Unnamed || names.Called(like.Columns[0].Name) != nil) {
		r.features, err = in.matchByName(r)
	} else {
		r.features, err = in.matchByPosition(r)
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
			return nil, in.errorf(0, "columns %d and %d are both called %s: rename one, or leave it out with --ignore pos:%[2]d",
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
		in.noticef("warning: the model needs %s, whatever --columns and --ignore say: train again to do without", quote.List(unwanted...))
	}
	return features, nil
}

func (in *input) matchByPosition(r *roles) ([]int, error) {
	like := in.options.Like
	if len(r.features) == len(like.Columns) {
		return r.features, nil
	}
	if len(r.names) == len(like.SourceColumns) {
		// The training file again, now with a header.
		renamed := *r
		renamed.names, renamed.features = like.SourceColumns, r.all()
		if r.label == none {
			r.label = slices.Index(like.SourceColumns, like.LabelColumn)
		}
		return in.matchByName(&renamed)
	}
	return nil, in.errorf(0, "rows have %d columns but the model was trained on %d: give it data of the same width, or say which to use with --label, --ignore or --columns",
		len(r.features), len(like.Columns))
}
