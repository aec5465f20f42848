package prepare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/logicle"
)

const (
	// logicleRows is enough to see how far a column's negative values spread.
	logicleRows = 16384
	// mostLogicleColumns bounds the memory of their tables, which take 15 kB each.
	mostLogicleColumns = 4096
)

// toLogicle puts the columns at some positions on a logicle scale each.
type toLogicle struct {
	Columns []int                  `json:"columns"`
	Scales  []dataset.LogicleScale `json:"scales"`
	// tables are made when the step joins a pipeline.
	tables []*logicle.Table
}

func (*toLogicle) traits() traits { return traits{name: "logicle", version: 2, nonlinear: true} }

func (s *toLogicle) features(inputs []string) ([]string, error) {
	switch {
	case len(s.Columns) > mostLogicleColumns:
		return nil, fmt.Errorf("it has %d columns and the limit is %d: use asinh for so many", len(s.Columns), mostLogicleColumns)
	case len(s.Scales) != len(s.Columns):
		return nil, fmt.Errorf("there are %d scales for %d columns: give none, one for all, or one for each", len(s.Scales), len(s.Columns))
	case slices.ContainsFunc(s.Columns, func(j int) bool { return j < 0 || j >= len(inputs) }):
		return nil, errors.New("it names a column that is not there")
	}
	s.tables = make([]*logicle.Table, len(s.Scales))
	for k, scale := range s.Scales {
		if err := logicle.Check(scale); err != nil {
			return nil, err
		}
		if earlier := slices.Index(s.Scales[:k], scale); earlier >= 0 {
			s.tables[k] = s.tables[earlier]
		} else {
			s.tables[k] = logicle.NewTable(logicle.NewCurve(scale))
		}
	}
	return inputs, nil
}

func (s *toLogicle) apply(dst, src []float64) {
	copy(dst, src)
	for k, j := range s.Columns {
		dst[j] = s.tables[k].Scaled(src[j])
	}
}

func (s *toLogicle) invert(dst, src []float64) {
	copy(dst, src)
	for k, j := range s.Columns {
		dst[j] = s.tables[k].Curve().Value(src[j])
	}
}

// addLogicle leaves the setting with a scale for each of its columns.
func (p *Pipeline) addLogicle(ctx context.Context, data *dataset.Large, setting *dataset.Transform, columns []int, options Options) (err error) {
	switch len(setting.Scales) {
	case 0:
		if setting.Scales, err = estimateLogicle(ctx, data, columns, options); err != nil {
			return err
		}
		var widths []string
		for k, scale := range setting.Scales {
			widths = append(widths, fmt.Sprintf("%s %g", setting.Columns[k], scale.Width))
		}
		options.noticef("logicle: top %.10g, %g decades, widths %s", setting.Scales[0].Top, setting.Scales[0].Decades, strings.Join(widths, ", "))
	case 1:
		setting.Scales = slices.Repeat(setting.Scales, len(columns))
	}
	return p.add(&toLogicle{Columns: columns, Scales: setting.Scales})
}

func estimateLogicle(ctx context.Context, data *dataset.Large, columns []int, options Options) ([]dataset.LogicleScale, error) {
	sample, err := options.draw(ctx, data, logicleRows)
	if err != nil {
		return nil, err
	}
	reaches := make([]logicle.Reach, len(columns))
	unprepared := newPipeline(sample.Schema(), dataset.Preparation{})
	err = unprepared.eachColumn(ctx, sample, func(j int, values []float64) {
		if k := slices.Index(columns, j); k >= 0 {
			reaches[k] = logicle.Measure(values)
		}
	})
	return logicle.Estimate(reaches), err
}

// LogicleCurves returns the way back from the scale of each input column that has one.
func (p *Pipeline) LogicleCurves() map[int]logicle.Curve {
	curves := map[int]logicle.Curve{}
	for _, s := range p.steps {
		if s, ok := s.(*toLogicle); ok {
			for k, j := range s.Columns {
				curves[j] = s.tables[k].Curve()
			}
		}
	}
	return curves
}
