package stm

import (
	"encoding/json"

	"github.com/topolearn/topolearn/engine/internal/jsonnumber"
)

// In each of these, plain has the type's fields without its methods, and the
// fields after it hide those that may be NaN.

// MarshalJSON writes a missing Value as null.
func (c ColumnShare) MarshalJSON() ([]byte, error) {
	type plain ColumnShare
	return json.Marshal(struct {
		plain
		Value *float64
	}{plain(c), jsonnumber.Of(c.Value)})
}

// MarshalJSON writes a missing Value as null.
func (c ColumnLead) MarshalJSON() ([]byte, error) {
	type plain ColumnLead
	return json.Marshal(struct {
		plain
		Value *float64
	}{plain(c), jsonnumber.Of(c.Value)})
}

// MarshalJSON writes null for what a unit without rows lacks.
func (u Unit) MarshalJSON() ([]byte, error) {
	type plain Unit
	return json.Marshal(struct {
		plain
		MeanDistance, Purity *float64
	}{plain(u), jsonnumber.Of(u.MeanDistance), jsonnumber.Of(u.Purity)})
}

// MarshalJSON writes null for a column that has no median, and for shares of no rows.
func (d Details) MarshalJSON() ([]byte, error) {
	type plain Details
	shares := make([][]*float64, len(d.Shares))
	for j := range shares {
		shares[j] = jsonnumber.List(d.Shares[j])
	}
	return json.Marshal(struct {
		plain
		Medians, Deviations []*float64
		Shares              [][]*float64
	}{plain(d), jsonnumber.List(d.Medians), jsonnumber.List(d.Deviations), shares})
}

// MarshalJSON writes null for a column in which no row has a value.
func (g Group) MarshalJSON() ([]byte, error) {
	type plain Group
	return json.Marshal(struct {
		plain
		Values []*float64
	}{plain(g), jsonnumber.List(g.Values)})
}
