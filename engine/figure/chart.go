package figure

// axis is one side of a chart. One without a title has no ticks.
type axis struct {
	title string
	span
	// length is in points; leastStep is 1 for whole numbers.
	length, leastStep float64
}

func (a axis) marks(spacing float64) []tick {
	if a.title == "" {
		return nil
	}
	return a.ticks(int(a.length/spacing), a.leastStep)
}

// chart is a pair of axes.
type chart struct{ x, y axis }

func (c chart) toPage(x, y float64) point {
	return point{c.x.length * c.x.share(x), c.y.length * (1 - c.y.share(y))}
}

// left is the room that the upright axis takes.
func (c chart) left() float64 { return widestTick(c.y.marks(45)) + 26 }

// block draws the axes round a drawing, whose origin is their top left corner.
func (c chart) block(draw func(pen)) block {
	const top = 6
	left, bottom := c.left(), 0.0
	if c.x.title != "" {
		bottom = 38
	}
	return block{left + c.x.length + 10, top + c.y.length + bottom, func(p pen) {
		p = p.moved(left, top)
		for _, t := range c.y.marks(45) {
			y := c.toPage(0, t.value).y
			p.stroke(blank, 0.7, polygon{{0, y}, {c.x.length, y}})
			p.stroke(slate, 0.7, polygon{{-3, y}, {0, y}})
			p.text(t.text, point{-6, y}, tickText.ending())
		}
		for _, t := range c.x.marks(max(60, 24+widestTick(c.x.marks(60)))) {
			x := c.toPage(t.value, 0).x
			p.stroke(slate, 0.7, polygon{{x, c.y.length}, {x, c.y.length + 3}})
			p.text(t.text, point{x, c.y.length + 12}, tickText.centred())
		}
		draw(p)
		p.stroke(rule, 0.7, rectangle(0, 0, c.x.length, c.y.length).closed())
		p.text(plainText.fit(c.x.title, c.x.length), point{c.x.length / 2, c.y.length + 30}, plainText.centred())
		p.text(plainText.fit(c.y.title, c.y.length), point{7 - left, c.y.length / 2}, plainText.centred().turned())
	}}
}

// shareChart has two axes from 0 to 1.
func shareChart(across, up string) chart {
	const side = 380
	shares := span{0, 1}.widened(0.02)
	return chart{axis{across, shares, side, 0}, axis{up, shares, side, 0}}
}

// diagonal is the line on which a chart's two values are equal, if its axes have one span.
func (c chart) diagonal() polygon {
	return polygon{c.toPage(c.x.low, c.x.low), c.toPage(c.x.high, c.x.high)}
}
