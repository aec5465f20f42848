package smnn

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/parallel"
)

// A task of locating takes at least leastTaskRows, and otherwise at most valuesPerTask.
const leastTaskRows, valuesPerTask = cloud.RulerRows, 1 << 20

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
