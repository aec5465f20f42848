package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// contents is a part of a file, on its way to a dataset.
type contents struct {
	*format.Part
	roles
	in      *input.File
	options Options
	markers spelling.Markers
	// survey is nil unless the categories are to be found.
	survey survey
}

// imageShape is nil unless the rows are images, and all their pixels are features.
func (c *contents) imageShape() []int {
	if len(c.RowShape) < 2 || len(c.features) != len(c.Names) {
		return nil
	}
	return c.RowShape
}

func (c *contents) checkImageShape() error {
	shape, like := c.imageShape(), c.options.Like
	if shape != nil && like != nil && len(shape) == len(like.ImageShape) && shape[0] != like.ImageShape[0] {
		return c.in.Errorf(0, "the images have the shape %v but the model's have %v: give it images of that height and width", shape, like.ImageShape)
	}
	return nil
}

// describe takes the roles of the first file, which may be this one.
func (c *contents) describe(first *roles) dataset.Description {
	o := c.options
	d := dataset.Description{File: c.in.Name, FirstRow: c.First, IDs: c.IDs}
	d.Unnamed = !c.Named
	d.Missing = o.Missing
	d.MissingValues = o.MissingValues
	d.ExactLabels = o.ExactLabels
	d.PictureBits = c.PictureBits
	d.Spillover = c.Spillover
	d.ImageShape = o.ImageShape
	if d.ImageShape == nil {
		d.ImageShape = c.imageShape()
	}
	d.Columns = slices.Grow(d.Columns, len(c.features))
	for k, j := range c.features {
		column := dataset.Column{Name: c.Names[j]}
		if !c.categorical[j] {
			column.Sign = c.Tallies[k].Sign()
		}
		d.Columns = append(d.Columns, column)
	}
	if o.Like != nil {
		d.Columns, d.Unnamed = slices.Clone(o.Like.Columns), o.Like.Unnamed
	}
	if !slices.Equal(c.features, c.all()) {
		d.SourceColumns = c.Names
	}
	d.LabelColumn = c.LabelArray
	if c.Label != sniff.None {
		d.LabelColumn = c.Names[c.Label]
	}
	d.AnchorColumns = c.NamesOf(c.anchors)
	if c.ID != sniff.None {
		d.IDColumn, d.IDs = c.Names[c.ID], c.Texts[c.ID]
	} else if first.ID != sniff.None {
		// A later file lacks the first one's ids, and every part must have the same fields.
		d.IDColumn, d.IDs = first.Names[first.ID], make([]string, c.Rows)
	}
	d.Ignored = c.NamesOf(slices.DeleteFunc(c.all(), setOf(append(c.numeric(), c.Label, c.ID, c.group)...).has))
	d.Kept = c.kept(d.Columns)
	return d
}

// kept takes the columns that the features become.
func (c *contents) kept(columns []dataset.Column) (kept []dataset.TextColumn) {
	if len(c.keep) == 0 {
		return nil
	}
	inputs := make([]string, len(c.Names))
	for k, j := range c.features {
		inputs[j] = columns[k].Name
	}
	for _, j := range c.keep {
		kept = append(kept, dataset.TextColumn{Name: c.Names[j], Cells: c.Texts[j], Values: c.Notation.ParseAll(c.Texts[j]), Input: inputs[j]})
	}
	return kept
}

// dataset parts the anchor columns from the features.
func (c *contents) dataset(d dataset.Description) (*dataset.Dataset, error) {
	width, features := len(c.Tallies), upTo(len(c.features))
	for k, j := range c.anchors {
		d.AnchorValues = append(d.AnchorValues, dataset.NumberColumn{Name: c.Names[j], Values: c.numbersAt(len(features) + k)})
	}
	return c.Values.Pick(width, features).Dataset(len(features), d)
}
