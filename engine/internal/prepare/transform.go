package prepare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

// transform applies a function to the columns at some positions.
type transform struct {
	Function dataset.Function `json:"function"`
	Cofactor float64          `json:"cofactor,omitempty"`
	Columns  []int            `json:"columns"`
}

func (*transform) traits() traits { return traits{name: "transform", nonlinear: true} }

func (s *transform) features(inputs []string) ([]string, error) {
	switch {
	case s.Function != dataset.Log1p && s.Function != dataset.Asinh:
		return nil, fmt.Errorf("unknown function %q: use log1p, asinh or logicle", s.Function)
	case s.Function == dataset.Asinh && !isFactor(s.Cofactor):
		return nil, fmt.Errorf("the cofactor of asinh is %g: give a positive one, such as 5", s.Cofactor)
	case slices.ContainsFunc(s.Columns, func(j int) bool { return j < 0 || j >= len(inputs) }):
		return nil, errors.New("it names a column that is not there")
	}
	return inputs, nil
}

func (s *transform) apply(dst, src []float64) {
	copy(dst, src)
	for _, j := range s.Columns {
		if s.Function == dataset.Log1p {
			dst[j] = exact.Log1p(src[j])
		} else {
			dst[j] = exact.Asinh(src[j] / s.Cofactor)
		}
	}
}

func (s *transform) invert(dst, src []float64) {
	copy(dst, src)
	for _, j := range s.Columns {
		if s.Function == dataset.Log1p {
			dst[j] = math.Expm1(src[j])
		} else {
			dst[j] = math.Sinh(src[j]) * s.Cofactor
		}
	}
}

func (p *Pipeline) addTransforms(ctx context.Context, data *dataset.Large, options Options) error {
	p.schema.Columns, p.settings.Transforms = slices.Clone(p.schema.Columns), slices.Clone(p.settings.Transforms)
	for j := range p.schema.Columns {
		p.schema.Columns[j].Logarithmic = false
	}
	transformed := map[int]bool{}
	for k := range p.settings.Transforms {
		setting := &p.settings.Transforms[k]
		columns, err := p.resolve(option.Transforms, &setting.Columns)
		if err != nil {
			return err
		}
		for _, j := range columns {
			column := &p.schema.Columns[j]
			if column.Categories != nil || transformed[j] {
				return fmt.Errorf(option.Transforms+": column %q is categorical or already transformed: leave it out of the list", column.Name)
			}
			transformed[j] = true
			column.Logarithmic = setting.Function == dataset.Log1p
		}
		if setting.Function == dataset.Logicle {
			err = p.addLogicle(ctx, data, setting, columns, options)
		} else {
			err = p.add(&transform{setting.Function, setting.Cofactor, columns})
		}
		if err != nil {
			return err
		}
	}
	if len(transformed) == 0 && p.schema.Spillover != "" {
		options.noticef("warning: on a linear scale the few brightest cells decide every distance: give " + option.Transforms + " logicle:COLUMNS for the markers")
	}
	if len(transformed) == 0 {
		return nil
	}
	for part, err := range data.Parts() {
		if err == nil {
			// This finds any value that has no logarithm.
			_, err = part.Match(p.schema)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
