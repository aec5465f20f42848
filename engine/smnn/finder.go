package smnn

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/buffer"
)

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
