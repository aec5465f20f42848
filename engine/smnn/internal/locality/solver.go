// Package locality finds the coordinates l ≥ 0, Σl = 1, that minimise
//
//	|x - Σ l·u|² + λ·Σ l·|u - x|²
//
// over a cloud's points u (Mueller, Murphy and Tasissa, arXiv 2405.00837).
//
// With p = Σ l·u, the slope along a point is λ times its squared distance from
// the location z = x + (x - p)/λ, plus a constant. So the answer's vertices are
// the points nearest z: they lie on an empty sphere, and make a Delaunay face.
// The solver works on a few candidates, asks the cloud for any points nearer z
// than its vertices, and goes on until there are none.
package locality

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/nearest"
	"github.com/topolearn/topolearn/internal/simd"
)

// TieBreak is the lift that a cloud needs for this package's arithmetic.
const TieBreak = 1e-7

// least is the smallest λ that float64 can follow. Below it the solver finds
// the face at this λ, and the coordinates on that face at the true one.
const least = 1e-7

const (
	// mostFound is the most points that one search brings a row.
	mostFound = 40
	// candidateRooms is how many searches' points a row keeps as candidates.
	candidateRooms = 3
	// candidateBytes caps those of all the rows in hand.
	candidateBytes = 32 << 20
)

// mostSteps ends a descent that rounding keeps from settling.
func mostSteps(dimensions int) int { return 200 + 50*dimensions }

// Most is the most points that a Solver's queries ask for.
func Most(width int) int { return min(8+width, mostFound) }

// Solver finds coordinates on one goroutine, and allocates nothing once warm.
type Solver struct {
	cloud    *cloud.Cloud
	searcher *nearest.Searcher
	locality float64
	// Several rows are in hand at once, so that they share each pass over the cloud.
	idle, busy []*problem
	queries    []*backend.Query
}

// NewSolver returns a Solver for a locality λ ≥ 0.
func NewSolver(c *cloud.Cloud, locality float64) *Solver {
	return &Solver{cloud: c, searcher: c.Index.NewSearcher(), locality: locality}
}

// Locate sets faces[i] to the coordinates of row i, leaving the point skips[i]
// out unless that is -1. A face is empty only if no point is left.
func (s *Solver) Locate(faces []cloud.Face, rows vector.Rows, skips []int32) {
	// This search cannot fail.
	_ = s.locate(faces, rows, skips, s.cloud.Index.Batch(), func() error {
		s.searcher.Search(s.queries)
		return nil
	})
}

// LocateBy is Locate with the searches made by a session on the cloud's points.
func (s *Solver) LocateBy(ctx context.Context, session backend.NeighbourSession, faces []cloud.Face, rows vector.Rows, skips []int32) error {
	return s.locate(faces, rows, skips, session.Batch(), func() error { return session.Search(ctx, s.queries) })
}

// locate takes a search that answers s.queries, best about a batch at a time.
func (s *Solver) locate(faces []cloud.Face, rows vector.Rows, skips []int32, batch int, search func() error) error {
	affordable := candidateBytes / (8 * candidateRooms * mostFound * s.cloud.Points.Width)
	inHand := max(1, min(batch, max(simd.TileRows, affordable)))
	for next := 0; next < len(faces) || len(s.busy) > 0; {
		for ; next < len(faces) && len(s.busy) < inHand; next++ {
			p := s.take()
			p.begin(&faces[next], rows.At(next), skips[next])
			s.busy = append(s.busy, p)
		}
		s.queries = s.queries[:0]
		for _, p := range s.busy {
			s.queries = append(s.queries, &p.query)
		}
		if err := search(); err != nil {
			s.busy = s.busy[:0]
			return err
		}
		s.busy = slices.DeleteFunc(s.busy, func(p *problem) bool {
			if p.improve() {
				return false
			}
			p.face.finish(p.result, s.locality)
			s.idle = append(s.idle, p)
			return true
		})
	}
	return nil
}

func (s *Solver) take() *problem {
	if last := len(s.idle) - 1; last >= 0 {
		p := s.idle[last]
		s.idle = s.idle[:last]
		return p
	}
	width := s.cloud.Points.Width
	most := Most(width)
	return &problem{
		cloud: s.cloud, candidates: newCandidates(candidateRooms*most, width),
		query: backend.Query{From: make([]float64, width), Offset: make([]float64, width), Most: most},
		face:  newFace(s.locality, width), edges: edges{Rows: vector.Rows{Width: width}},
	}
}

// problem is one row on its way to an answer. It is feasible at every step.
type problem struct {
	cloud      *cloud.Cloud
	result     *cloud.Face
	query      backend.Query
	candidates candidates
	face       face
	edges      edges
	stepsLeft  int
}

func (p *problem) begin(result *cloud.Face, row []float64, skip int32) {
	p.result = result
	p.stepsLeft = mostSteps(len(row))
	p.cloud.Normalise(p.query.From, row)
	clear(p.query.Offset)
	p.query.Level, p.query.Skip = math.Inf(1), skip
	p.candidates.reset()
	p.face.reset()
	p.edges.reset()
}

// improve takes in the points that the search found, and descends as far as
// the candidates allow. It reports whether the face changed.
func (p *problem) improve() (changed bool) {
	q := &p.query
	if len(q.Found) == 0 {
		return false
	}
	for _, found := range q.Found {
		p.candidates.add(p.cloud, found.Point, q.From)
	}
	if len(p.face.vertices) == 0 {
		p.face.size = q.Found[len(q.Found)/2].Power
	}
	entering := q.Found[0].Point
	for ; p.stepsLeft > 0; p.stepsLeft-- {
		if slices.Contains(p.face.vertices, entering) || !p.edges.enter(&p.face, p.cloud, entering, q.From) {
			break
		}
		changed = true
		q.Level = p.edges.sphere(&p.face, q.Offset)
		var power float64
		entering, power = p.candidates.nearest(p.cloud.Kernels, q.Offset)
		if !(power <= q.Level) {
			break
		}
	}
	return changed
}
