package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

const (
	// Sparse rows that are narrower or fuller than this are a table that happens to be in a sparse file.
	leastSparseColumns, mostSparseDensity = 100, 0.25
	// sparseSampleRows is enough to see the columns that many rows have.
	sparseSampleRows = 16384
	// A column is scaled down if its deviation is over this many usual values.
	mostDeviation = 2
)

// AreMostlyZeros reports sparse rows that are worth keeping so, or that could not be expanded.
func AreMostlyZeros(ctx context.Context, data *dataset.Large) (bool, error) {
	if !data.Outline().IsSparse() {
		return false, nil
	}
	columns := len(data.Outline().Schema().Columns)
	density, err := data.Density(ctx)
	return columns >= leastSparseColumns && density <= mostSparseDensity || float64(data.Len())*float64(columns) > dataset.MostExpandedCells, err
}

// CanKeepZeros reports whether FitSparse takes the settings, for rows of a schema.
func CanKeepZeros(settings dataset.Preparation, schema dataset.Schema) bool {
	scales := []dataset.Scale{dataset.ScaleNone, dataset.ScalePixels}
	if schema.ImageShape == nil {
		scales = append(scales, "", dataset.ScaleAuto)
	}
	movesZero := func(t dataset.Transform) bool { return t.Function != dataset.Log1p && t.Function != dataset.Asinh }
	hasCategories := slices.ContainsFunc(schema.Columns, func(c dataset.Column) bool { return c.Categories != nil })
	if !slices.Contains(scales, settings.Scale) || slices.ContainsFunc(settings.Transforms, movesZero) || hasCategories {
		return false
	}
	return len(settings.Layers) == 0 && settings.Components == 0
}

// FitSparse is Fit for sparse rows, with steps that leave their zeros as they are.
func FitSparse(ctx context.Context, data *dataset.Large, settings dataset.Preparation, options Options) (*Pipeline, error) {
	p := newPipeline(data.Outline().Schema(), CloneSettings(settings))
	if err := p.addTransforms(ctx, data, options); err != nil {
		return nil, err
	}
	options.MarkGaps = false
	if err := p.findGaps(ctx, data, options); err != nil {
		return nil, err
	}
	sample, err := options.draw(ctx, data, sparseSampleRows)
	if err != nil {
		return nil, err
	}
	columns := p.describeSparse(sample)
	if p.rescales() && len(p.steps) == 0 && columns.areLongTailedCounts() {
		options.noticef("the values look like counts, so asinh draws in their long tails; if only their proportions matter, train with cosine distance")
		p.settings.Transforms = []dataset.Transform{{Function: dataset.Asinh, Cofactor: 1, Columns: []string{"*"}}}
		if err := p.addTransforms(ctx, data, options); err != nil {
			return nil, err
		}
		columns = p.describeSparse(sample)
	}
	if p.schema.Missing.Fills() {
		p.reserve = &reserve{fill: fill{columns.means}, Before: len(p.steps)}
	}
	switch p.settings.Scale {
	case dataset.ScaleNone:
	case dataset.ScalePixels:
		err = p.add(&divide{By: math.MaxUint8})
	default:
		err = p.scaleDownLargeColumns(columns, options)
	}
	if err != nil {
		return nil, err
	}
	return p, p.addWeights()
}

// sparseColumns describes the pipeline's output so far. A gap counts as 0.
type sparseColumns struct {
	means, deviations []float64
	// usual is the size of a value that is not 0, in the median column of those that have any.
	usual float64
	// areCounts says that the values are whole and positive, and that many columns are more than flags.
	areCounts bool
}

// areLongTailedCounts reports rows such as the words of documents, of which a few long ones would take most units.
func (c sparseColumns) areLongTailedCounts() bool {
	return c.areCounts && slices.Max(c.deviations) > mostDeviation*c.usual
}

// IsForCounts reports whether some transforms are those that FitSparse chooses for counts in so many columns.
func IsForCounts(transforms []dataset.Transform, columns int) bool {
	return len(transforms) == 1 && transforms[0].Function == dataset.Asinh && transforms[0].Cofactor == 1 && len(transforms[0].Columns) == columns
}

func (p *Pipeline) describeSparse(sample *dataset.Dataset) sparseColumns {
	mapper := p.NewSparseMapper()
	eachValue := func(visit func(j int32, value float64)) {
		for i := range sample.Len() {
			indices, values, _ := mapper.Row(sample, i)
			for k, value := range values {
				if !math.IsNaN(value) {
					visit(indices[k], value)
				}
			}
		}
	}
	width, rows := len(p.features), float64(sample.Len())
	c := sparseColumns{means: make([]float64, width), deviations: make([]float64, width)}
	counts, sizes := make([]float64, width), make([]float64, width)
	areWhole := true
	eachValue(func(j int32, value float64) {
		areWhole = areWhole && value > 0 && value == math.Floor(value)
		counts[j]++
		sizes[j] += math.Abs(value)
		c.means[j] += value
	})
	for j := range c.means {
		c.means[j] /= rows
	}
	eachValue(func(j int32, value float64) { c.deviations[j] += float64((value - c.means[j]) * (value - c.means[j])) })
	for j, mean := range c.means {
		ofZeros := float64((rows - counts[j]) * mean * mean)
		c.deviations[j] = math.Sqrt((c.deviations[j] + ofZeros) / rows)
		sizes[j] /= max(1, counts[j])
	}
	sizes = slices.DeleteFunc(sizes, func(size float64) bool { return size == 0 })
	slices.Sort(sizes)
	if len(sizes) > 0 {
		c.usual = sizes[(len(sizes)-1)/2]
		// A tenth of the columns is far more than the few amounts in a table of flags.
		c.areCounts = areWhole && sizes[len(sizes)*9/10] > 1
	}
	return c
}

// scaleDownLargeColumns is the automatic scale of sparse rows. Standardised, a word that one
// row has would outweigh all the common ones, so no column is scaled up. But an amount among
// columns of 0 and 1 would drown them, so it gets the deviation that standardising gives it.
func (p *Pipeline) scaleDownLargeColumns(columns sparseColumns, options Options) error {
	s := rescale{Centre: make([]float64, len(p.features)), Spread: slices.Repeat([]float64{1}, len(p.features))}
	large := 0
	for j, deviation := range columns.deviations {
		if deviation > mostDeviation*columns.usual {
			s.Spread[j] = min(deviation/columns.usual, math.MaxFloat64)
			large++
		}
	}
	if large == 0 {
		p.settings.Scale = dataset.ScaleNone
		options.noticef("scale: none (the rows are sparse)")
		return nil
	}
	p.settings.Scale = dataset.ScaleAuto
	options.noticef("scale: none (the rows are sparse), but columns that vary far more than the rest (%d of %d) are scaled down", large, len(p.features))
	return p.add(&s)
}

// sparseStep is a step that may treat each column on its own, and leave 0 as it is.
type sparseStep interface {
	// onSparse returns apply for the listed values of a row of some width, in place, or nil if the step moves 0.
	onSparse(width int) func(indices []int32, values []float64)
}

func (s *transform) onSparse(width int) func([]int32, []float64) {
	listed := make([]bool, width)
	for _, j := range s.Columns {
		listed[j] = true
	}
	one := *s
	one.Columns = []int{0}
	return func(indices []int32, values []float64) {
		for k, j := range indices {
			if listed[j] {
				one.apply(values[k:k+1], values[k:k+1])
			}
		}
	}
}

func (s *fill) onSparse(int) func([]int32, []float64) {
	return func(indices []int32, values []float64) {
		for k, value := range values {
			if math.IsNaN(value) {
				values[k] = s.Means[indices[k]]
			}
		}
	}
}

func (s *rescale) onSparse(int) func([]int32, []float64) {
	if slices.ContainsFunc(s.Centre, func(centre float64) bool { return centre != 0 }) {
		return nil
	}
	return func(indices []int32, values []float64) {
		for k, j := range indices {
			values[k] /= s.Spread[j]
		}
	}
}

func (s *divide) onSparse(int) func([]int32, []float64) {
	return func(_ []int32, values []float64) { s.apply(values, values) }
}

func (s *weigh) onSparse(int) func([]int32, []float64) {
	return func(indices []int32, values []float64) {
		for k, j := range indices {
			values[k] *= s.Factors[j]
		}
	}
}

// SparseMapper is a Mapper for sparse rows, which works on their listed values alone.
type SparseMapper struct {
	pipeline *Pipeline
	steps    []func(indices []int32, values []float64)
	values   []float64
}

// NewSparseMapper returns nil if some step would fill the zeros in.
func (p *Pipeline) NewSparseMapper() *SparseMapper {
	m := &SparseMapper{pipeline: p}
	for _, s := range p.steps {
		sparse, ok := s.(sparseStep)
		if !ok {
			return nil
		}
		apply := sparse.onSparse(len(p.features))
		if apply == nil {
			return nil
		}
		m.steps = append(m.steps, apply)
	}
	if r := p.reserve; r != nil {
		m.steps = slices.Insert(m.steps, r.Before, r.onSparse(len(p.features)))
	}
	return m
}

// Row is [Mapper.Row] for row i of sparse data. The indices are the data's own.
func (m *SparseMapper) Row(data *dataset.Dataset, i int) (indices []int32, features []float64, ok bool) {
	indices, m.values = data.SparseRow(m.values, i)
	p := m.pipeline
	skipped := slices.ContainsFunc(m.values, math.IsNaN) && p.skips(data.Row(nil, i), data.Schema().Missing)
	for _, apply := range m.steps {
		apply(indices, m.values)
	}
	return indices, m.values, !skipped && !slices.ContainsFunc(m.values, math.IsNaN)
}
