package prepare

import (
	"errors"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
)

// fill puts a feature's mean in place of a missing value. For a category's
// feature, that is the category's share of the training rows.
type fill struct {
	Means []float64 `json:"means"`
}

func (*fill) traits() traits { return traits{name: "fill"} }

func (s *fill) features(inputs []string) ([]string, error) {
	if len(s.Means) != len(inputs) {
		return nil, errors.New("it needs a mean for each column")
	}
	return inputs, nil
}

func (s *fill) apply(dst, src []float64) {
	for j, value := range src {
		dst[j] = value
		if math.IsNaN(value) {
			dst[j] = s.Means[j]
		}
	}
}

func (*fill) invert(dst, src []float64) { copy(dst, src) }

func (p *Pipeline) addFill(data *dataset.Large, columns []summary) error {
	if p.schema.Missing != dataset.MissingMean {
		return nil
	}
	var s fill
	for k, column := range columns {
		if column.values == 0 {
			return data.Outline().Errorf(-1, "column %q has no values to take the mean of: leave it out", p.schema.Columns[p.sources[k]].Name)
		}
		s.Means = append(s.Means, column.mean)
	}
	return p.add(&s)
}
