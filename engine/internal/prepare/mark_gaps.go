package prepare

import (
	"errors"
	"math"
	"slices"
)

// markGaps adds, for some columns, a feature that is 1 where the value is missing.
// A number is still to be filled in; a missing category is one more category.
type markGaps struct {
	Marks []mark `json:"marks"`
}

type mark struct {
	// Name is that of the column.
	Name string `json:"name"`
	// Feature is the column's first, and Categories how many it has; 0 for numbers.
	Feature    int `json:"feature"`
	Categories int `json:"categories"`
}

func (s *markGaps) traits() traits { return traits{name: "mark-gaps", version: 2, marks: s.Marks} }

func (s *markGaps) features(inputs []string) ([]string, error) {
	features := slices.Clone(inputs)
	for _, m := range s.Marks {
		if m.Feature < 0 || m.Feature >= len(inputs) || m.Categories < 0 || m.Categories > len(inputs)-m.Feature {
			return nil, errors.New("each mark needs features that are there")
		}
		features = append(features, m.Name+" is missing")
	}
	return features, nil
}

func (s *markGaps) apply(dst, src []float64) {
	marks := dst[copy(dst, src):]
	for k, m := range s.Marks {
		marks[k] = 0
		if math.IsNaN(src[m.Feature]) {
			marks[k] = 1
			clear(dst[m.Feature:][:m.Categories])
		}
	}
}

func (*markGaps) invert(dst, src []float64) { copy(dst, src) }

// addMarks takes the count of each column's gaps, which is not nil.
func (p *Pipeline) addMarks(gaps []int) error {
	var s markGaps
	feature := 0
	for j, column := range p.schema.Columns {
		if gaps[j] > 0 {
			s.Marks = append(s.Marks, mark{column.Name, feature, len(column.Categories)})
		}
		feature += max(1, len(column.Categories))
	}
	return p.add(&s)
}

// MarksANumber reports whether a feature is the mark of the gaps in a column of numbers.
// The pipeline must have Sources.
func (p *Pipeline) MarksANumber(feature int) bool {
	return feature >= len(p.sources)-p.marks && p.schema.Columns[p.sources[feature]].Categories == nil
}
