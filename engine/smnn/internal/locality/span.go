package locality

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// SpanSolver finds a Solver's coordinates on a wide cloud, on one goroutine. It measures
// a row's distance from every point once, and then needs only distances, since
//
//	2·(u - x)·(v - x) = |u - x|² + |v - x|² - |u - v|².
//
// So a step costs the same however many axes there are.
type SpanSolver struct {
	cloud    *cloud.Cloud
	ruler    *cloud.Ruler
	locality float64
	face     face

	// locations holds the rows in hand, in the cloud's frame, and squares their squared distances from the points.
	locations, squares vector.Rows
	// powers holds each point's, as backend.Query defines it.
	powers []float64
	// products and order are scratch.
	products []float64
	order    []int32
}

// NewSpanSolver returns a SpanSolver for a locality λ ≥ 0.
func NewSpanSolver(c *cloud.Cloud, locality float64) *SpanSolver {
	return &SpanSolver{
		cloud: c, ruler: c.NewRuler(), locality: locality, face: newFace(locality, c.Points.Width),
		locations: vector.Rows{Width: c.Points.Width}, squares: vector.Rows{Width: c.Points.Len()},
		powers: make([]float64, c.Points.Len()),
	}
}

// Locate is as for a Solver.
func (s *SpanSolver) Locate(faces []cloud.Face, rows vector.Rows, skips []int32) {
	for first := 0; first < len(faces); first += cloud.RulerRows {
		end := min(len(faces), first+cloud.RulerRows)
		s.measure(rows.Slice(first, end), skips[first:end])
		for i := first; i < end; i++ {
			s.descend(s.squares.At(i-first), skips[i])
			s.face.finish(&faces[i], s.locality)
		}
	}
}

func (s *SpanSolver) measure(rows vector.Rows, skips []int32) {
	s.locations.Values = extended(s.locations.Values, len(rows.Values))
	s.squares.Values = extended(s.squares.Values, rows.Len()*s.squares.Width)
	arePoints := true
	for i, skip := range skips {
		s.cloud.Normalise(s.locations.At(i), rows.At(i))
		arePoints = arePoints && skip >= 0 && slices.Equal(s.locations.At(i), s.cloud.Points.At(int(skip)))
	}
	if !arePoints {
		s.ruler.Measure(s.squares, s.locations)
		return
	}
	// Training rows are often the points themselves, whose distances are kept.
	s.ruler.Learn(skips, false)
	for i, point := range skips {
		copy(s.squares.At(i), s.cloud.Known(point))
	}
}

// descend finds the face of a row that has the given squared distances from the points.
// Each round takes the power of every point, and then tries a few of the least.
func (s *SpanSolver) descend(squares []float64, skip int32) {
	f := &s.face
	f.reset()
	for point, square := range squares {
		s.powers[point] = square + s.cloud.Lifts[point]
	}
	found := s.below(math.Inf(1), skip)
	if len(found) > 0 {
		f.size = s.powers[found[len(found)/2]]
	}
	for rounds := mostSteps(len(squares)); rounds > 0 && len(found) > 0; rounds-- {
		s.ruler.Learn(found, s.squares.Len() > 1)
		if !s.enter(found[0], squares) {
			return
		}
		for _, point := range found[1:] {
			if s.power(point, squares) < f.level(s.power(f.vertices[0], squares)) {
				s.enter(point, squares)
			}
		}
		found = s.below(s.renewPowers(squares), skip)
	}
}

// below lists a few points of least power under a level, in that order. The list lasts until the next call.
func (s *SpanSolver) below(level float64, skip int32) []int32 {
	s.order = s.order[:0]
	for point, power := range s.powers {
		if power < level && int32(point) != skip {
			s.order = append(s.order, int32(point))
		}
	}
	slices.SortFunc(s.order, func(a, b int32) int { return cmp.Or(cmp.Compare(s.powers[a], s.powers[b]), cmp.Compare(a, b)) })
	return s.order[:min(len(s.order), cloud.RulerRows)]
}

// multiply returns the products of a Known point's edge with those of the vertices.
func (s *SpanSolver) multiply(point int32, squares []float64) []float64 {
	between := s.cloud.Known(point)
	s.products = s.products[:0]
	for _, vertex := range s.face.vertices {
		s.products = append(s.products, (squares[point]+squares[vertex]-between[vertex])/2)
	}
	return s.products
}

func (s *SpanSolver) enter(point int32, squares []float64) (stayed bool) {
	s.products = append(s.multiply(point, squares), squares[point])
	return s.face.enter(point, s.cloud.Lifts[point], s.products)
}

// power is that of one Known point, for the face's sphere.
func (s *SpanSolver) power(point int32, squares []float64) float64 {
	slope := 2 * vector.Dot(s.face.values, s.multiply(point, squares))
	return squares[point] + s.cloud.Lifts[point] + slope/s.face.locality
}

// renewPowers finds those of all the points. It returns the power that a point
// needs to lower the objective.
func (s *SpanSolver) renewPowers(squares []float64) float64 {
	f := &s.face
	// With mean, this makes 2·(u - x)·(p - x) for each point u, where p is the face's blend.
	slopes := s.powers
	copy(slopes, squares)
	mean := 0.0
	for k, vertex := range f.vertices {
		s.cloud.Kernels.AddScaled(slopes, -f.values[k], s.cloud.Known(vertex))
		mean += float64(f.values[k] * squares[vertex])
	}
	for point, square := range squares {
		s.powers[point] = square + s.cloud.Lifts[point] + (slopes[point]+mean)/f.locality
	}
	power := math.Inf(1)
	for _, vertex := range f.vertices {
		power = min(power, s.powers[vertex])
	}
	return f.level(power)
}
