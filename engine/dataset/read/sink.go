package read

import (
	"cmp"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// sink makes datasets of one file's parts, and hands them to the pass's caller.
type sink struct {
	pass  *pass
	in    *input.File
	roles *roles
	// labelArray is as in the file's heading.
	labelArray string
}

// Choose gives the first file's columns their roles from the options, and a
// later file's the same roles.
func (s *sink) Choose(h sniff.Heading, top *sniff.FirstRows) (_ format.Wanted, err error) {
	p := s.pass
	s.labelArray = h.LabelArray
	if p.roles == nil {
		p.firstFile = s.in.Name
		p.roles, err = assignRoles(s.in, p.options, p.found.lateText, h, top)
		s.roles = p.roles
	} else {
		s.roles, err = followFirstFile(s.in, p, h)
	}
	if err != nil {
		return format.Wanted{}, err
	}
	return format.Wanted{
		Numeric: s.roles.numeric(), Textual: s.roles.textual(), Tentative: maps.Clone(s.roles.found), Markers: p.markers,
		Label: s.roles.Label, Weight: s.roles.weight, Counted: p.labels.file.IsText(),
		Rewrites: p.markers.HasNumbers() || slices.ContainsFunc(s.roles.features, s.roles.categorical.has),
	}, nil
}

// Take makes a dataset of a part, and hands it on.
func (s *sink) Take(part *format.Part) error {
	p := s.pass
	c := &contents{Part: part, roles: *s.roles, in: s.in, options: p.options, markers: p.markers}
	c.LabelArray = s.labelArray
	if err := cmp.Or(c.checkImageShape(), c.checkCompensated()); err != nil {
		return err
	}
	c.leaveOutTotals()
	if c.Rows == 0 && c.First > 0 {
		// The last part held only the totals.
		if len(p.surveying) > 0 {
			return nil
		}
		return p.labels.file.CheckCount(s.in, c.Total)
	}
	if c.Rows == 0 {
		return s.in.NoRows()
	}
	c.blankMarkedNumbers()
	if used, err := p.surveyPart(c); used || err != nil {
		return err
	}
	c.survey = p.found.survey
	data, err := s.assemble(c)
	if err != nil {
		return err
	}
	schema := data.Schema()
	if p.schema == nil {
		p.schema = &schema
	} else if !slices.Equal(schema.ImageShape, p.schema.ImageShape) && schema.ImageShape != nil && p.schema.ImageShape != nil {
		return s.in.Errorf(0, "the images have the shape %v but those of %s have %v: give all of them one", schema.ImageShape, p.firstFile, p.schema.ImageShape)
	}
	if p.categories.remembers {
		p.schema.Columns = schema.Columns
	}
	if !p.yield(data) {
		return errStopped
	}
	return nil
}

// assemble checks the contents and makes the dataset.
func (s *sink) assemble(c *contents) (_ *dataset.Dataset, err error) {
	p := s.pass
	if err := s.chooseFeatures(c); err != nil {
		return nil, err
	}
	d := c.describe(p.roles)
	var earlier []dataset.Column
	if before := cmp.Or(p.options.Like, p.schema); before != nil {
		earlier = before.Columns
	}
	for k := range earlier {
		d.Columns[k].Sign = earlier[k].Sign
	}
	if err := p.categories.encode(c, d.Columns, p.schema); err != nil {
		return nil, err
	}
	if err := cmp.Or(c.checkCells(earlier), p.checkTargetSign(c), c.addRowNumbers(&d)); err != nil {
		return nil, err
	}
	p.gaps.add(c)
	switch {
	case c.targetApart != "":
		d.TargetColumn = c.targetApart
		d.TargetValues, err = c.targetsApart(p.labels.file, d.IDs)
	case c.target == sniff.None:
		d.Labels, err = p.labels.of(c, d.IDs)
	}
	if err != nil {
		return nil, err
	}
	return c.dataset(d)
}

// chooseFeatures lets the first part settle which columns are numbers or categories, and takes the others off.
func (s *sink) chooseFeatures(c *contents) error {
	p := s.pass
	isFirst := p.schema == nil
	if isFirst && p.options.findsCategories() {
		c.judgeCategories()
		c.noticeCategories()
	}
	// Columns that were asked for stay, and all ranges must have the same ones.
	if c.chosen || p.only != nil {
		return nil
	}
	if isFirst {
		if err := p.leftOut.find(c); err != nil {
			return err
		}
	}
	p.leftOut.takeOff(c)
	return nil
}
