package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/engine/stm"
)

const (
	mapSide      = 520
	keyHeight    = 220
	keyGap       = 22
	mostOnAPlate = 36
)

// picture frames a drawing of the map.
func (s *survey) picture(subject, caption string, v view, draw func(pen), keys ...block) *Picture {
	if !s.board.onGrid() {
		caption += " The model has no grid, so its units are in reading order."
	}
	return newPicture(subject+" the "+mapName(s.model), caption, beside(keyGap, v.numbered(draw), stack(16, keys...)))
}

func (v view) paintLayer(p pen, l *layer) {
	v.paint(p, func(unit int) (color.RGBA, float64) { return l.colour(unit), 1 })
	v.separate(p)
	v.borders(p, l)
	v.nameRegions(p, l)
}

func (s *survey) layerPicture(subject string, l *layer) *Picture {
	v := s.board.fitted(mapSide, 0)
	return s.picture(subject, l.meaning, v, func(p pen) { v.paintLayer(p, l) }, l.key(l.Name, keyHeight))
}

func (s *survey) segmentsPicture() (*Picture, error) {
	l := s.segments()
	if l == nil {
		return nil, errNoSegments
	}
	rows, total := map[string]int{}, 0
	for _, unit := range s.units {
		rows[unit.Segment], total = rows[unit.Segment]+unit.Hits, total+unit.Hits
	}
	entries := l.entries(unshaded)
	for k, e := range entries {
		entries[k].name = fmt.Sprintf("%s: %s (%s)", e.name, counted(rows[e.name], "row"), percent(float64(rows[e.name])/float64(max(1, total))))
	}
	v := s.board.fitted(mapSide, 0)
	return s.picture("Segments of", "The groups of units, and their shares of the "+s.rowsName()+".", v,
		func(p pen) { v.paintLayer(p, l) }, legend(l.Name, entries...)), nil
}

// hitsPicture gives each unit a mark whose area is its count of rows.
func (s *survey) hitsPicture(painted *layer) *Picture {
	hits, v := s.hits(), s.board.fitted(mapSide, 0)
	caption := hits.meaning + " A mark's area is its count."
	if painted != nil {
		caption += " Colour: " + lowered(painted.meaning)
	}
	painted = cmp.Or(painted, hits)
	key := painted.key(painted.Name, keyHeight)
	return s.picture("Hits of", caption, v, func(p pen) {
		v.paint(p, func(int) (color.RGBA, float64) { return blank, 1 })
		v.paint(p, func(unit int) (color.RGBA, float64) { return painted.colour(unit), hits.values[unit] / hits.span.high })
		v.separate(p)
		style := tickText.centred()
		if style.width(number(hits.span.high)) > 0.7*v.cell.x || v.cell.x < 24 {
			return
		}
		for unit, rows := range hits.values {
			// A count that would cover its mark goes under it.
			at := v.centre(unit)
			side := v.cell.x * math.Sqrt(rows/hits.span.high)
			text := number(rows)
			style.colour = inkOn(painted.colour(unit))
			if side < max(style.width(text), style.size)+2 {
				at.y, style.colour = at.y+0.55*side+0.6*style.size, ink
			}
			if rows > 0 {
				p.text(text, at, style)
			}
		}
	}, key)
}

func (s *survey) classesPicture() (*Picture, error) {
	l, v := s.labels(), s.board.fitted(mapSide, 0)
	if l == nil {
		return nil, errNoClasses
	}
	rows := s.rowsName()
	if s.data != nil && s.data.Classes() == nil {
		rows = "training rows"
	}
	caption := "Each unit's class. The strong colour's area is its purity: the share of its rows that are in that class. It counts the " + rows + "."
	anchors := s.model.Settings().Anchors
	sample := func(name string, area float64) entry {
		return entry{name, func(p pen) {
			side := 12 * math.Sqrt(area)
			p.fill(pale(slate), rectangle(-6, -6, 12, 12))
			p.fill(slate, rectangle(-side/2, -side/2, side, side))
		}}
	}
	marks := []entry{sample("100% pure", 1), sample("50% pure", 0.5), sample("no rows of the class", 0)}
	if len(anchors) > 0 {
		marks = append(marks, entry{"a class's anchor", func(p pen) { p.anchor(point{}, 5, slate) }})
	}
	return s.picture("Classes of", caption, v, func(p pen) {
		v.paint(p, func(unit int) (color.RGBA, float64) { return pale(l.colour(unit)), 1 })
		v.paint(p, func(unit int) (color.RGBA, float64) { return l.colour(unit), s.units[unit].Purity })
		v.separate(p)
		v.borders(p, l)
		v.nameRegions(p, l, v.markAnchors(p, anchors, l.Categories)...)
	}, l.key(l.Name, keyHeight), legend("", marks...)), nil
}

func (p pen) anchor(at point, radius float64, colour color.RGBA) {
	p.fill(ink, circle(at, radius+1))
	p.fill(white, circle(at, radius))
	p.fill(colour, circle(at, 0.6*radius))
}

// markAnchors returns the places that it marked.
func (v view) markAnchors(p pen, anchors map[string]stm.Point, classes []string) (places []point) {
	for _, label := range spelling.Sorted(maps.Keys(anchors)) {
		places = append(places, v.toPage(anchors[label]))
		p.anchor(places[len(places)-1], anchorRadius, categoryColour(max(0, slices.Index(classes, label))))
	}
	return places
}

// componentsPicture draws a small map for each column, or for those that vary most.
func (s *survey) componentsPicture() *Picture {
	columns := s.model.Schema().Columns
	chosen := s.mostVaried(mostOnAPlate)
	caption := "The prototypes' values in each column, in the data's own units."
	constant := s.constantColumns()
	if len(chosen)+len(constant) < len(columns) {
		caption += fmt.Sprintf(" These are the %d of %s that vary most across the map. Any other can be drawn by name.", len(chosen), counted(len(columns), "column"))
	} else if constant != nil {
		caption += " Left out for being the same in every unit: " + listed(constant) + "."
	}
	across := int(math.Ceil(math.Sqrt(float64(len(chosen)) * s.board.height / s.board.width)))
	across = max(1, min(across, len(chosen), 6))
	v := s.board.fitted(max(140, 440/math.Ceil(math.Sqrt(float64(len(chosen))))), 0)
	var panels []block
	var cut []string
	for _, j := range chosen {
		l := s.component(j, columns[j])
		if l.isCut() {
			cut = append(cut, l.Name)
		}
		plane := v.block(func(p pen) { v.paintLayer(p, l) })
		whole := beside(6, plane, l.key("", max(60, plane.height)))
		panels = append(panels, stack(5, line(columnTitle(s.model.Schema(), j), headingText, whole.width), whole))
	}
	if cut != nil {
		caption += " A few wild values lie beyond the scale, and take the colour of its end, in " + listed(cut) + "."
	}
	return newPicture("Components of the "+mapName(s.model), caption, tiled(18, across, panels))
}

// columnTitle says where a pixel lies, if the data gave it no name.
func columnTitle(schema dataset.Schema, j int) string {
	images := newImaging(schema)
	if images == nil || !schema.Unnamed {
		return schema.Columns[j].Name
	}
	pixel := j / images.channels
	if images.planar {
		pixel = j % (images.width * images.height)
	}
	return fmt.Sprintf("%s: pixel %d,%d", schema.Columns[j].Name, pixel/images.width, pixel%images.width)
}

// constantColumns names those that are the same in every unit, unless all are.
func (s *survey) constantColumns() (names []string) {
	all := s.model.Schema().Names()
	for j, name := range all {
		if spanOf(s.each(func(unit int) float64 { return s.prototypes[unit][j] })).isPoint() {
			names = append(names, name)
		}
	}
	if len(names) == len(all) {
		return nil
	}
	return names
}

// mostVaried returns some columns in their own order, and no constant one. It
// measures in scaled space where each column is one feature there.
func (s *survey) mostVaried(most int) []int {
	rows, names := s.prototypes, s.model.Schema().Names()
	if slices.Equal(names, s.model.Features()) {
		rows = s.model.ScaledPrototypes()
	}
	order, spread := make([]int, len(names)), make([]float64, len(names))
	for j := range order {
		order[j], spread[j] = j, stat.PopVariance(s.each(func(unit int) float64 { return rows[unit][j] }), nil)
	}
	isConstant := map[string]bool{}
	for _, name := range s.constantColumns() {
		isConstant[name] = true
	}
	order = slices.DeleteFunc(order, func(j int) bool { return isConstant[names[j]] })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(spread[b], spread[a]) })
	return slices.Sorted(slices.Values(order[:min(most, len(order))]))
}

// lowered lets a sentence of ours follow a colon.
func lowered(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }
