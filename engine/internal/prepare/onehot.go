package prepare

import (
	"errors"
	"math"
	"slices"
)

// oneHot gives each category a feature, which is 1 in its rows and 0 in others.
type oneHot struct {
	// Categories is empty for a column of numbers.
	Categories [][]string `json:"categories"`
}

func (s *oneHot) traits() traits {
	return traits{name: "one-hot", nonlinear: true, categories: s.Categories}
}

func (s *oneHot) features(inputs []string) (features []string, err error) {
	if len(s.Categories) != len(inputs) {
		return nil, errors.New("it needs a list of categories for each column")
	}
	for j, name := range inputs {
		if len(s.Categories[j]) == 0 {
			features = append(features, name)
		}
		for _, category := range s.Categories[j] {
			features = append(features, name+"="+category)
		}
	}
	return features, nil
}

func (s *oneHot) apply(dst, src []float64) {
	for j, value := range src {
		count := len(s.Categories[j])
		for k := range count {
			switch {
			case math.IsNaN(value):
				dst[k] = value
			case value == float64(k):
				dst[k] = 1
			default:
				dst[k] = 0
			}
		}
		if count == 0 {
			dst[0] = value
		}
		dst = dst[max(1, count):]
	}
}

func (s *oneHot) invert(dst, src []float64) {
	for j := range dst {
		count := len(s.Categories[j])
		switch {
		case count == 0:
			dst[j] = src[0]
		case slices.Max(src[:count]) > 0:
			dst[j] = float64(slices.Index(src, slices.Max(src[:count])))
		default:
			dst[j] = -1
		}
		src = src[max(1, count):]
	}
}

func (p *Pipeline) addOneHot() error {
	var s oneHot
	needed := false
	for _, column := range p.schema.Columns {
		s.Categories = append(s.Categories, column.Categories)
		needed = needed || column.Categories != nil
	}
	if !needed {
		return nil
	}
	return p.add(&s)
}
