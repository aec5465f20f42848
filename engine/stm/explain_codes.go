package stm

// decodedGaps compares a row with the decoder's output for a prototype, feature by feature
// as they enter the encoder, and returns each feature's column. The codes themselves mean nothing to a user.
func (m *Model) decodedGaps(row, prototype []float64) (gaps []float64, sources []int) {
	byColumn := m.space.Pipeline.ByColumn()
	gaps = m.space.Pipeline.Unmix(m.space.Features(prototype))
	// The row has been placed, so it is a valid one.
	features, _ := byColumn.NewMapper().Apply(row)
	for feature, value := range features {
		gaps[feature] = value - gaps[feature]
	}
	return gaps, byColumn.Sources()
}
