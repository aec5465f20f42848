package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
)

// rescale maps a value to (value - Centre) / Spread, column by column.
type rescale struct {
	Centre []float64 `json:"centre"`
	Spread []float64 `json:"spread"`
}

func (*rescale) name() string { return "rescale" }

func (s *rescale) features(inputs []string) ([]string, error) {
	if len(s.Centre) != len(inputs) || len(s.Spread) != len(inputs) || slices.Min(s.Spread) <= 0 {
		return nil, errors.New("it needs a centre and a positive spread for each column")
	}
	return inputs, nil
}

func (s *rescale) apply(dst, src []float64) {
	for j, value := range src {
		dst[j] = (value - s.Centre[j]) / s.Spread[j]
	}
}

func (s *rescale) invert(dst, src []float64) {
	for j, value := range src {
		dst[j] = float64(value*s.Spread[j]) + s.Centre[j]
	}
}

// divide scales every column alike.
type divide struct {
	By float64 `json:"by"`
}

func (*divide) name() string { return "divide" }

func (s *divide) features(inputs []string) ([]string, error) {
	if s.By <= 0 {
		return nil, errors.New("it needs a positive divisor")
	}
	return inputs, nil
}

func (s *divide) apply(dst, src []float64) {
	for j, value := range src {
		dst[j] = value / s.By
	}
}

func (s *divide) invert(dst, src []float64) {
	for j, value := range src {
		dst[j] = float64(value * s.By)
	}
}

func (p *Pipeline) fitScale(ctx context.Context, data *dataset.Large, options Options) (err error) {
	if p.settings.Scale == "" || p.settings.Scale == dataset.ScaleAuto {
		if p.settings.Scale, err = p.chooseScale(ctx, data, options); err != nil {
			return err
		}
	}
	switch p.settings.Scale {
	case dataset.ScaleNone:
		return nil
	case dataset.ScalePixels:
		return p.add(&divide{By: math.MaxUint8})
	case dataset.ScaleStandard, dataset.ScaleMinMax, dataset.ScaleRobust:
		return p.fitRescale(ctx, data, options)
	}
	return fmt.Errorf("unknown scale %q: use auto, standard, minmax, robust or none", p.settings.Scale)
}

func (p *Pipeline) fitRescale(ctx context.Context, data *dataset.Large, options Options) error {
	columns, err := p.summarise(ctx, data, options.Threads)
	if err != nil {
		return err
	}
	robust := p.settings.Scale == dataset.ScaleRobust
	if robust {
		sample, err := options.sample(ctx, data, "--scale robust")
		if err != nil {
			return err
		}
		if err := p.findQuartiles(ctx, sample, columns); err != nil {
			return err
		}
	}
	var s rescale
	for k, column := range columns {
		centre, spread := column.mean, column.deviation
		switch {
		case p.schema.Columns[p.sources[k]].Categories != nil:
			centre, spread = 0, 1
		case robust:
			centre, spread = column.median, cmp.Or(column.interquartile, column.deviation)
		case p.settings.Scale == dataset.ScaleMinMax:
			centre, spread = column.Lowest, column.Highest-column.Lowest
		}
		s.Centre, s.Spread = append(s.Centre, centre), append(s.Spread, cmp.Or(spread, 1))
		if row, dominates := column.dominantRow(data.Len()); dominates && !robust && p.schema.Columns[p.sources[k]].Categories == nil {
			options.noticef("warning: row %d alone makes nearly all the spread of column %q, so scaling flattens the other rows: check that value, or give --scale robust",
				row.Position, p.features[k])
		}
	}
	return p.add(&s)
}

func (p *Pipeline) chooseScale(ctx context.Context, data *dataset.Large, options Options) (scale dataset.Scale, err error) {
	images, width, pixels := p.schema.ImageShape != nil, len(p.schema.Columns), false
	if side := int(math.Sqrt(float64(width))); images || side >= 8 && side*side == width {
		if pixels, err = holdsPixels(ctx, data); err != nil {
			return "", err
		}
	}
	switch side := int(math.Sqrt(float64(width))); {
	case !images:
		if options.noticef("scale: standard"); pixels {
			options.noticef("the columns look like pixels: if they are, --image-shape %dx%d keeps them on one scale", side, side)
		}
		return dataset.ScaleStandard, nil
	case pixels && len(p.settings.Transforms) == 0:
		options.noticef("scale: pixels (divided by 255)")
		return dataset.ScalePixels, nil
	}
	options.noticef("scale: none (the rows are images)")
	return dataset.ScaleNone, nil
}

// holdsPixels reports whether every value is a whole number in 0..255.
func holdsPixels(ctx context.Context, data *dataset.Large) (bool, error) {
	if data.Outline().Bytes() != nil {
		return true, nil
	}
	var row []float64
	other := false
	for part, err := range data.Parts() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return false, err
		}
		for i := 0; i < part.Len() && !other; i++ {
			row = part.Row(row, i)
			other = slices.ContainsFunc(row, func(v float64) bool { return v < 0 || v > math.MaxUint8 || v > math.Floor(v) })
		}
		if other {
			break
		}
	}
	other, err := collective.Any(ctx, data.Options().Ranks, other)
	return !other, err
}
