package prepare

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/option"
)

// rescale maps a value to (value - Centre) / Spread, column by column.
type rescale struct {
	Centre []float64 `json:"centre"`
	Spread []float64 `json:"spread"`
}

func (*rescale) traits() traits { return traits{name: "rescale"} }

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

// rescales reports whether the chosen scale gives each column a centre and a spread.
func (p *Pipeline) rescales() bool {
	return p.settings.Scale != dataset.ScaleNone && p.settings.Scale != dataset.ScalePixels
}

// fitRescale takes the columns as they were before any gap was filled.
func (p *Pipeline) fitRescale(ctx context.Context, data *dataset.Large, columns []summary, options Options) error {
	if p.settings.Scale == dataset.ScaleRobust {
		sample, err := options.sample(ctx, data, option.Scale+" robust")
		if err != nil {
			return err
		}
		if err := p.findQuartiles(ctx, sample, columns); err != nil {
			return err
		}
	}
	var s rescale
	flags, tamed := 0, 0
	for k, column := range columns {
		centre, spread := 0.0, 1.0
		switch {
		case p.schema.Columns[p.sources[k]].Categories != nil || p.MarksANumber(k):
		case p.settings.Scale == dataset.ScaleAuto && column.isFlag():
			// Standardised, a rare 1 would outweigh every other column.
			flags++
		default:
			centre, spread = column.centreAndSpread(p.settings.Scale, p.rowsCounted(column, data.Len()))
			p.warnOfDominantRow(k, column, options)
		}
		tamed += column.wild
		s.Centre = append(s.Centre, centre)
		s.Spread = append(s.Spread, spread)
	}
	if p.settings.Scale == dataset.ScaleAuto {
		p.resolveAuto(flags, tamed, options)
	}
	return p.add(&s)
}

// resolveAuto names the scale "standard" if that would give the same result.
func (p *Pipeline) resolveAuto(flags, wildValues int, options Options) {
	if flags > 0 {
		options.noticef("scale: standard, but columns of 0 and 1 (%d of %d) stay as they are", flags, len(p.schema.Columns))
		return
	}
	options.noticef("scale: standard")
	if wildValues == 0 {
		p.settings.Scale = dataset.ScaleStandard
	}
}

// rowsCounted is how many rows a column's deviation is taken over. Under MissingMean a
// gap counts as a row at the mean. A kept one does not, or the few values of a
// nearly empty column would outweigh every other column.
func (p *Pipeline) rowsCounted(column summary, rows int) int {
	if p.schema.Missing == dataset.MissingKeep {
		return column.values
	}
	return rows - column.wild
}

func (s *summary) centreAndSpread(scale dataset.Scale, rows int) (centre, spread float64) {
	if wild.OnlyRounding(s.Lowest, s.Highest) {
		// The column is constant. Even the rounding of a huge number must stay out of sight.
		return s.mean, max(1, (s.Highest-s.Lowest)*0x1p20)
	}
	deviation := cmp.Or(s.deviation*math.Sqrt(float64(s.values)/float64(rows)), 1)
	switch {
	case scale == dataset.ScaleMinMax:
		return s.Lowest, s.Highest - s.Lowest
	case scale != dataset.ScaleRobust:
		return s.mean, deviation
	case wild.OnlyRounding(s.lowerQuartile, s.upperQuartile):
		return s.median, deviation
	}
	return s.median, s.upperQuartile - s.lowerQuartile
}

// warnOfDominantRow speaks of a value that flattens its column under a scale that was asked for.
func (p *Pipeline) warnOfDominantRow(k int, column summary, options Options) {
	if p.settings.Scale != dataset.ScaleStandard && p.settings.Scale != dataset.ScaleMinMax {
		return
	}
	row, dominates := column.dominantRow()
	if dominates {
		options.noticef("warning: row %d alone makes nearly all the spread of column %q, so scaling flattens the other rows: check that value, or give "+option.Scale+" auto",
			row.Position, p.features[k])
	}
}
