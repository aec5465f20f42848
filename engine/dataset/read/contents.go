package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/quote"
)

// contents is what every format is read into, on the way to a dataset.
type contents struct {
	*roles
	rows int
	// values and tallies have a column for each of roles.numeric.
	values  numbers
	tallies []tally
	// texts has the cells of each of roles.textual.
	texts      map[int][]string
	imageShape []int
	beside
}

func newContents(r *roles) *contents {
	return &contents{roles: r, tallies: make([]tally, len(r.numeric())), texts: map[int][]string{}}
}

// assemble checks the contents and makes the dataset.
func (in *input) assemble(c *contents) (*dataset.Dataset, error) {
	if c.rows == 0 {
		return nil, in.noRows()
	}
	if err := in.leaveOutText(c); err != nil {
		return nil, err
	}
	if err := in.checkCells(c); err != nil {
		return nil, err
	}
	d := in.describe(c)
	if err := in.encodeCategories(c, d.Columns); err != nil {
		return nil, err
	}
	var err error
	if d.Labels, err = in.labelsOf(c, d.IDs); err != nil {
		return nil, err
	}
	width, features := len(c.tallies), make([]int, len(c.features))
	for k := range features {
		features[k] = k
	}
	for k, j := range c.anchors {
		target := dataset.NumberColumn{Name: c.names[j], Values: make([]float64, c.rows)}
		for i := range target.Values {
			target.Values[i] = c.values.at(i*width + len(features) + k)
		}
		d.Targets = append(d.Targets, target)
	}
	c.values = c.values.pick(width, features)
	if d.ImageShape == nil {
		in.warnOfIDs(c)
		in.warnOfTotals(c)
	}
	return c.values.dataset(len(features), d)
}

// leaveOutText drops the features that hold text or nothing, unless they were asked for.
func (in *input) leaveOutText(c *contents) error {
	if c.chosen {
		return nil
	}
	var held, features []int
	var tallies []tally
	var text, empty []string
	for k, j := range c.numeric() {
		switch feature := k < len(c.features); {
		case feature && c.tallies[k].isEmpty(c.rows):
			empty = append(empty, c.names[j])
		case feature && !c.categorical[j] && c.tallies[k].holdsText():
			text = append(text, c.names[j])
		case feature:
			features = append(features, j)
			fallthrough
		default:
			held, tallies = append(held, k), append(tallies, c.tallies[k])
		}
	}
	if features == nil {
		return in.errorf(0, "there is no column of numbers among %s: check --separator, or name columns of text with --categorical", quote.List(c.names...))
	}
	if text != nil {
		in.noticef("left out for holding text or dates: %s; --categorical trains on such a column", quote.List(text...))
	}
	if empty != nil {
		in.noticef("left out for being empty: %s", quote.List(empty...))
	}
	c.values, c.features, c.tallies = c.values.pick(len(c.tallies), held), features, tallies
	return nil
}

// checkCells reports the earliest cell that its column cannot take.
func (in *input) checkCells(c *contents) error {
	mayLack := in.options.Missing == dataset.MissingDrop || in.options.Missing == dataset.MissingMean
	var earliest *dataset.Error
	for k, j := range c.numeric() {
		seen := c.tallies[k]
		if c.categorical[j] && k < len(c.features) {
			seen = tally{missing: seen[missing]}
		}
		at, problem := seen.fault(mayLack || k >= len(c.features))
		if problem != "" && (earliest == nil || at.row < earliest.Row) {
			earliest = &dataset.Error{File: in.name, Line: at.line, Row: at.row, Column: j + 1, ColumnName: c.names[j], Problem: problem}
		}
	}
	if earliest != nil {
		return earliest
	}
	return nil
}

func (in *input) describe(c *contents) dataset.Description {
	o := in.options
	d := dataset.Description{File: in.name, IDs: c.ids}
	d.Unnamed, d.Missing, d.ExactLabels, d.ImageShape = !c.named, o.Missing, o.ExactLabels, o.ImageShape
	if d.ImageShape == nil && len(c.features) == len(c.names) {
		d.ImageShape = c.imageShape
	}
	for _, j := range c.features {
		d.Columns = append(d.Columns, dataset.Column{Name: c.names[j]})
	}
	if o.Like != nil {
		d.Columns, d.Unnamed = slices.Clone(o.Like.Columns), o.Like.Unnamed
	}
	if !slices.Equal(c.features, c.all()) {
		d.SourceColumns = c.names
	}
	if d.LabelColumn = c.labelName; c.label != none {
		d.LabelColumn = c.names[c.label]
	}
	if c.id != none {
		d.IDColumn, d.IDs = c.names[c.id], c.texts[c.id]
	}
	d.Ignored = c.namesOf(slices.DeleteFunc(c.all(), setOf(append(c.numeric(), c.label, c.id)...).has))
	for _, j := range c.keep {
		d.Kept = append(d.Kept, dataset.TextColumn{Name: c.names[j], Cells: c.texts[j]})
	}
	return d
}
