// Package jsonnumber writes a missing value, held as NaN, as JSON's null.
package jsonnumber

import "math"

// Of returns what encoding/json writes as the number, or as null.
func Of(value float64) *float64 {
	if math.IsNaN(value) {
		return nil
	}
	return &value
}

// List is Of for each value.
func List(values []float64) []*float64 {
	if values == nil {
		return nil
	}
	list := make([]*float64, len(values))
	for i, value := range values {
		list[i] = Of(value)
	}
	return list
}
