package smnn

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// A task of locating takes at least leastTaskRows, and otherwise at most valuesPerTask.
const leastTaskRows, valuesPerTask = cloud.RulerRows, 1 << 20

// A locator is a method's rule for coordinates, on one goroutine. It sets
// faces[i] to those of row i, leaving the vertex skips[i] out unless that is -1.
type locator interface {
	Locate(faces []cloud.Face, rows vector.Rows, skips []int32)
}

// geometry gives rows their coordinates on a support. Goroutines may share it.
type geometry struct {
	// itinerary gives the fastest order to take some rows in.
	itinerary func(vector.Rows) []int
	finders   sync.Pool
	// searched is set if the locators are solvers, whose searches a backend can make.
	searched *cloud.Cloud
}

func newGeometry(points vector.Rows, itinerary func(vector.Rows) []int, newLocator func() locator) *geometry {
	g := &geometry{itinerary: itinerary}
	g.finders.New = func() any {
		return &finder{locator: newLocator(), points: points, miss: make([]float64, points.Width), edge: make([]float64, points.Width)}
	}
	return g
}

// localGeometry takes the cloud of the points.
func localGeometry(points vector.Rows, c *cloud.Cloud, lambda float64) *geometry {
	if c.Wide() {
		return newGeometry(points, c.Itinerary, func() locator { return locality.NewSpanSolver(c, lambda) })
	}
	g := newGeometry(points, c.Itinerary, func() locator { return locality.NewSolver(c, lambda) })
	g.searched = c
	return g
}

// walkGeometry takes the complex of the points.
func walkGeometry(points vector.Rows, c *walk.Complex) *geometry {
	return newGeometry(points, c.Itinerary, func() locator { return c.NewWalker() })
}

// finder is a locator with room for its results, which last until its next call.
type finder struct {
	locator    locator
	points     vector.Rows
	faces      []cloud.Face
	noSkips    []int32
	gathered   []float64
	miss, edge []float64
}

// gather is Rows.Gather into the finder's own memory.
func (f *finder) gather(rows vector.Rows, indices []int) vector.Rows {
	f.gathered = buffer.Resized(f.gathered, len(indices)*rows.Width)
	gathered := vector.Rows{Values: f.gathered, Width: rows.Width}
	for at, i := range indices {
		copy(gathered.At(at), rows.At(i))
	}
	return gathered
}

// find returns each row's face, largest coordinate first. skips may be nil.
func (f *finder) find(rows vector.Rows, skips []int32) []cloud.Face {
	faces, skips := f.room(rows.Len(), skips)
	f.locator.Locate(faces, rows, skips)
	return sorted(faces)
}

// findBy is find with the searches made by a session, unless that is nil.
func (f *finder) findBy(ctx context.Context, session backend.NeighbourSession, rows vector.Rows, skips []int32) ([]cloud.Face, error) {
	if session == nil {
		return f.find(rows, skips), nil
	}
	faces, skips := f.room(rows.Len(), skips)
	if err := f.locator.(*locality.Solver).LocateBy(ctx, session, faces, rows, skips); err != nil {
		return nil, err
	}
	return sorted(faces), nil
}

// room returns a face and a skip for each of some rows.
func (f *finder) room(rows int, skips []int32) ([]cloud.Face, []int32) {
	for len(f.faces) < rows {
		f.faces = append(f.faces, cloud.Face{})
		f.noSkips = append(f.noSkips, -1)
	}
	if skips == nil {
		skips = f.noSkips
	}
	return f.faces[:rows], skips
}

func sorted(faces []cloud.Face) []cloud.Face {
	for _, face := range faces {
		face.Sort()
	}
	return faces
}

// remoteness says how far a row lies from its face, in scaled space. Its fields travel between ranks.
type remoteness struct {
	// Residual is the distance to the point that the face blends to.
	Residual float64
	// Distance is the mean distance to its vertices, each counting by its coordinate.
	Distance float64
}

func (f *finder) remoteness(face cloud.Face, row []float64) (r remoteness) {
	clear(f.miss)
	total := vector.Sum(face.Values)
	longest := 0.0
	for k, vertex := range face.Vertices {
		share := face.Values[k] / total
		vector.Subtract(f.edge, f.points.At(int(vertex)), row)
		vector.AddScaled(f.miss, share, f.edge)
		length := vector.Norm(f.edge)
		r.Distance += float64(share * length)
		longest = max(longest, length)
	}
	r.Residual = vector.Norm(f.miss)
	// On a vertex or inside a simplex all that is left is rounding, which must not rank rows.
	const rounding = 1e-10
	if min(r.Residual, r.Distance) > rounding*longest {
		return r
	}
	noise := 0.0
	for _, vertex := range face.Vertices {
		vector.Subtract(f.edge, f.points.At(int(vertex)), row)
		noise = max(noise, rounding*vector.Largest(f.edge))
	}
	if r.Residual <= noise {
		r.Residual = 0
	}
	if r.Distance <= noise {
		r.Distance = 0
	}
	return r
}

// located is the coordinates of some rows, and how far each lies from them.
type located struct {
	backend.Coordinates
	Remoteness []remoteness
}

func newLocated(rows, entries int) *located {
	return &located{newCoordinates(rows, entries), make([]remoteness, 0, rows)}
}

func (l *located) face(i int) cloud.Face {
	first, end := l.Starts[i], l.Starts[i+1]
	return cloud.Face{Vertices: l.Vertices[first:end], Values: l.Values[first:end]}
}

func (l *located) add(face cloud.Face, r remoteness) {
	appendFace(&l.Coordinates, face)
	l.Remoteness = append(l.Remoteness, r)
}

// newCoordinates returns no rows, with room for so many.
func newCoordinates(rows, entries int) backend.Coordinates {
	return backend.Coordinates{Starts: make([]int, 1, rows+1), Vertices: make([]int32, 0, entries), Values: make([]float64, 0, entries)}
}

func appendFace(xi *backend.Coordinates, face cloud.Face) {
	xi.Vertices = append(xi.Vertices, face.Vertices...)
	xi.Values = append(xi.Values, face.Values...)
	xi.Starts = append(xi.Starts, len(xi.Values))
}

// search is some rows to locate.
type search struct {
	rows vector.Rows
	// skips, if set, holds a vertex to leave out for each row, or -1.
	skips []int32
	// device, if set, may make the searches for neighbours.
	device  backend.Backend
	threads int
	// facesOnly leaves each remoteness at zero, which saves most of the time on wide rows.
	facesOnly bool
	// progress, if set, is told the rows done so far, on the caller's goroutine.
	progress func(done int)
}

func (s search) report(done int) {
	if s.progress != nil {
		s.progress(done)
	}
}

func (g *geometry) locate(ctx context.Context, s search) (*located, error) {
	session, err := openNeighbours(ctx, s.device, g.searched, s.rows.Len())
	if err != nil {
		return nil, err
	}
	all, err := g.locateBy(ctx, session, s)
	if session != nil {
		err = cmp.Or(err, session.Close())
	}
	return all, err
}

// locateBy takes a session that may be nil. While one goroutine waits for its
// search, the others solve, so a card and the host work side by side.
func (g *geometry) locateBy(ctx context.Context, session backend.NeighbourSession, s search) (*located, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failure atomic.Pointer[error]
	count := s.rows.Len()
	order := g.itinerary(s.rows)
	size := max(leastTaskRows, min(count/(4*s.threads), rowsPerTask, valuesPerTask/s.rows.Width))
	if session != nil && session.Batch() > g.searched.Index.Batch() {
		// A task's last searches are nearly empty, and on a card each still costs a wait.
		size = max(size, min(count/s.threads+1, batchesPerTask*session.Batch()))
	}
	results := make([]*located, (count+size-1)/size)
	var entries atomic.Int64
	err := parallel.BlocksWithProgress(ctx, s.threads, count, size, s.report, func(_, first, end int) {
		f := g.finders.Get().(*finder)
		defer g.finders.Put(f)
		var skips []int32
		for _, i := range order[first:end] {
			if s.skips != nil {
				skips = append(skips, s.skips[i])
			}
		}
		rows := f.gather(s.rows, order[first:end])
		faces, err := f.findBy(ctx, session, rows, skips)
		if err != nil {
			failure.CompareAndSwap(nil, new(err))
			stop()
			return
		}
		result := newLocated(end-first, (end-first)*min(s.rows.Width+1, 12))
		for k, face := range faces {
			var r remoteness
			if !s.facesOnly {
				r = f.remoteness(face, rows.At(k))
			}
			result.add(face, r)
		}
		results[first/size] = result
		entries.Add(int64(len(result.Values)))
	})
	if first := failure.Load(); first != nil {
		return nil, *first
	}
	if err != nil {
		return nil, err
	}
	all := newLocated(count, int(entries.Load()))
	// The results are in the order of the itinerary, and go back to that of the rows.
	turns := make([]int, count)
	for at, i := range order {
		turns[i] = at
	}
	for _, at := range turns {
		result := results[at/size]
		all.add(result.face(at%size), result.Remoteness[at%size])
	}
	return all, nil
}
