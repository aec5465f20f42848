package stm

// presence holds the share of some rows that have each feature. It is nil if they have no gaps.
type presence []float64

func (p presence) of(feature int) float64 {
	if p == nil {
		return 1
	}
	return p[feature]
}

// mixed returns that of these rows and some others together, given the others' share of them all.
func (p presence) mixed(others presence, share float64) (all presence) {
	for j := range max(len(p), len(others)) {
		all = append(all, float64((1-share)*p.of(j))+float64(share*others.of(j)))
	}
	return all
}

// HadGaps reports whether any row that the map learnt from, in training or in an update, may have lacked a value.
func (m *Model) HadGaps() bool { return m.Pipeline().Filled() || m.description.Present != nil }
