package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"strconv"
)

const (
	// mostTiles is the limit on the units whose prototypes one picture shows.
	mostTiles = 10_000
	// mostBars is the most columns that a profile shows as bars, and not as an outline.
	mostBars = 20
)

func (s *survey) prototypesPicture(painted *layer) (*Picture, error) {
	if len(s.units) > mostTiles {
		return nil, fmt.Errorf("%s are past the limit of %s prototypes in a picture: draw the umatrix, the classes or the components",
			counted(len(s.units), "unit"), count(mostTiles))
	}
	ground := cmp.Or(painted, s.segments(), s.labels())
	if images := newImaging(s.model.Schema(), s.prototypes...); images != nil {
		return s.tilesPicture(images, ground), nil
	}
	return s.profilesPicture(ground), nil
}

func (s *survey) tilesPicture(images *imaging, ground *layer) *Picture {
	v := s.board.fitted(600, min(64, max(24, float64(images.width)*0.75)))
	caption := fmt.Sprintf("Each unit's prototype as an image, from black at %s to white at %s.", number(images.low), number(images.high))
	fill := 0.97
	if ground != nil {
		caption, fill = caption+" Frames: "+lowered(ground.meaning), 0.86
	}
	// Square cells take the images' proportions; a hexagon holds the largest image that it can.
	width, height := images.size(1)
	if v.grid.Hex {
		fill = (1 + fill) / 2 * min(1/width, 2/(width+math.Sqrt(3)*height))
		width, height = width*v.cell.x*fill, height*v.cell.y*fill
	} else {
		v.cell = point{math.Ceil(v.cell.x * width), math.Ceil(v.cell.y * height)}
		frame := math.Ceil((1 - fill) * min(v.cell.x, v.cell.y))
		width, height = max(0.5, v.cell.x-frame), max(0.5, v.cell.y-frame)
	}
	return s.picture("Prototypes of", caption, v, func(p pen) {
		v.paint(p, func(unit int) (color.RGBA, float64) { return ground.colour(unit), 1 })
		for unit, prototype := range s.prototypes {
			centre := v.centre(unit)
			p.image(images.image(prototype), centre.x-width/2, centre.y-height/2, width, height)
		}
		p.stroke(white, min(1.5, v.cell.x/40), v.sides(ground.apart)...)
		v.nameFrames(p, ground)
	}, groundKey(ground))
}

// nameFrames writes names under the images, once there are too many colours to tell apart.
func (v view) nameFrames(p pen, l *layer) {
	if l == nil || len(l.Categories) <= len(petroff) || v.cell.y < 40 {
		return
	}
	style := textStyle{size: 8, colour: ink, bold: true}
	for _, plate := range v.nameplates(l) {
		p.tag(style.fit(plate.name, plate.room*v.cell.x-8), point{plate.at.x * v.cell.x, (plate.at.y+0.5)*v.cell.y - 6}, style)
	}
}

func groundKey(ground *layer) block {
	if ground == nil {
		return block{}
	}
	return ground.key(ground.Name, keyHeight)
}

// bars returns a layer for each bar of a profile: a column of numbers, or one category of a column.
func (s *survey) bars() (bars []*layer) {
	for j, column := range s.model.Schema().Columns {
		whole := s.component(j, column)
		if column.Categories == nil {
			bars = append(bars, whole)
		}
		for index, category := range column.Categories {
			bar := &layer{values: make([]float64, len(s.units)), span: span{0, 1}, whole: true}
			bar.Name = column.Name + " is " + category
			for unit, value := range whole.values {
				if value == float64(index) {
					bar.values[unit] = 1
				}
			}
			bars = append(bars, bar)
		}
	}
	return bars
}

func (s *survey) profilesPicture(ground *layer) *Picture {
	bars := s.bars()
	v := s.board.fitted(600, min(56, 22+3*float64(len(bars))))
	caption := "Each unit's prototype, column by column. Each column runs from its least value on the map to its greatest, wild values aside."
	columnsKey := barsKey(bars)
	if isSeries(s.model.Schema().Columns, s.prototypes) {
		common := spanOf(s.prototypes...)
		for _, bar := range bars {
			bar.span = common
		}
		caption = fmt.Sprintf("Each unit's prototype as a curve, from %s on the left to %s on the right. All are on one scale, from %s.", bars[0].Name, bars[len(bars)-1].Name, common.text())
		columnsKey = block{}
	}
	shade, key := unshaded, groundKey(ground)
	if ground != nil {
		caption += " Colour: " + lowered(ground.meaning)
		if ground.Categories != nil {
			shade, key = pale, legend(ground.Name, ground.entries(pale)...)
		}
	}
	width, height := 0.8*v.cell.x, 0.72*v.cell.y
	if v.grid.Hex {
		height = 0.6 * v.cell.y
	}
	return s.picture("Prototypes of", caption, v, func(p pen) {
		v.paint(p, func(unit int) (color.RGBA, float64) { return shade(ground.colour(unit)), 1 })
		v.separate(p)
		v.borders(p, ground)
		for unit := range s.units {
			centre, under := v.centre(unit), shade(ground.colour(unit))
			p.moved(centre.x-width/2, centre.y+height/2).fill(mix(inkOn(under), under, 0.2), profile(bars, unit, width, height)...)
		}
	}, columnsKey, key)
}

// profile rises from the origin: as bars or, for many columns, as one outline.
func profile(bars []*layer, unit int, width, height float64) (shapes []polygon) {
	step, outline := width/float64(len(bars)), polygon{{width, 0}, {0, 0}}
	for j, bar := range bars {
		rise := height * (0.04 + 0.96*bar.span.share(bar.values[unit]))
		shapes = append(shapes, rectangle(step*(float64(j)+0.12), -rise, 0.76*step, rise))
		outline = append(outline, point{step * (float64(j) + 0.5), -rise})
	}
	if len(bars) > mostBars {
		return []polygon{outline}
	}
	return shapes
}

func barsKey(bars []*layer) block {
	const listed = 32
	var entries []entry
	for j, bar := range bars {
		name := bar.Name + ": " + bar.span.text()
		if bar.whole {
			name = bar.Name
		}
		switch {
		case len(bars) <= listed || j < 3 || j >= len(bars)-3:
			entries = append(entries, entry{name, func(p pen) { p.text(strconv.Itoa(j+1), point{7, 0}, tickText.ending()) }})
		case j == 3:
			entries = append(entries, entry{"…", func(pen) {}})
		}
	}
	return legend("From left to right", entries...)
}
