package figure

import (
	"fmt"
	"image/color"
	"slices"
)

const (
	keyWidth = 250
	// A legend has columns of so many entries, and no more than mostInLegend.
	legendRows, mostInLegend = 26, 78
)

// entry is one line of a legend. Its mark is drawn round the origin.
type entry struct {
	name string
	mark func(pen)
}

func swatch(name string, colour color.RGBA) entry {
	return entry{name, func(p pen) { p.fill(colour, rectangle(-6, -6, 12, 12)) }}
}

func legend(title string, entries ...entry) block {
	if len(entries) == 0 {
		return block{}
	}
	var lines, columns []block
	for _, e := range entries[:min(len(entries), mostInLegend)] {
		lines = append(lines, beside(6, block{12, 15, func(p pen) { e.mark(p.moved(6, 7.5)) }}, line(e.name, plainText, keyWidth)))
	}
	across := (len(lines) + legendRows - 1) / legendRows
	for column := range slices.Chunk(lines, (len(lines)+across-1)/across) {
		columns = append(columns, stack(2, column...))
	}
	more := ""
	if len(entries) > mostInLegend {
		more = fmt.Sprintf("and %s more", count(len(entries)-mostInLegend))
	}
	return stack(5, line(title, headingText, keyWidth), beside(14, columns...), line(more, noteText, keyWidth))
}

// colourBar shows a scale from the bottom up.
func colourBar(s span, scale func(share float64) color.RGBA, height, leastStep float64) block {
	const width, steps = 12, 48
	if s.low == s.high {
		return legend("", swatch(number(s.low), scale(0.5)))
	}
	ticks := s.ticks(max(5, int(height/24)), leastStep)
	return block{width + 6 + widestTick(ticks), height, func(p pen) {
		// Each band covers the last one's edge, so that no seam shows.
		for step := range steps {
			p.fill(scale(float64(step)/(steps-1)), rectangle(0, 0, width, height*float64(steps-step)/steps))
		}
		for _, t := range ticks {
			y := height * (1 - s.share(t.value))
			p.stroke(slate, 0.7, polygon{{width, y}, {width + 3, y}})
			p.text(t.text, point{width + 6, y}, tickText)
		}
	}}
}
