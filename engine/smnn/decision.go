package smnn

// DefaultCoverage is the share of new rows that an interval holds, unless a Decision gives another.
const DefaultCoverage = 0.9

// Decision says how a model's outputs become answers and scores. Zero values are the defaults.
type Decision struct {
	// Coverage, for a target, is the share of new rows that should lie from Low to High.
	Coverage float64
}

// With returns the same network under another Decision, which is not saved with it.
func (m *Model) With(decision Decision) (*Model, error) {
	decided := *m
	decided.decision = decision
	return &decided, nil
}
