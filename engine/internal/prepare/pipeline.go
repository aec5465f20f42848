// Package prepare learns and applies the steps that lead from a row in the
// user's columns and units to the features of a model's scaled space.
package prepare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/simd"
)

// Pipeline is a fitted preparation. It never changes, so goroutines may share it.
type Pipeline struct {
	schema   dataset.Schema
	settings dataset.Preparation
	steps    []step
	// widths[k] is the number of values that enter step k; the last, that leave.
	widths   []int
	features []string
	sources  []int
	// marks counts the features that mark gaps.
	marks int
	// filled says that training rows had gaps, which were kept.
	filled  bool
	reserve *reserve
	// showsGaps has a mapper's Row put NaN back in place of what was filled in.
	showsGaps bool
}

// Options is what Fit needs besides the user's settings.
type Options struct {
	Seed    uint64
	Threads int
	// MarkGaps gives the kept gaps of each column of a table a feature of their own.
	MarkGaps bool
	// ByTarget weighs the features of a table by their effects on its target.
	ByTarget bool
	// WeighsRows has the steps heed the rows' weights, if they have any.
	WeighsRows bool
	// Kernels, if nil, are the fastest.
	Kernels *simd.Kernels
	// Backend, if set, takes the large products of a projection.
	Backend backend.Backend
	// Notice, if set, is told what was chosen and what looks wrong.
	Notice func(string)
	// Ranges, if set, is told those of the columns before they are scaled, if Fit finds them.
	Ranges func([]Range)
}

// Range is a column's extremes.
type Range struct{ Lowest, Highest float64 }

func (o Options) kernels() *simd.Kernels { return cmp.Or(o.Kernels, simd.Best()) }

func (o Options) noticef(format string, args ...any) {
	if o.Notice != nil {
		o.Notice(fmt.Sprintf(format, args...))
	}
}

// Fit learns a pipeline from training rows, which come from [Usable]. It is the
// same whether they are in memory, in a file or on several ranks.
func Fit(ctx context.Context, data *dataset.Large, settings dataset.Preparation, options Options) (*Pipeline, error) {
	p := newPipeline(data.Outline().Schema(), CloneSettings(settings))
	if err := p.fitColumns(ctx, data, options); err != nil {
		return nil, err
	}
	if err := p.fitProjection(ctx, data, options); err != nil {
		return nil, err
	}
	return p, nil
}

// fitColumns adds the steps that treat each input column on its own.
func (p *Pipeline) fitColumns(ctx context.Context, data *dataset.Large, options Options) error {
	if err := p.addTransforms(ctx, data, options); err != nil {
		return err
	}
	if err := p.addOneHot(); err != nil {
		return err
	}
	if err := p.findGaps(ctx, data, options); err != nil {
		return err
	}
	if err := p.resolveScale(ctx, data, options); err != nil {
		return err
	}
	columns, err := p.describeColumns(ctx, data, options)
	if err != nil {
		return err
	}
	if err := p.addFill(ctx, data, columns, options); err != nil {
		return err
	}
	if err := p.fitScale(ctx, data, columns, options); err != nil {
		return err
	}
	if options.ByTarget && p.schema.ImageShape == nil {
		if err := p.addRelevance(ctx, data, options); err != nil {
			return err
		}
	}
	if err := p.addWeights(); err != nil {
		return err
	}
	return p.addLayers(ctx, data, options)
}

// findGaps notes whether the training rows have gaps to keep, and may mark them.
func (p *Pipeline) findGaps(ctx context.Context, data *dataset.Large, options Options) error {
	if p.schema.Missing != dataset.MissingKeep {
		return nil
	}
	gaps, err := data.Gaps(ctx)
	p.filled = gaps != nil
	if !p.filled || !options.MarkGaps || p.schema.ImageShape != nil {
		return err
	}
	return p.addMarks(gaps)
}

// describeColumns returns nothing if no step needs it.
func (p *Pipeline) describeColumns(ctx context.Context, data *dataset.Large, options Options) ([]summary, error) {
	if !p.rescales() && !p.Filled() {
		return nil, nil
	}
	columns, err := p.summarise(ctx, data, options, nil)
	if err != nil {
		return nil, err
	}
	if options.Ranges != nil {
		ranges := make([]Range, len(columns))
		for j, column := range columns {
			ranges[j] = Range{column.Lowest, column.Highest}
		}
		options.Ranges(ranges)
	}
	if p.settings.Scale != dataset.ScaleAuto {
		return columns, nil
	}
	return columns, p.setAsideWildValues(ctx, data, columns, options)
}

func newPipeline(schema dataset.Schema, settings dataset.Preparation) *Pipeline {
	p := &Pipeline{schema: schema, settings: settings, widths: []int{len(schema.Columns)}, features: schema.Names()}
	for j := range schema.Columns {
		p.sources = append(p.sources, j)
	}
	return p
}

func (p *Pipeline) add(s step) error {
	is := s.traits()
	features, err := s.features(p.features)
	if err != nil {
		return fmt.Errorf("preparation step %q: %w", is.name, err)
	}
	p.steps = append(p.steps, s)
	p.widths = append(p.widths, len(features))
	p.features = features
	if is.mixes {
		p.sources = nil
	} else if is.categories != nil {
		var sources []int
		for j, source := range p.sources {
			sources = append(sources, slices.Repeat([]int{source}, max(1, len(is.categories[j])))...)
		}
		p.sources = sources
	}
	for _, m := range is.marks {
		if p.sources != nil {
			p.sources = append(p.sources, p.sources[m.Feature])
			p.marks++
		}
	}
	return nil
}

// Schema describes the input columns.
func (p *Pipeline) Schema() dataset.Schema { return p.schema }

// CloneSettings returns a copy that shares no slice.
func CloneSettings(s dataset.Preparation) dataset.Preparation {
	s.Transforms, s.Weights = slices.Clone(s.Transforms), slices.Clone(s.Weights)
	for i, transform := range s.Transforms {
		s.Transforms[i].Columns = slices.Clone(transform.Columns)
		s.Transforms[i].Scales = slices.Clone(transform.Scales)
	}
	for i, weight := range s.Weights {
		s.Weights[i].Columns = slices.Clone(weight.Columns)
	}
	s.Layers = slices.Clone(s.Layers)
	for i, layer := range s.Layers {
		s.Layers[i].Columns = slices.Clone(layer.Columns)
	}
	return s
}

// Settings returns the user's settings, with each automatic choice resolved.
func (p *Pipeline) Settings() dataset.Preparation { return p.settings }

// Features names the columns of the scaled space.
func (p *Pipeline) Features() []string { return p.features }

// Sources returns the input column of each feature, or nil if features mix columns.
func (p *Pipeline) Sources() []int { return p.sources }

// Divisor reports whether all that the pipeline does is to divide by one
// number, so that a model may work on the raw values and keep bytes exact.
func (p *Pipeline) Divisor() (divisor float64, ok bool) {
	if len(p.steps) == 0 {
		return 1, true
	}
	divisor = p.steps[0].traits().divisor
	return divisor, divisor != 0 && len(p.steps) == 1
}

// Rescaling reports whether all that the pipeline does to a whole row is to take
// a centre from each column and divide it by a spread.
func (p *Pipeline) Rescaling() (centres, spreads []float64, ok bool) {
	if len(p.steps) != 1 {
		return nil, nil, false
	}
	step, ok := p.steps[0].(*rescale)
	if !ok {
		return nil, nil, false
	}
	return step.Centre, step.Spread, true
}

// Invert returns a point of the scaled space in the input columns and units. A
// categorical column gets the index of its largest feature, or -1 if none is positive.
func (p *Pipeline) Invert(features []float64) []float64 { return p.undo(features, true) }

// Unscale undoes the linear steps alone, so a blend of its results is the result
// of the blend. Transformed columns stay so, as do [Pipeline.Tails], and each
// category keeps its feature.
func (p *Pipeline) Unscale(features []float64) []float64 { return p.undo(features, false) }

func (p *Pipeline) undo(features []float64, nonlinearToo bool) []float64 {
	row := slices.Clone(features)
	for k, s := range slices.Backward(p.steps) {
		if s.traits().nonlinear && !nonlinearToo {
			break
		}
		inputs := make([]float64, p.widths[k])
		s.invert(inputs, row)
		row = inputs
	}
	return row
}
