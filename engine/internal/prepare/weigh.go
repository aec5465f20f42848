package prepare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/internal/option"
)

// largestFactor bounds weights and cofactors, so that features stay finite.
const largestFactor = 1e12

func isFactor(x float64) bool { return x >= 1/largestFactor && x <= largestFactor }

// weigh multiplies each feature by its own factor.
type weigh struct {
	Factors []float64 `json:"factors"`
}

func (*weigh) traits() traits { return traits{name: "weigh"} }

func (s *weigh) features(inputs []string) ([]string, error) {
	if len(s.Factors) != len(inputs) || slices.Min(s.Factors) <= 0 {
		return nil, errors.New("it needs a positive factor for each column")
	}
	return inputs, nil
}

func (s *weigh) apply(dst, src []float64) {
	for j, value := range src {
		dst[j] = value * s.Factors[j]
	}
}

func (s *weigh) invert(dst, src []float64) {
	for j, value := range src {
		dst[j] = value / s.Factors[j]
	}
}

// addWeights lets a later weight override an earlier one, so that one column
// may be an exception to a pattern.
func (p *Pipeline) addWeights() error {
	if len(p.settings.Weights) == 0 {
		return nil
	}
	p.settings.Weights = slices.Clone(p.settings.Weights)
	byColumn := slices.Repeat([]float64{1}, len(p.schema.Columns))
	ofGaps := slices.Clone(byColumn)
	for k := range p.settings.Weights {
		weight := &p.settings.Weights[k]
		if !isFactor(weight.Factor) {
			return fmt.Errorf(option.Weights+": a weight is %g: give one from %g to %g, or leave the column out with "+option.Ignore, weight.Factor, 1/largestFactor, largestFactor)
		}
		columns, err := p.resolve(option.Weights, &weight.Columns)
		if err != nil {
			return err
		}
		for _, j := range columns {
			ofGaps[j] = weight.Factor
			if !weight.Gaps {
				byColumn[j] = weight.Factor
			}
		}
	}
	var s weigh
	for k, j := range p.sources {
		factor := byColumn[j]
		if p.MarksANumber(k) {
			factor = ofGaps[j]
		}
		s.Factors = append(s.Factors, factor)
	}
	return p.add(&s)
}
