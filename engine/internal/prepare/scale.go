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
	"github.com/topolearn/topolearn/internal/option"
)

// divide scales every column alike.
type divide struct {
	By float64 `json:"by"`
}

func (s *divide) traits() traits { return traits{name: "divide", divisor: s.By} }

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

// resolveScale leaves the scale as ScaleAuto only for a table, whose columns are then judged one by one.
func (p *Pipeline) resolveScale(ctx context.Context, data *dataset.Large, options Options) (err error) {
	switch p.settings.Scale {
	case "", dataset.ScaleAuto:
		p.settings.Scale, err = p.chooseScale(ctx, data, options)
		return err
	case dataset.ScaleNone, dataset.ScalePixels, dataset.ScaleStandard, dataset.ScaleMinMax, dataset.ScaleRobust:
		return nil
	}
	return fmt.Errorf("unknown scale %q: use auto, standard, minmax, robust or none", p.settings.Scale)
}

func (p *Pipeline) fitScale(ctx context.Context, data *dataset.Large, columns []summary, options Options) error {
	switch p.settings.Scale {
	case dataset.ScaleNone:
		return nil
	case dataset.ScalePixels:
		return p.add(&divide{By: math.MaxUint8})
	}
	return p.fitRescale(ctx, data, columns, options)
}

func (p *Pipeline) chooseScale(ctx context.Context, data *dataset.Large, options Options) (scale dataset.Scale, err error) {
	images := p.schema.ImageShape != nil
	width := len(p.schema.Columns)
	side := int(math.Sqrt(float64(width)))
	pixels := false
	if images || side >= 8 && side*side == width {
		if pixels, err = holdsPixels(ctx, data); err != nil {
			return "", err
		}
	}
	switch {
	case !images:
		if pixels {
			options.noticef("the columns look like pixels: if they are, "+option.ImageShape+" %dx%d keeps them on one scale", side, side)
		}
		return dataset.ScaleAuto, nil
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
