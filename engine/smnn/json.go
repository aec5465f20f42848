package smnn

import (
	"encoding/json"

	"github.com/topolearn/topolearn/engine/internal/jsonnumber"
)

// plainVertex has a Vertex's fields without its methods.
type plainVertex Vertex

// jsonVertex hides the Values that may be NaN.
type jsonVertex struct {
	plainVertex
	Values []*float64
}

func (v Vertex) forJSON() jsonVertex { return jsonVertex{plainVertex(v), jsonnumber.List(v.Values)} }

// MarshalJSON writes a missing value as null.
func (v Vertex) MarshalJSON() ([]byte, error) { return json.Marshal(v.forJSON()) }

// MarshalJSON writes a missing value as null.
func (s Share) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		jsonVertex
		Coordinate   float64
		Contribution []float64
		Like, Unlike []string
	}{s.forJSON(), s.Coordinate, s.Contribution, s.Like, s.Unlike})
}

// MarshalJSON writes a missing value as null.
func (n Neighbour) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		jsonVertex
		Distance float64
	}{n.forJSON(), n.Distance})
}

// MarshalJSON writes a missing value as null.
func (r Reason) MarshalJSON() ([]byte, error) {
	type plain Reason
	return json.Marshal(struct {
		plain
		Value *float64
	}{plain(r), jsonnumber.Of(r.Value)})
}
