package stm

import "github.com/topolearn/topolearn/engine/internal/rows"

// Fillings returns, for each unit, the values that fill the gaps of the rows that it wins. They are
// its prototype's, except that a column in which it has no category gets the map's commonest.
func (m *Model) Fillings() [][]float64 {
	overall := m.space.Original(m.meanPrototype())
	fillings := m.Prototypes()
	for j, column := range m.Schema().Columns {
		for _, values := range fillings {
			if column.Categories != nil && values[j] < 0 {
				values[j] = max(0, overall[j])
			}
		}
	}
	return fillings
}

// meanPrototype weighs each by its hits, and so is near the mean of the training rows.
func (m *Model) meanPrototype() []float64 {
	mean := make([]float64, m.space.Width())
	plainHits := m.plainHits()
	count := max(1, total(plainHits))
	for unit, hits := range plainHits {
		m.kernels.AddScaled(mean, hits/count, rows.Converted[float64](m.prototype(unit)))
	}
	return mean
}
