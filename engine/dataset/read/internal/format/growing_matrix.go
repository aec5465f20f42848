package format

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// growingMatrix gathers values, and holds them as float32 for as long as that changes none.
type growingMatrix struct {
	// expected is how many values are to come, and trusted how many may be allocated before they do.
	expected, trusted int
	// isWide may be set from the start, to hold float64 in any case.
	isWide bool
	narrow matrix[float32]
	wide   matrix[float64]
}

func (m *growingMatrix) add(values []float64) {
	if !m.isWide && slices.ContainsFunc(values, needsFloat64) {
		m.isWide = true
		m.wide = appendConverted(m, m.wide, m.narrow)
		m.narrow = nil
	}
	if m.isWide {
		m.wide = appendConverted(m, m.wide, values)
	} else {
		m.narrow = appendConverted(m, m.narrow, values)
	}
}

// needsFloat64 is false for NaN, which is neither less nor greater than anything.
func needsFloat64(value float64) bool {
	rounded := float64(float32(value))
	return rounded < value || rounded > value
}

func appendConverted[To, From dataset.Number](m *growingMatrix, to matrix[To], from []From) matrix[To] {
	length := len(to) + len(from)
	if length > cap(to) {
		room := max(length, min(m.expected, max(m.trusted, 2*length)))
		to = append(make(matrix[To], 0, room), to...)
	}
	added := to[len(to):length]
	for i, value := range from {
		added[i] = To(value)
	}
	return to[:length]
}

func (m *growingMatrix) numbers() Numbers {
	if m.isWide {
		return m.wide
	}
	return m.narrow
}
