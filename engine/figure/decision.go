package figure

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/exact"
)

// mostMarks is the most vertices, and the most rows, that a decision picture marks.
const mostMarks = 4000

// mark is a vertex or a row in the plane.
type mark struct {
	at    point
	class int
	wrong bool
	// value takes the place of those two for a target.
	value float64
}

type decision struct {
	model *smnn.Model
	plane
	chart
	support, rows []mark
	// edges joins members of support, and regions fills the chart. Both may be nil.
	edges   [][2]int
	regions *image.RGBA
	// For a target, targets spans those of the vertices, and on a line curve takes the place of regions.
	targets span
	curve   polygon
}

// sampled returns the numbers below n or, if they are too many, a fixed sample of them, ascending.
func sampled(n, most int) []int {
	return slices.Sorted(slices.Values(exact.NewRandom(0, "figure").Sample(n, most)))
}

func decisionPicture(ctx context.Context, model *smnn.Model, options Options) (*Picture, error) {
	pipeline := model.Pipeline()
	var vertices []smnn.Vertex
	for _, index := range sampled(model.Vertices(), mostMarks) {
		vertices = append(vertices, model.Vertex(index))
	}
	d, classes := &decision{model: model}, model.Classes()
	var err error
	if d.plane, err = newPlane(ctx, pipeline, vertices, options); err != nil {
		return nil, err
	}
	var targets []float64
	for _, vertex := range vertices {
		d.support = append(d.support, mark{at: d.project(vertex.Values, vertex.Scaled), class: slices.Index(classes, vertex.Label), value: vertex.Target})
		targets = append(targets, vertex.Target)
	}
	d.targets = spanOf(targets)
	if options.Data != nil {
		if err := d.markRows(ctx, pipeline, options); err != nil {
			return nil, err
		}
	}
	d.frame()
	title := "Support of the SMNN"
	if d.row != nil {
		title, d.caption = "Decision regions of the SMNN", "The likeliest class at each point, paler where the network is less sure."
		if model.Regresses() {
			title, d.caption = "Predictions of the SMNN", "The predicted "+targetName(model)+" at each point."
		}
		if err := d.paintRegions(ctx, options); err != nil {
			return nil, err
		}
		if err := d.triangulate(ctx); err != nil {
			return nil, err
		}
	}
	if len(vertices) < model.Vertices() {
		d.caption += fmt.Sprintf(" The marks are a random %s of the %s vertices.", count(len(vertices)), count(model.Vertices()))
	}
	if options.Data != nil && options.Data.Len() > mostMarks {
		d.caption += fmt.Sprintf(" The rows are a random %s of %s.", count(mostMarks), count(options.Data.Len()))
	}
	return newPicture(title, d.caption, beside(keyGap, d.block(d.draw), d.key(options.Data))), nil
}

func (d *decision) markRows(ctx context.Context, pipeline *prepare.Pipeline, options Options) error {
	data, err := options.Data.Subset(sampled(options.Data.Len(), mostMarks))
	if err != nil {
		return err
	}
	if data, err = data.Match(d.model.Schema()); err != nil {
		return err
	}
	predictions, err := d.model.Predict(ctx, data, options.Backend)
	mapper, classes := pipeline.NewMapper(), d.model.Classes()
	for i, p := range predictions {
		if scaled, ok := mapper.Row(data, i); ok && !p.Skipped {
			m := mark{at: d.project(data.Row(nil, i), scaled), class: p.Class, value: ownOr(data.TargetValues(), i, p.Value)}
			m.wrong = classes != nil && data.Class(i) >= 0 && data.Label(i) != p.Label
			if own := slices.Index(classes, data.Label(i)); own >= 0 {
				m.class = own
			}
			d.rows = append(d.rows, m)
		}
	}
	return err
}

// frame sets the axes round all the marks. On a line, each class gets a lane, or a target the upright axis.
func (d *decision) frame() {
	var xs, ys []float64
	for _, marks := range [][]mark{d.support, d.rows} {
		for k := range marks {
			if d.line() && d.model.Regresses() {
				marks[k].at.y = marks[k].value
			} else if d.line() {
				marks[k].at.y = -float64(marks[k].class)
			}
			xs, ys = append(xs, marks[k].at.x), append(ys, marks[k].at.y)
		}
	}
	d.chart = chart{axis{d.xTitle, spanOf(xs).widened(0.06), mapSide, 0}, axis{d.yTitle, spanOf(ys).widened(0.06), mapSide, 0}}
	if d.line() && d.model.Regresses() {
		d.y.title = targetName(d.model)
	} else if d.line() {
		d.y.span, d.y.length = spanOf(ys).widened(0.3), mapSide/3
	}
}

func (d *decision) paintRegions(ctx context.Context, options Options) error {
	const linesAtATime = 20
	width := mapSide
	height := mapSide
	schema := d.model.Schema()
	if d.line() {
		height = 1
	}
	d.regions = image.NewRGBA(image.Rect(0, 0, width, height))
	for first := 0; first < height; first += linesAtATime {
		var values []float64
		for pixel := first * width; pixel < min(first+linesAtATime, height)*width; pixel++ {
			values = append(values, d.row(point{d.x.at((float64(pixel%width) + 0.5) / mapSide), d.y.at(1 - (float64(pixel/width)+0.5)/mapSide)})...)
		}
		points, err := dataset.New(values, len(schema.Columns), dataset.Description{Schema: dataset.Schema{Columns: schema.Columns}})
		if err != nil {
			return err
		}
		predictions, err := d.model.Predict(ctx, points, options.Backend)
		if err != nil {
			return err
		}
		for k, p := range predictions {
			d.regions.SetRGBA(k%width, first+k/width, d.regionColour(p))
			if d.line() && d.model.Regresses() {
				d.curve = append(d.curve, point{float64(k) + 0.5, d.toPage(0, p.Value).y})
			}
		}
	}
	return nil
}

func (d *decision) regionColour(p smnn.Prediction) color.RGBA {
	if d.model.Regresses() {
		return mix(white, d.shade(p.Value), 0.6)
	}
	even := 1 / float64(len(p.Probabilities))
	sureness := max(0, p.Probabilities[p.Class]-even) / max(1-even, 0.5)
	return mix(white, categoryColour(p.Class), 0.2+0.3*sureness)
}

func (d *decision) triangulate(ctx context.Context) error {
	if d.line() || len(d.model.Features()) > 2 || len(d.support) < d.model.Vertices() {
		return nil
	}
	simplices, err := d.model.Simplices(ctx)
	if err != nil {
		return err
	}
	seen := map[[2]int]bool{}
	for simplex := range simplices {
		for k, from := range simplex {
			for _, to := range simplex[k+1:] {
				if edge := [2]int{from, to}; !seen[edge] {
					seen[edge], d.edges = true, append(d.edges, edge)
				}
			}
		}
	}
	return nil
}

func (d *decision) spot(m mark) point { return d.toPage(m.at.x, m.at.y) }

func (d *decision) draw(p pen) {
	if d.regions != nil && d.curve == nil {
		p.image(d.regions, 0, 0, d.x.length, d.y.length)
	}
	var edges []polygon
	for _, edge := range d.edges {
		edges = append(edges, polygon{d.spot(d.support[edge[0]]), d.spot(d.support[edge[1]])})
	}
	radius := max(2, min(5, 70/math.Sqrt(float64(len(d.support)))))
	p.stroke(slate, radius/10, edges...)
	if d.model.Regresses() {
		d.drawNumbers(p, radius)
		return
	}
	for _, m := range d.rows {
		p.rowMark(d.spot(m), m.class)
	}
	for _, m := range d.support {
		p.vertexMark(d.spot(m), radius, m.class)
	}
	for _, m := range d.rows {
		if m.wrong {
			p.cross(d.spot(m))
		}
	}
	if d.regions == nil {
		d.nameClasses(p)
	}
}

// nameClasses writes each class's name near the median of its vertices, if there is room.
func (d *decision) nameClasses(p pen) {
	var taken []point
	for class, name := range d.model.Classes() {
		var xs, ys []float64
		for _, m := range d.support {
			if m.class == class {
				xs, ys = append(xs, d.spot(m).x), append(ys, d.spot(m).y)
			}
		}
		slices.Sort(xs)
		if xs == nil || len(taken) == mostInLegend {
			continue
		}
		slices.Sort(ys)
		name = headingText.fit(name, 120)
		half := headingText.width(name)/2 + 4
		// A class's name must stay near its rows, or it would seem to label another class.
		for _, aside := range []point{{0, -14}, {0, 2}, {0, 18}, {-2 * half, 0}, {2 * half, 0}, {0, -30}, {0, 34}} {
			at := point{max(half, min(xs[len(xs)/2]+aside.x, d.x.length-half)), max(8, min(ys[len(ys)/2]+aside.y, d.y.length-8))}
			if !slices.ContainsFunc(taken, func(other point) bool { return math.Abs(other.x-at.x) < 2*half && math.Abs(other.y-at.y) < 15 }) {
				taken = append(taken, at)
				p.tag(name, at, headingText)
				break
			}
		}
	}
}

// classShape tells classes apart without colour. Seven shapes and ten colours make seventy pairs.
func classShape(at point, radius float64, class int) polygon {
	shape := [...]struct {
		corners    int
		turn, size float64
	}{{12, 0, 1}, {4, 0.125, 1.2}, {3, 0, 1.4}, {4, 0, 1.25}, {3, 0.5, 1.4}, {3, 0.25, 1.4}, {3, 0.75, 1.4}}[class%7]
	return regular(at, radius*shape.size, shape.corners, shape.turn)
}

func (p pen) vertexMark(at point, radius float64, class int) {
	p.fill(ink, classShape(at, radius*1.2, class))
	p.fill(categoryColour(class), classShape(at, radius*0.95, class))
}

func (p pen) rowMark(at point, class int) {
	p.fill(mix(categoryColour(class), ink, 0.15), classShape(at, 1.8, class))
}

func (p pen) cross(at point) {
	const arm = 3.5
	p.moved(at.x, at.y).stroke(ink, 1.2, polygon{{-arm, -arm}, {arm, arm}}, polygon{{-arm, arm}, {arm, -arm}})
}

func (d *decision) key(data *dataset.Dataset) block {
	var classes, marks []entry
	for class, name := range d.model.Classes() {
		classes = append(classes, entry{name, func(p pen) { p.vertexMark(point{}, 4, class) }})
	}
	if d.edges != nil {
		marks = append(marks, entry{"Delaunay edge", func(p pen) { p.stroke(slate, 0.7, polygon{{-6, 0}, {6, 0}}) }})
	}
	if data != nil {
		marks = append(marks, entry{"row of " + sourceName(data), func(p pen) { p.fill(slate, circle(point{}, 1.8)) }})
	}
	if slices.ContainsFunc(d.rows, func(m mark) bool { return m.wrong }) {
		marks = append(marks, entry{"row answered wrongly", func(p pen) { p.cross(point{}) }})
	}
	if d.model.Regresses() {
		return stack(16, d.targetKey(), legend("", marks...))
	}
	return stack(16, legend("Vertices, by class", classes...), legend("", marks...))
}
