package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// span is the range of an axis or a colour scale.
type span struct{ low, high float64 }

// spanOf covers the values that are not NaN, and is 0 to 0 if there are none.
func spanOf(lists ...[]float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, values := range lists {
		for _, value := range values {
			if !math.IsNaN(value) {
				s = span{min(s.low, value), max(s.high, value)}
			}
		}
	}
	if s.low > s.high {
		return span{}
	}
	return s
}

// tameSpanOf is spanOf without a few wild values, which would leave all the rest one colour.
func tameSpanOf(values []float64) span {
	const fewestValues, fence, leastGain = 5, 5, 4
	whole := spanOf(values)
	sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN)))
	// Shares and flags cannot be wild.
	if len(sorted) < fewestValues || whole.low > -0.001 && whole.high < 1.001 {
		return whole
	}
	quarter := len(sorted) / 4
	lower, middle, upper := sorted[quarter], sorted[len(sorted)/2], sorted[len(sorted)-1-quarter]
	spread := upper - lower
	// If most units hold next to nothing, the few that do not are what there is to see.
	if min(middle-lower, upper-middle) <= spread/20 {
		return whole
	}
	tame := spanOf(slices.DeleteFunc(sorted, func(value float64) bool { return value < lower-fence*spread || value > upper+fence*spread }))
	if leastGain*(tame.high-tame.low) > whole.high-whole.low {
		return whole
	}
	return tame
}

// isPoint reports whether the ends differ by no more than rounding.
func (s span) isPoint() bool { return s.high-s.low <= 1e-12*math.Abs(s.low) }

// text is such as "2009 to 2011".
func (s span) text() string { return strings.Join(apart(s.low, s.high), " to ") }

func (s span) withZero() span { return span{min(s.low, 0), max(s.high, 0)} }

// widened adds a share of the span to each end, and some room to one of no length.
func (s span) widened(share float64) span {
	room := share * (s.high - s.low)
	if room == 0 {
		room = max(0.5, share*math.Abs(s.low))
	}
	return span{s.low - room, s.high + room}
}

// share places a value from 0 to 1.
func (s span) share(value float64) float64 {
	if s.high == s.low {
		return 0.5
	}
	return max(0, min(1, (value-s.low)/(s.high-s.low)))
}

func (s span) at(share float64) float64 { return s.low + share*(s.high-s.low) }

type tick struct {
	value float64
	text  string
}

// ticks returns round values within the span: at most about so many, and at least a step apart.
func (s span) ticks(most int, leastStep float64) (ticks []tick) {
	rough := max(leastStep, (s.high-s.low)/float64(most))
	if rough <= 1e-14*math.Abs(s.low) {
		return []tick{{s.low, number(s.low)}}
	}
	power := math.Floor(math.Log10(rough))
	step := math.Pow(10, power)
	switch ratio := rough / step; {
	case ratio > 5:
		step, power = 10*step, power+1
	case ratio > 2:
		step *= 5
	case ratio > 1:
		step *= 2
	}
	for k := math.Ceil(s.low / step); k <= s.high/step+1e-9; k++ {
		value := k*step + 0
		text := strconv.FormatFloat(value, 'f', int(max(0, -power)), 64)
		switch {
		case power < -5 || math.Abs(value) >= 1e15:
			text = strconv.FormatFloat(value, 'g', 12, 64)
		case power >= 0 && math.Abs(value) >= 10_000:
			text = count(int(value))
		}
		ticks = append(ticks, tick{value, text})
	}
	return ticks
}

func widestTick(ticks []tick) (widest float64) {
	for _, t := range ticks {
		widest = max(widest, tickText.width(t.text))
	}
	return widest
}
