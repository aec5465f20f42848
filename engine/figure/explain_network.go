package figure

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

const (
	// A chart has bars for so many classes and vertices. The other vertices share one group.
	mostClassBars, mostVertexGroups = 4, 8
	groupWidth, groupGap            = 96, 10
)

// barGroup is a contribution to each class, and what is shown under its bars.
type barGroup struct {
	heights []float64
	image   []float64
	lines   []string
}

// explainByVertices returns no picture for a row that lacks a value.
func explainByVertices(ctx context.Context, model *smnn.Model, row *dataset.Dataset) (*Picture, error) {
	all, err := model.ExplainAll(ctx, row, nil)
	if err != nil {
		return nil, err
	}
	var e smnn.Explanation
	for _, only := range all {
		e = only
	}
	if e.Skipped {
		return nil, nil
	}
	if model.Regresses() {
		return explainNumber(model, row, e), nil
	}
	classes, shown := model.Classes(), contenders(e, mostClassBars)
	caption := "Each vertex of the support adds its share of the row, times its weight for a class, to that class's total. The highest total wins."
	if e.Logits[e.Class] < e.Logits[shown[0]] {
		caption += " Here the threshold overrules it."
	}
	caption += ownLabel(row)
	if len(shown) < len(classes) {
		caption += fmt.Sprintf(" These are the likeliest %d of %s classes.", len(shown), count(len(classes)))
	}
	caption += caveats(e)
	var entries []entry
	var colours []color.RGBA
	for rank, class := range shown {
		// With many classes, only a few are charted, so those get the most distinct colours.
		colours = append(colours, categoryColour(class))
		if len(classes) > mostClassBars {
			colours[rank] = categoryColour(rank)
		}
		entries = append(entries, swatch(labelText(classes[class])+": "+percent(e.Probabilities[class]), colours[rank]))
	}
	groups := barGroups(e, model, row.Row(nil, 0))
	body := contributions("Contribution to the class", groups, shown, colours, groupImages(model, groups))
	return newPicture(fmt.Sprintf("Why the answer for %s is %s", rowName(row), e.Label), caption, beside(keyGap, body, legend("Probability", entries...))), nil
}

func caveats(e smnn.Explanation) (words string) {
	if len(e.Vertices) == 1 && e.Residual == 0 {
		words += " The row is itself a vertex, so no other votes."
	}
	if e.Unusual {
		words += " The row is far from the training rows, so the vertices say little about it."
	}
	return words
}

func groupImages(model *smnn.Model, groups []barGroup) *imaging {
	var pictures [][]float64
	for _, group := range groups {
		pictures = append(pictures, group.image)
	}
	return newImaging(model.Schema(), pictures...)
}

// contenders returns the likeliest classes in order, until the next would show nothing.
func contenders(e smnn.Explanation, most int) []int {
	order := make([]int, len(e.Probabilities))
	for class := range order {
		order[class] = class
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(e.Probabilities[b], e.Probabilities[a]) })
	if len(order) <= most {
		return order
	}
	for most > 2 && math.Abs(e.Logits[order[most-1]]) < 0.005 {
		most--
	}
	return order[:most]
}

func vertexName(vertex smnn.Vertex, rule smnn.SupportRule) string {
	switch {
	case vertex.Row < 0:
		return "outer corner"
	case rule == smnn.SupportMap:
		return fmt.Sprintf("unit %d", vertex.Row)
	case rule == smnn.SupportGiven:
		return fmt.Sprintf("point %d", vertex.Row)
	}
	return fmt.Sprintf("training row %d", vertex.Row)
}

// labelText keeps a short label, such as 3, from being taken for another number.
func labelText(label string) string {
	if len(label) <= 4 {
		return "class " + label
	}
	return label
}

// barGroups returns the row's totals, and then the vertices that they add up from.
func barGroups(e smnn.Explanation, model *smnn.Model, row []float64) []barGroup {
	groups, vertices := []barGroup{{e.Logits, row, []string{"this row", "the totals"}}}, e.Vertices
	if len(vertices) > mostVertexGroups+1 {
		vertices = vertices[:mostVertexGroups]
	}
	for _, v := range vertices {
		answer := labelText(v.Label)
		if model.Regresses() {
			answer = "has " + withDigits(v.Target, 6)
		}
		lines := []string{vertexName(v.Vertex, model.Settings().Support.Rule), v.File, v.ID, answer, "share " + percent(v.Coordinate)}
		groups = append(groups, barGroup{v.Contribution, v.Values, lines})
	}
	if rest := e.Vertices[len(vertices):]; len(rest) > 0 {
		sum, share := make([]float64, len(e.Logits)), 0.0
		for _, v := range rest {
			floats.Add(sum, v.Contribution)
			share += v.Coordinate
		}
		groups = append(groups, barGroup{sum, nil, []string{counted(len(rest), "other"), "share " + percent(share)}})
	}
	return groups
}

func contributions(title string, groups []barGroup, classes []int, colours []color.RGBA, images *imaging) block {
	var heights []float64
	for _, group := range groups {
		for _, class := range classes {
			heights = append(heights, group.heights[class])
		}
	}
	const pitch = groupWidth + groupGap
	c := chart{axis{length: pitch * float64(len(groups))}, axis{title, spanOf(heights).withZero().widened(0.06), 240, 0}}
	bars := c.block(func(p pen) {
		width, zero := min(22, groupWidth/float64(len(classes))), c.toPage(0, 0).y
		for k, height := range heights {
			group, bar := k/len(classes), k%len(classes)
			x := pitch*(float64(group)+0.5) + width*(float64(bar)-float64(len(classes))/2)
			p.fill(colours[bar], rectangle(x, zero, width-1.5, c.toPage(0, height).y-zero))
		}
		p.stroke(slate, 0.7, polygon{{0, zero}, {c.x.length, zero}}, polygon{{pitch, 0}, {pitch, c.y.length}})
	})
	feet := []block{{c.left() - groupGap/2, 0, func(pen) {}}}
	for _, group := range groups {
		feet = append(feet, group.foot(images))
	}
	return stack(6, bars, beside(groupGap, feet...))
}

func (g barGroup) foot(images *imaging) block {
	var parts []block
	if images != nil && g.image != nil {
		parts = append(parts, images.tile(g.image, groupWidth))
	}
	for k, text := range g.lines {
		style := tickText
		if k == 0 {
			style = headingText
		}
		parts = append(parts, line(text, style, groupWidth+groupGap/2))
	}
	for k, part := range parts {
		if part.draw != nil {
			parts[k] = block{groupWidth, part.height, func(p pen) { part.draw(p.moved((groupWidth-part.width)/2, 0)) }}
		}
	}
	return stack(0, parts...)
}
