package smnn

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/internal/collective"
)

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

// concatLocated joins the ranks' rows in order of rank.
func concatLocated(ctx context.Context, ranks dataset.Ranks, own *located) (all *located, err error) {
	sizes := make([]int32, own.Rows())
	for i := range sizes {
		sizes[i] = int32(own.Starts[i+1] - own.Starts[i])
	}
	if sizes, err = collective.ConcatNumbers(ctx, ranks, sizes); err != nil {
		return nil, err
	}
	all = new(located)
	all.Starts = make([]int, len(sizes)+1)
	for i, size := range sizes {
		all.Starts[i+1] = all.Starts[i] + int(size)
	}
	if all.Vertices, err = collective.ConcatNumbers(ctx, ranks, own.Vertices); err != nil {
		return nil, err
	}
	if all.Values, err = collective.ConcatNumbers(ctx, ranks, own.Values); err != nil {
		return nil, err
	}
	all.Remoteness, err = collective.Concat(ctx, ranks, own.Remoteness)
	return all, err
}
