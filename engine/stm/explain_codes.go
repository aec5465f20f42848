package stm

import "github.com/topolearn/topolearn/engine/internal/rows"

// decodedTerms is columnTerms for a map with an encoder, whose codes would mean nothing to a user.
// It compares a row with the decoder's output for a unit, in the scaled columns that enter the encoder.
func (m *Model) decodedTerms(row []float64, unit int) []ColumnShare {
	prototype := rows.Converted[float64](m.prototype(unit))
	shown := m.space.Original(prototype)
	terms := make([]ColumnShare, len(row))
	for j, column := range m.Schema().Columns {
		terms[j] = ColumnShare{Column: column, Value: row[j], Prototype: shown[j]}
	}
	byColumn := m.space.Pipeline.ByColumn()
	// The row has been placed, so it is a valid one.
	features, _ := byColumn.NewMapper().Apply(row)
	for k, decoded := range m.space.Pipeline.Unmix(m.space.Features(prototype)) {
		gap := features[k] - decoded
		terms[byColumn.Sources()[k]].Share += float64(gap * gap)
	}
	return terms
}
