package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/internal/option"
)

// modelMatcher finds the columns of Options.Like in a file.
type modelMatcher struct {
	in   *input.File
	like *dataset.Schema
	top  *sniff.FirstRows
	// narrowed says that the options list columns to use or to ignore.
	narrowed bool
	// target is the name of the model's target, if that is to be looked for.
	target string
	// weight is the same for its column of weights.
	weight string
}

// follow replaces the features with the model's columns.
func (m modelMatcher) follow(r *roles) error {
	like, names := m.like, selector.Names(r.Names)
	remembered := func(role *int, name string) {
		if found := names.Called(name); *role == sniff.None && r.Named && name != "" && found != nil {
			*role = found[0]
			r.features = slices.DeleteFunc(r.features, setOf(*role).has)
		}
	}
	// A target called Y must not be found in a feature called y.
	if found := names.Called(m.target); found != nil && !slices.Contains(like.Names(), names[found[0]]) {
		remembered(&r.target, m.target)
	}
	if !r.hasTarget() {
		remembered(&r.Label, like.LabelColumn)
	}
	if found := names.Called(m.weight); found != nil && !slices.Contains(like.Names(), names[found[0]]) {
		remembered(&r.weight, m.weight)
	}
	// An index called x1 must not be found in a feature called X1.
	if found := names.Called(like.IDColumn); found != nil && !slices.Contains(like.Names(), names[found[0]]) {
		remembered(&r.ID, like.IDColumn)
	}
	for _, name := range like.AnchorColumns {
		anchor := sniff.None
		remembered(&anchor, name)
		if anchor != sniff.None && !slices.Contains(r.anchors, anchor) {
			r.anchors = append(r.anchors, anchor)
		}
	}

	var err error
	if r.Named && (!like.Unnamed || names.Called(like.Columns[0].Name) != nil) {
		r.features, err = m.matchByName(r)
	} else {
		r.features, err = m.matchByPosition(r)
	}
	if m.weight != "" && r.weight == sniff.None {
		m.in.NoticeOnce("no weights", "warning: the model was trained with the weights in %s, which these rows lack, so each counts once: add them, or name them with "+option.RowWeights, quote.List(m.weight))
	}
	r.categorical = columnSet{}
	for k, j := range r.features {
		r.categorical[j] = like.Columns[k].Categories != nil
	}
	return err
}

func (m modelMatcher) matchByName(r *roles) ([]int, error) {
	exact := map[string][]int{}
	for _, j := range r.features {
		exact[r.Names[j]] = append(exact[r.Names[j]], j)
	}
	var features []int
	var unwanted []string
	taken, wanted := setOf(r.anchors...), setOf(r.features...)
	for _, column := range m.like.Columns {
		found := exact[column.Name]
		if found == nil {
			found = selector.Names(r.Names).Called(column.Name)
		}
		switch {
		case len(found) > 1:
			return nil, bothCalled(m.in, column.Name, found[0], found[1])
		case found == nil || taken[found[0]]:
			return nil, m.in.Errorf(0, "there is no column %s, which the model was trained on: add it, or correct its name (the file has %s)",
				quote.List(column.Name), quote.List(r.Names...))
		}
		features = append(features, found[0])
		taken[found[0]] = true
		if !wanted[found[0]] {
			unwanted = append(unwanted, column.Name)
		}
	}
	if unwanted != nil && m.narrowed {
		m.in.NoticeOnce("unwanted columns", "warning: the model needs %s, whatever "+option.Columns+" and "+option.Ignore+" say: train again to do without", quote.List(unwanted...))
	}
	return features, nil
}

func (m modelMatcher) matchByPosition(r *roles) ([]int, error) {
	like := m.like
	if len(r.features) == len(like.Columns) {
		return r.features, nil
	}
	names := m.trainingNames(r)
	if names == nil {
		return nil, m.in.Errorf(0, "rows have %d columns but the model was trained on %d: give it data of the same width, or say which to use with "+option.Label+", "+option.Ignore+" or "+option.Columns,
			len(r.features), len(like.Columns))
	}
	if m.target != "" && !r.hasTarget() {
		r.target = slices.Index(names, m.target)
	}
	if r.Label == sniff.None && !r.hasTarget() {
		r.Label = slices.Index(names, like.LabelColumn)
	}
	if m.weight != "" && r.weight == sniff.None {
		r.weight = slices.Index(names, m.weight)
	}
	if r.ID == sniff.None {
		r.ID = slices.Index(names, like.IDColumn)
	}
	renamed := *r
	renamed.Names, renamed.features = names, r.all()
	return m.matchByName(&renamed)
}

// trainingNames names the columns of a file that is laid out as the training
// file was, or as that without its labels or its ids. The width does not tell
// those two apart, so the values must. It is nil for any other file.
func (m modelMatcher) trainingNames(r *roles) []string {
	like, top := m.like, m.top
	if len(r.Names) == len(like.SourceColumns) {
		return like.SourceColumns
	}
	label, id := slices.Index(like.SourceColumns, like.LabelColumn), slices.Index(like.SourceColumns, like.IDColumn)
	if top == nil || len(r.Names) != len(like.SourceColumns)-1 || label == sniff.None || id == sniff.None || label == id {
		return nil
	}
	withoutLabels := slices.Delete(slices.Clone(like.SourceColumns), label, label+1)
	withoutIDs := slices.Delete(slices.Clone(like.SourceColumns), id, id+1)
	id, label = slices.Index(withoutLabels, like.IDColumn), slices.Index(withoutIDs, like.LabelColumn)
	hasIDs := r.Label == sniff.None && top.NeverRepeats(id) && !top.HasFractions(id)
	hasLabels := r.ID == sniff.None && top.HoldsOnly(label, like.Classes)
	switch {
	case hasIDs == hasLabels:
		return nil
	case hasIDs:
		return withoutLabels
	}
	return withoutIDs
}

// nameOfHashColumn is empty for a saved model that knows a column headed "#" by a made-up name.
func nameOfHashColumn(like *dataset.Schema) string {
	if like != nil && !like.Unnamed && (like.IDColumn == sniff.MadeUpName(0) || len(like.Columns) > 0 && like.Columns[0].Name == sniff.MadeUpName(0)) {
		return ""
	}
	return "#"
}
