package backend

import "context"

// NeighbourFinder is a Backend that can search a set of points. A model searches
// on the CPU if its backend is not one, or if opening returns ErrUnsupported.
type NeighbourFinder interface {
	OpenNeighbours(ctx context.Context, spec NeighbourSpec) (NeighbourSession, error)
}

// NeighbourSpec describes one or more points. Its slices must not change while a session is open.
type NeighbourSpec struct {
	// Points holds Columns values for each, all within ±1.
	Points  []float64
	Columns int
	// Lifts holds what each point adds to a squared distance, which breaks ties:
	// from 0 to 1e-7 times its squared norm.
	Lifts []float64
	// Most is the largest Most of any query.
	Most int
	// Queries is about how many will be asked. It only helps to choose a device and a Batch.
	Queries int
	// OnHost, if set, is a session on the same points that the caller keeps. The
	// CPU shares its index, and so need not build another.
	OnHost NeighbourSession
}

// Query asks for the points nearest the location From + Offset, whose values lie within
// ±1e100. They are ordered by their power, and then by index. The power is the lifted
// squared distance less |Offset|², in a form that stays accurate round From
// however long Offset is. It is computed in float64, with no fused operation:
//
//	power := lift
//	for j := range point {
//		y := point[j] - From[j]
//		power += y * (y - 2*Offset[j])
//	}
type Query struct {
	From, Offset []float64
	// Level is the power that a point must not exceed. It may be +Inf.
	Level float64
	// Most caps the points found; it is at least 1.
	Most int
	// Skip is a point to leave out, or -1.
	Skip int32
	// Found receives the answer, the nearest point first. Its room is reused.
	Found []Neighbour
}

// Neighbour is a point that a query found.
type Neighbour struct {
	Point int32
	Power float64
}

// NeighbourSession holds points on a device. Every backend returns the same
// bits, whichever queries come together. Unlike other sessions it is safe for
// concurrent use, so that some goroutines can work while another's search runs.
type NeighbourSession interface {
	// Batch is how many queries at a time make Search fastest.
	Batch() int
	// Search sets each query's Found, and changes nothing else.
	Search(ctx context.Context, queries []*Query) error
	Close() error
}
