package figure

import (
	"cmp"
	"math"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/digits"
)

// columnBar is a line of a table: a column's name, some of its values, and a share drawn as a bar.
type columnBar struct {
	column dataset.Column
	values []float64
	share  float64
}

// texts shows how the values differ, but not the rounding in a prototype.
func (b columnBar) texts() (texts []string) {
	if b.column.Categories != nil {
		return valueTexts(b.column, b.values...)
	}
	significant := digits.ToCompare(b.values...)
	for _, value := range b.values {
		texts = append(texts, withDigits(value, significant))
	}
	return texts
}

// columnBars takes the lines with the largest share first, and a heading for each value and for the bar.
func columnBars(lines []columnBar, headings ...string) block {
	const longest, gap = 200, 3
	cells := [][]block{{line("Column", headingText, keyWidth)}}
	for _, heading := range headings {
		cells = append(cells, []block{line(heading, headingText, keyWidth)})
	}
	bars := len(cells) - 1
	for _, l := range lines {
		for k, text := range append([]string{cmp.Or(l.column.Name, " ")}, l.texts()...) {
			cells[k] = append(cells[k], line(text, plainText, keyWidth))
		}
		length := longest * l.share / max(lines[0].share, math.SmallestNonzeroFloat64)
		cells[bars] = append(cells[bars], labelledBar(length, percent(l.share)))
	}
	var columns []block
	for _, column := range cells {
		columns = append(columns, stack(gap, column...))
	}
	return beside(20, columns...)
}

func labelledBar(length float64, label string) block {
	bar := block{length, plainText.lineHeight(), func(p pen) { p.fill(categoryColour(0), rectangle(0, 2, length, 11)) }}
	return beside(5, bar, line(label, noteText, keyWidth))
}

// sharesChart shows the columns that make up most of a row's distance from its prototype.
func sharesChart(shares []stm.ColumnShare) block {
	const most = 12
	var lines []columnBar
	for _, c := range shares[:min(len(shares), most)] {
		lines = append(lines, columnBar{c.Column, []float64{c.Value, c.Prototype}, c.Share})
	}
	more := ""
	if len(shares) > most {
		more = "and " + counted(len(shares)-most, "more column")
	}
	return stack(3, columnBars(lines, "Value", "Prototype", "Share of the squared distance"), line(more, noteText, keyWidth))
}

// rivalChart shows the columns that speak most for a row's own segment, or unit of k-means, against the next.
func rivalChart(e stm.Explanation) block {
	const most, leastEffect = 5, 0.01
	var lines []columnBar
	for _, c := range e.Rival.Columns {
		if len(lines) < most && c.Effect >= leastEffect {
			lines = append(lines, columnBar{c.Column, []float64{c.Value, c.Prototype, c.Rival}, c.Effect})
		}
	}
	if lines == nil {
		return block{}
	}
	own, next := groupNames(e)
	return columnBars(lines, "Value", "In "+own, "In "+next, "Speaks for "+own)
}

// groupNames takes an explanation that has a rival.
func groupNames(e stm.Explanation) (own, next string) {
	if e.Segment == "" {
		return "unit " + strconv.Itoa(e.Unit), "unit " + strconv.Itoa(e.Rival.Unit)
	}
	return "segment " + e.Segment, "segment " + e.Rival.Segment
}
