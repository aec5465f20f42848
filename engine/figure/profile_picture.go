package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/internal/describe"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/digits"
)

const (
	mostProfileLines = 40
	// fullEffect, in standard deviations, has the deepest colour.
	fullEffect = 2
)

// profileLine is a column of numbers, or a category, across the clusters.
type profileLine struct {
	name  string
	cells []describe.Contrast
	// telling is the size of its largest effect, discounted for a cluster of few rows.
	telling float64
	// peak is the cluster in which it is highest.
	peak int
}

// lines returns the most telling lines, grouped by the cluster in which they peak. all counts them before that choice.
func (p *clusterProfile) lines() (lines []profileLine, all int) {
	const enoughRows, fewestLines, slight = 30, 12, 0.2
	for at, c := range p.clusters {
		for k, contrast := range p.compare(c).Contrasts() {
			if at == 0 {
				lines = append(lines, profileLine{name: p.lineName(contrast)})
			}
			l := &lines[k]
			l.cells = append(l.cells, contrast)
			if telling := math.Abs(contrast.Effect) * math.Sqrt(min(1, c.summary.Weight/enoughRows)); telling > l.telling {
				l.telling = telling
			}
			if cmp.Less(l.cells[l.peak].Effect, contrast.Effect) {
				l.peak = at
			}
		}
	}
	lines = slices.DeleteFunc(lines, func(l profileLine) bool {
		first := l.cells[0]
		return math.IsNaN(first.Overall) || first.Category >= 0 && first.Overall == 0 || l.telling == 0 && len(p.clusters) > 1
	})
	all = len(lines)
	slices.SortStableFunc(lines, func(a, b profileLine) int { return cmp.Compare(b.telling, a.telling) })
	for len(lines) > mostProfileLines || len(lines) > fewestLines && lines[len(lines)-1].telling < slight {
		lines = lines[:len(lines)-1]
	}
	slices.SortStableFunc(lines, func(a, b profileLine) int {
		return cmp.Or(a.peak-b.peak, cmp.Compare(b.cells[b.peak].Effect, a.cells[a.peak].Effect))
	})
	return lines, all
}

func (p *clusterProfile) lineName(c describe.Contrast) string {
	column := p.columns[c.Column]
	if c.Category < 0 {
		return column.Name
	}
	return column.Name + " = " + column.Categories[c.Category]
}

// texts returns those of the clusters' cells, and then that of all the rows.
func (l profileLine) texts() (texts []string) {
	const mostDecimals = 8
	var values []float64
	for _, cell := range l.cells {
		values = append(values, cell.Value)
	}
	ends := spanOf(values)
	significant := digits.ToTellApart(ends.low, ends.high)
	// All have the decimals of the largest.
	decimals := significant - 1 - int(math.Floor(math.Log10(cmp.Or(max(-ends.low, ends.high), 1))))
	for _, value := range append(values, l.cells[0].Overall) {
		switch {
		case math.IsNaN(value):
			texts = append(texts, "–")
		case l.cells[0].Category >= 0:
			texts = append(texts, fmt.Sprintf("%.0f%%", 100*value))
		case decimals > mostDecimals || decimals < -mostDecimals:
			texts = append(texts, strconv.FormatFloat(value, 'g', significant, 64))
		case math.Abs(value) < math.Pow10(-max(0, decimals))/2:
			texts = append(texts, "0")
		default:
			texts = append(texts, strconv.FormatFloat(value, 'f', max(0, decimals), 64))
		}
	}
	return texts
}

var effects = span{-fullEffect, fullEffect}

// picture is nil if no column differs between the clusters.
func (p *clusterProfile) picture(mapName string) *Picture {
	const cellHeight, headingHeight, widestHeading = 19.0, 46.0, 90.0
	lines, all := p.lines()
	if len(lines) == 0 {
		return nil
	}
	var names, headings []string
	var texts [][]string
	cellWidth := 46.0
	for _, l := range lines {
		names = append(names, plainText.fit(l.name, keyWidth))
		texts = append(texts, l.texts())
		cellWidth = max(cellWidth, tickText.width(l.texts()...)+10)
	}
	for _, c := range p.clusters {
		headings = append(headings, headingText.fit(c.name, widestHeading))
	}
	cellWidth = math.Ceil(max(cellWidth, headingText.width(headings...)+8))
	left := plainText.width(append(names, "Share of the rows")...) + 8
	last := float64(len(p.clusters)) * cellWidth
	table := block{left + last + cellWidth + 6, headingHeight + cellHeight*float64(len(lines)), func(pen pen) {
		pen = pen.moved(left, 0)
		pen.text(capitalised(p.noun), point{-8, 16}, headingText.ending())
		pen.text("Share of the rows", point{-8, 33}, noteText.ending())
		pen.text("All", point{last + 6 + cellWidth/2, 16}, headingText.centred())
		for at, c := range p.clusters {
			x := float64(at) * cellWidth
			pen.fill(categoryColour(c.index), rectangle(x+1, 0, cellWidth-2, 5))
			pen.text(headings[at], point{x + cellWidth/2, 16}, headingText.centred())
			pen.text(percent(c.share), point{x + cellWidth/2, 33}, tickText.centred())
		}
		for k, l := range lines {
			row := pen.moved(0, headingHeight+cellHeight*float64(k))
			row.text(names[k], point{-8, cellHeight / 2}, plainText.ending())
			for at, cell := range l.cells {
				row.moved(float64(at)*cellWidth, 0).profileCell(point{cellWidth, cellHeight}, texts[k][at], cell.Effect)
			}
			row.moved(last+6, 0).profileCell(point{cellWidth, cellHeight}, texts[k][len(l.cells)], math.NaN())
		}
	}}
	key := stack(10, paragraph("Deviations from the mean", headingText, 70), colourBar(effects, diverging, min(keyHeight, max(90, table.height-50)), 1))
	return newPicture("Profile of the "+mapName, p.caption(len(lines), all), beside(keyGap, table, key))
}

func (p *clusterProfile) caption(shown, all int) string {
	caption := fmt.Sprintf("Each %s's mean, or share of a category, among %s.", p.noun, p.source)
	if shown < all {
		caption += fmt.Sprintf(" These are the %d of %s columns and categories that differ most.", shown, count(all))
	}
	return caption + p.cutWords()
}

// profileCell is grey for an effect of NaN.
func (p pen) profileCell(size point, text string, effect float64) {
	colour := blank
	if !math.IsNaN(effect) {
		colour = diverging(effects.share(effect))
	}
	style := tickText.centred()
	style.colour = inkOn(colour)
	p.fill(colour, rectangle(0.5, 0.5, size.x-1, size.y-1))
	p.text(text, point{size.x / 2, size.y / 2}, style)
}

func (s *survey) profilePicture(ctx context.Context) (*Picture, error) {
	profile, err := s.clusterProfile(ctx)
	if err != nil {
		return nil, err
	}
	picture := profile.picture(mapName(s.model))
	if picture == nil {
		return nil, fmt.Errorf("no column differs between the %ss: draw prototypes instead", profile.noun)
	}
	return picture, nil
}

// suitsProfile reports whether a profile is the model's most telling picture: that of k-means on a table, with few units.
func (s *survey) suitsProfile() bool {
	schema := s.model.Schema()
	names, _ := s.clusterNames()
	isTable := schema.ImageShape == nil && !isSeries(schema.Columns, s.prototypes)
	return s.model.Settings().Kind == stm.KMeans && isTable && len(names) <= mostClusters
}
