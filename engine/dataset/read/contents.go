package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// contents is what every format is read into, on the way to a dataset.
type contents struct {
	roles
	// These are the rows from first on, of a file that has total; 0 if not yet known.
	first, rows, total int
	// values and tallies have a column for each of roles.numeric.
	values  numbers
	tallies []tally
	// texts has the cells of each of roles.textual.
	texts      map[int][]string
	notation   spelling.Notation
	imageShape []int
	beside
}

func newContents(r *roles) *contents {
	return &contents{roles: *r, tallies: make([]tally, len(r.numeric())), texts: map[int][]string{}}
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
		d.AnchorValues = append(d.AnchorValues, target)
	}
	c.values = c.values.pick(width, features)
	return c.values.dataset(len(features), d)
}

func (in *input) mayLack() bool {
	return in.options.Missing == dataset.MissingDrop || in.options.Missing == dataset.MissingMean
}

// checkCells reports the earliest cell that its column cannot take.
func (in *input) checkCells(c *contents) error {
	var earliest *dataset.Error
	for k, j := range c.numeric() {
		seen := c.tallies[k]
		if c.categorical[j] && k < len(c.features) {
			seen = tally{spelling.Missing: seen[spelling.Missing]}
		}
		at, problem := seen.fault(in.mayLack() || k >= len(c.features))
		if problem != "" && (earliest == nil || c.first+at.row < earliest.Row) {
			earliest = &dataset.Error{File: in.name, Line: at.line, Row: c.first + at.row, Column: j + 1, ColumnName: c.names[j], Problem: problem}
		}
	}
	if earliest != nil {
		return earliest
	}
	return nil
}

func (in *input) describe(c *contents) dataset.Description {
	o := in.options
	d := dataset.Description{File: in.name, FirstRow: c.first, IDs: c.ids}
	d.Unnamed = !c.named
	d.Missing = o.Missing
	d.ExactLabels = o.ExactLabels
	d.ImageShape = o.ImageShape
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
	d.LabelColumn = c.labelName
	if c.label != none {
		d.LabelColumn = c.names[c.label]
	}
	d.AnchorColumns = c.namesOf(c.anchors)
	if c.id != none {
		d.IDColumn, d.IDs = c.names[c.id], c.texts[c.id]
	} else if first := in.pass.roles; first.id != none {
		// A later file lacks the first one's ids, and every part must have the same fields.
		d.IDColumn, d.IDs = first.names[first.id], make([]string, c.rows)
	}
	d.Ignored = c.namesOf(slices.DeleteFunc(c.all(), setOf(append(c.numeric(), c.label, c.id)...).has))
	for _, j := range c.keep {
		d.Kept = append(d.Kept, dataset.TextColumn{Name: c.names[j], Cells: c.texts[j], Values: c.notation.ParseAll(c.texts[j])})
	}
	return d
}
