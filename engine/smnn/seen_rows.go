package smnn

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// fingerprint identifies some rows and their answers, in whatever order they come.
type fingerprint struct {
	Rows int    `json:"rows"`
	Sum  uint64 `json:"sum,string"`
}

// add takes in row i, whose values hash to key, if it has a label or a target.
func (f *fingerprint) add(key uint64, data *dataset.Dataset, i int) {
	switch targets := data.TargetValues(); {
	case targets != nil && !math.IsNaN(targets[i]):
		key += hashValues(targets[i : i+1])
	case data.Class(i) >= 0:
		for _, letter := range data.Label(i) {
			key = exact.Random(key).Hash(int(letter))
		}
	default:
		return
	}
	f.Rows++
	f.Sum += exact.Random(key).Hash(0)
}

// seenRows finds out whether scored rows trained the model. Its fields travel between ranks.
type seenRows struct {
	Fingerprint fingerprint
	// OnVertices counts the rows that equal a vertex, and Met marks those vertices.
	OnVertices int
	Met        []bool
}

func newSeenRows(m *Model) seenRows { return seenRows{Met: make([]bool, len(m.vertices.rows))} }

func (s *seenRows) add(m *Model, data *dataset.Dataset, predictions []Prediction) {
	var row []float64
	for i := range data.Len() {
		if predictions[i].Skipped {
			continue
		}
		row = data.Row(row, i)
		key := hashValues(row)
		s.Fingerprint.add(key, data, i)
		if vertex, found := slices.BinarySearch(m.vertices.keys[:len(s.Met)], key); found {
			s.OnVertices++
			s.Met[vertex] = true
		}
	}
}

func (s *seenRows) merge(other *seenRows) {
	s.Fingerprint.Rows += other.Fingerprint.Rows
	s.Fingerprint.Sum += other.Fingerprint.Sum
	s.OnVertices += other.OnVertices
	for vertex, met := range other.Met {
		s.Met[vertex] = s.Met[vertex] || met
	}
}

// count returns how many of the scored rows are known to be training rows.
func (s *seenRows) count(m *Model, scored int) int {
	const beyondChance = 0.1
	trained := m.TrainingRows()
	if p := m.description.Prior; p != nil && p.Fingerprint.Rows == trained {
		if p.Fingerprint == s.Fingerprint {
			return trained
		}
	} else if s.Fingerprint.Rows == trained && !slices.Contains(s.Met, false) {
		// With no fingerprint of all the rows, their count and the vertices must do.
		return trained
	}
	// New rows lie on vertices about as often as training rows have a twin, and this bounds that share.
	chance := 2 * float64(max(0, trained-len(s.Met))) / float64(trained)
	if float64(s.OnVertices)/float64(scored) > chance+beyondChance {
		return s.OnVertices
	}
	return 0
}
