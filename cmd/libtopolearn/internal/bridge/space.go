package bridge

// place gives only a map's winners and inertia, which is quicker.
func (c *call) place(noOptions) (any, error) {
	m, data, err := c.mapAndRows()
	if err != nil {
		return nil, err
	}
	placed, err := m.Place(c.ctx, data, c.device)
	return placement{send(c, placed.Units), placed.Inertia}, err
}

// distances gives a matrix of rows by units.
func (c *call) distances(noOptions) (any, error) {
	m, data, err := c.mapAndRows()
	if err != nil {
		return nil, err
	}
	distances, err := m.Distances(c.ctx, data, c.device)
	return send(c, distances, data.Len(), len(distances)/data.Len()), err
}

// features gives a table of the rows in the space where the model measures distance.
func (c *call) features(noOptions) (any, error) {
	data, err := c.answeredRows()
	if err != nil {
		return nil, err
	}
	features, err := c.model.Transform(c.ctx, data)
	if err != nil {
		return nil, err
	}
	t := &table{call: c, rows: len(features), skips: func(i int) bool { return features[i] == nil }}
	for j, name := range c.model.Features() {
		t.floats(name, func(i int) float64 { return features[i][j] })
	}
	return t.columns, nil
}
