package bridge

import "github.com/topolearn/topolearn/engine/stm"

// profile gives a table with a row for each unit or segment.
func (c *call) profile(options stm.ProfileOptions) (any, error) {
	m, err := c.asMap()
	if err != nil {
		return nil, err
	}
	c.weighAsInTraining()
	if options.Within != "" && c.hasFrame() {
		// The column to group by may be one of the model's own.
		c.Read.Keep = []string{"all"}
	} else {
		c.keepOtherColumns()
	}
	data, err := c.modelRows()
	if err != nil {
		return nil, err
	}
	options.Backend = c.device
	options.Detailed = m.Schema().ImageShape == nil
	profile, err := m.Profile(c.ctx, data, options)
	if err != nil {
		return nil, err
	}
	groups := profile.Groups
	t := &table{call: c, rows: len(groups)}
	if options.BySegment {
		t.segments(m, func(i int) string { return groups[i].Segment })
	} else {
		t.integers("unit", func(i int) int { return groups[i].Unit })
	}
	t.integers("rows", func(i int) int { return groups[i].Rows })
	t.floats("share", func(i int) float64 { return groups[i].Share })
	if options.Detailed {
		t.texts("summary", func(i int) string { return groups[i].Details.Summary })
	}
	if options.Within != "" {
		t.freeNames(profile.Within)
		own := t.columns
		t.columns = nil
		t.texts(profile.Within, func(i int) string { return groups[i].Within })
		t.columns = append(t.columns, own...)
	}
	t.data(profile.Columns, func(i int) []float64 { return groups[i].Values })
	return t.columns, nil
}
