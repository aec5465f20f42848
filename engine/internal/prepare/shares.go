package prepare

// Shares holds, for each input column, a share for each of its categories: nil
// for a column of numbers. A row has one category, but a blend of rows has several.
type Shares [][]float64

// Shares returns those of a point of the scaled space.
func (p *Pipeline) Shares(features []float64) Shares {
	unscaled := p.Unscale(features)
	shares := make(Shares, len(p.schema.Columns))
	for j, column := range p.schema.Columns {
		if column.Categories != nil {
			shares[j] = unscaled[:len(column.Categories)]
		}
		unscaled = unscaled[max(1, len(column.Categories)):]
	}
	return shares
}

// Blend returns the features of a row in which shares, where they are not nil,
// replace the row's own category.
func (m *Mapper) Blend(row []float64, shares Shares) []float64 {
	copy(m.stages[0], row)
	for k, s := range m.pipeline.steps {
		m.pipeline.reserve.fillBefore(k, m.stages[k])
		s.apply(m.stages[k+1], m.stages[k])
		features := m.stages[k+1]
		for j, names := range s.traits().categories {
			copy(features, shares[j])
			features = features[max(1, len(names)):]
		}
	}
	features := m.stages[len(m.stages)-1]
	m.pipeline.reserve.fillBefore(len(m.pipeline.steps), features)
	return features
}
