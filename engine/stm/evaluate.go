package stm

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/score"
)

// Scores says how well a map fits some rows. A score that does not apply is nil.
type Scores struct {
	// Rows were scored; SkippedRows lacked a value.
	Rows        int `json:"rows"`
	SkippedRows int `json:"skipped_rows"`
	*score.Classification
	// QuantizationError is the mean distance to the winner, and Inertia the sum
	// of its squares, both in scaled space.
	QuantizationError float64 `json:"quantization_error"`
	Inertia           float64 `json:"inertia"`
	// TopographicError is the share of rows whose best two units do not touch. On
	// a square grid a shared corner counts as touching.
	TopographicError *float64 `json:"topographic_error,omitempty"`
	// AnchorAccuracy is the share of labelled rows whose winner is nearer to their
	// own label's anchor than to any other.
	AnchorAccuracy *float64 `json:"anchor_accuracy,omitempty"`
	// AnchorDistance is the mean grid distance from a row's winner to the anchor
	// that its targets give it.
	AnchorDistance *float64 `json:"anchor_distance,omitempty"`
}

// Evaluate scores the model on some rows, on a device or, if nil, on the CPU.
func (m *Model) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	g, onGrid := m.grid()
	p, err := m.place(ctx, data, device, onGrid)
	if err != nil {
		return Scores{}, err
	}
	var s Scores
	for i, skipped := range p.skipped {
		if skipped {
			s.SkippedRows++
			continue
		}
		distance := m.frame.distance(p.Distances[i])
		s.Rows++
		s.QuantizationError += distance
		s.Inertia += float64(distance * distance)
	}
	if s.Rows == 0 {
		return s, data.Errorf(-1, "every row lacks a value, so there is nothing to score")
	}
	s.QuantizationError /= float64(s.Rows)
	if onGrid {
		s.TopographicError = p.mean(func(i int) (float64, bool) {
			return oneIf(p.RunnersUp[i] >= 0 && !g.touch(int(p.Winners[i]), int(p.RunnersUp[i]))), true
		})
	}
	if m.regions != nil {
		s.AnchorAccuracy = p.mean(func(i int) (float64, bool) {
			return oneIf(m.description.Classes[m.regions[p.Winners[i]]] == p.data.Label(i)), p.data.Class(i) >= 0
		})
	}
	if targets := m.description.Targets; targets != nil {
		anchors := newRowAnchors(g, targets, p.data)
		s.AnchorDistance = p.mean(func(i int) (float64, bool) {
			if anchors == nil || !anchors.known(i) {
				return 0, false
			}
			return math.Sqrt(g.squared(anchors[i], g.unitPlace(int(p.Winners[i])))), true
		})
	}
	if m.labels != nil {
		s.Classification, err = score.Classify(p.data, m.description.Classes, func(i int) int {
			if p.skipped[i] {
				return -1
			}
			return int(m.labels[p.labelling[i]])
		})
	}
	return s, err
}

// mean averages a value over the placed rows that have one; nil if none has.
func (p *placement) mean(value func(i int) (float64, bool)) *float64 {
	total, count := 0.0, 0
	for i, skipped := range p.skipped {
		if v, ok := value(i); ok && !skipped {
			total += v
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return new(total / float64(count))
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
