package prepare

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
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

// reserve fills the gaps of later rows where the training rows had none. It is not
// a step, so that it costs whole rows nothing, and pixels can stay bytes.
type reserve struct {
	fill
	// Before is the index of the step that it comes before.
	Before int `json:"before"`
}

func (r *reserve) fillBefore(step int, row []float64) {
	if r != nil && r.Before == step {
		r.apply(row, row)
	}
}

// addFill takes the description of the columns, which is nil if nothing else needed it.
func (p *Pipeline) addFill(ctx context.Context, data *dataset.Large, columns []summary, options Options) error {
	if !p.schema.Missing.Fills() {
		return nil
	}
	var s fill
	for k := range columns {
		if columns[k].values == 0 {
			if err := p.makeConstant(data, k, &columns[k], options); err != nil {
				return err
			}
		}
		s.Means = append(s.Means, columns[k].mean)
	}
	if p.Filled() {
		return p.add(&s)
	}
	if columns == nil {
		var err error
		s.Means, err = p.sampleMeans(ctx, data, options)
		if err != nil {
			return err
		}
	}
	p.reserve = &reserve{fill: s, Before: len(p.steps)}
	return nil
}

// makeConstant deals with a feature that no training row has, as can happen to a
// nearly empty column once rows are held out.
func (p *Pipeline) makeConstant(data *dataset.Large, feature int, column *summary, options Options) error {
	name := p.schema.Columns[p.sources[feature]].Name
	if p.schema.Missing == dataset.MissingMean {
		return data.Outline().Errorf(-1, "column %q has no values to take the mean of: leave it out", name)
	}
	if feature == slices.Index(p.sources, p.sources[feature]) {
		options.noticef("warning: column %q has no value in any training row: leave it out with "+option.Ignore, name)
	}
	*column = summary{}
	return nil
}

// sampleMeans spares unscaled rows, which are whole, a pass for means that may never be used.
func (p *Pipeline) sampleMeans(ctx context.Context, data *dataset.Large, options Options) ([]float64, error) {
	const leastRows, mostValues = 1024, 1 << 17
	numbers := options.drawNumbers(data, max(leastRows, mostValues/len(p.features)))
	sample := data.Whole()
	if sample == nil {
		var err error
		if sample, err = data.Fetch(ctx, numbers); err != nil {
			return nil, err
		}
		for at := range numbers {
			numbers[at] = at
		}
	}
	mapper := p.NewMapper()
	totals := options.kernels().NewColumnSums(len(p.features))
	for _, i := range numbers {
		totals.Add(mapper.run(sample.Row(mapper.stages[0], i), nil))
	}
	means := make([]float64, len(p.features))
	for k := range means {
		var sum exact.Sum
		totals.AddTo(&sum, k, len(numbers))
		means[k] = sum.Mean()
	}
	return means, nil
}

// Filled reports whether the gaps of training rows may have been filled in.
func (p *Pipeline) Filled() bool { return p.filled || p.schema.Missing == dataset.MissingMean }

// FillRaw fills a row's gaps in place, for a pipeline that has a Divisor. It reports
// whether the row is then whole.
func (p *Pipeline) FillRaw(row []float64, rule dataset.Missing) bool {
	if p.reserve == nil || p.skips(row, rule) {
		return false
	}
	p.reserve.apply(row, row)
	return true
}

// skips reports whether a row with gaps gets no answer although they could be
// filled: it has no value at all, or its data asks for such rows to be dropped.
func (p *Pipeline) skips(row []float64, rule dataset.Missing) bool {
	return IsEmpty(row) || rule == dataset.MissingDrop && p.schema.Missing == dataset.MissingKeep
}
