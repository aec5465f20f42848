package stm

import (
	"cmp"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"
)

// decodedShares compares a row with the decoder's output for a unit, in the scaled
// columns that enter the encoder. The codes themselves would mean nothing to a user.
func (m *Model) decodedShares(row []float64, unit int) []ColumnShare {
	prototype := rows.Converted[float64](m.prototype(unit))
	shown := m.space.Original(prototype)
	shares := make([]ColumnShare, len(row))
	for j, column := range m.Schema().Columns {
		shares[j] = ColumnShare{Column: column, Value: row[j], Prototype: shown[j]}
	}
	byColumn := m.space.Pipeline.ByColumn()
	// The row has been placed, so it is a valid one.
	features, _ := byColumn.NewMapper().Apply(row)
	total := 0.0
	for k, decoded := range m.space.Pipeline.Unmix(m.space.Features(prototype)) {
		gap := features[k] - decoded
		shares[byColumn.Sources()[k]].Share += float64(gap * gap)
		total += float64(gap * gap)
	}
	for j := range shares {
		shares[j].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(shares, func(a, b ColumnShare) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}
