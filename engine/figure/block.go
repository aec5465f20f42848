package figure

import (
	"slices"
	"strings"
)

// block is a part of a picture that knows its size. The zero block is absent.
type block struct {
	width, height float64
	draw          func(pen)
}

func stack(gap float64, parts ...block) block  { return inLine(point{0, 1}, gap, parts) }
func beside(gap float64, parts ...block) block { return inLine(point{1, 0}, gap, parts) }

func inLine(way point, gap float64, parts []block) (whole block) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part block) bool { return part.draw == nil })
	if len(parts) == 0 {
		return block{}
	}
	starts, next := make([]point, len(parts)), point{}
	for k, part := range parts {
		starts[k] = next
		whole.width, whole.height = max(whole.width, next.x+part.width), max(whole.height, next.y+part.height)
		next = point{next.x + way.x*(part.width+gap), next.y + way.y*(part.height+gap)}
	}
	whole.draw = func(p pen) {
		for k, part := range parts {
			part.draw(p.moved(starts[k].x, starts[k].y))
		}
	}
	return whole
}

// tiled sets parts in rows, each in a place of the same width.
func tiled(gap float64, across int, parts []block) block {
	widest := 0.0
	for _, part := range parts {
		widest = max(widest, part.width)
	}
	var rows []block
	for row := range slices.Chunk(slices.Clone(parts), across) {
		for k := range row {
			row[k].width = widest
		}
		rows = append(rows, beside(gap, row...))
	}
	return stack(gap, rows...)
}

func padded(by float64, inner block) block {
	return block{inner.width + 2*by, inner.height + 2*by, func(p pen) { inner.draw(p.moved(by, by)) }}
}

// line is text on one line, cut to a width.
func line(text string, s textStyle, width float64) block {
	if text == "" {
		return block{}
	}
	text = s.fit(text, width)
	return block{s.width(text), s.lineHeight(), func(p pen) { p.text(text, point{0, s.lineHeight() / 2}, s) }}
}

// paragraph is text broken into lines of a width.
func paragraph(text string, s textStyle, width float64) block {
	var lines []block
	current := ""
	for _, word := range strings.Fields(text) {
		if current != "" && s.width(current+" "+word) > width {
			lines, current = append(lines, line(current, s, width)), ""
		}
		current = strings.TrimSpace(current + " " + word)
	}
	return stack(0, append(lines, line(current, s, width))...)
}
