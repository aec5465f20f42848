package figure

import (
	"image/color"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// layer is one value for each unit of a map: a number or the index of a category.
type layer struct {
	dataset.Column
	// values holds NaN for a unit that has none.
	values []float64
	span   span
	// meaning says what the values are, in a sentence.
	meaning string
	// whole says that values are counts.
	whole bool
}

func newLayer(column dataset.Column, meaning string, values []float64) *layer {
	for unit, value := range values {
		if column.Categories != nil && column.Category(value) == "" {
			values[unit] = math.NaN()
		}
	}
	return &layer{Column: column, values: values, span: spanOf(values), meaning: meaning}
}

// columnLayer is a layer of a column of the data, whose colour scale leaves out wild values.
func columnLayer(column dataset.Column, meaning string, values []float64) *layer {
	l := newLayer(column, meaning, values)
	if column.Categories == nil {
		l.span = tameSpanOf(values)
	}
	if l.isCut() {
		l.meaning += " A few wild values lie beyond the scale, and take the colour of its end: in all, the units run from " + spanOf(values).text() + "."
	}
	return l
}

// isCut reports whether some values lie beyond the scale.
func (l *layer) isCut() bool {
	return slices.ContainsFunc(l.values, func(value float64) bool { return value < l.span.low || value > l.span.high })
}

// namedLayer makes a layer of each unit's name among some categories.
func namedLayer(title, meaning string, categories []string, units int, name func(unit int) string) *layer {
	index, values := map[string]int{}, make([]float64, units)
	for at, category := range categories {
		index[category] = at + 1
	}
	for unit := range values {
		values[unit] = float64(index[name(unit)] - 1)
	}
	return newLayer(dataset.Column{Name: title, Categories: categories}, meaning, values)
}

func (l *layer) colour(unit int) color.RGBA {
	switch {
	case l == nil || math.IsNaN(l.values[unit]):
		return blank
	case l.Categories != nil:
		return categoryColour(int(l.values[unit]))
	}
	return ramp(l.span.share(l.values[unit]))
}

// apart reports whether two units are in different categories.
func (l *layer) apart(a, b int) bool {
	return l != nil && l.Categories != nil && l.Category(l.values[a]) != l.Category(l.values[b])
}

// entries lists the categories that some unit has.
func (l *layer) entries(shade func(color.RGBA) color.RGBA) (entries []entry) {
	used := make([]bool, len(l.Categories))
	for _, value := range l.values {
		if !math.IsNaN(value) {
			used[int(value)] = true
		}
	}
	for index, name := range l.Categories {
		if used[index] {
			entries = append(entries, swatch(name, shade(categoryColour(index))))
		}
	}
	return entries
}

func unshaded(colour color.RGBA) color.RGBA { return colour }

// key is the layer's legend or colour bar.
func (l *layer) key(title string, height float64) (key block) {
	switch {
	case l == nil:
		return block{}
	case l.Categories != nil:
		key = legend(title, l.entries(unshaded)...)
	default:
		step := 0.0
		if l.whole {
			step = 1
		}
		key = stack(10, line(title, headingText, keyWidth), colourBar(l.span, ramp, height, step))
	}
	if slices.ContainsFunc(l.values, math.IsNaN) {
		key = stack(10, key, legend("", swatch("no rows", blank)))
	}
	return key
}
