// Package collectivetest plays the ranks of a job with goroutines, for tests
// that need no MPI.
package collectivetest

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/buffer"
)

type rank struct {
	number int
	// links[from][to] carries one rank's messages to another.
	links [][]chan []byte
}

// Run calls do on each of size ranks, and returns the first error, which ends the others.
func Run(ctx context.Context, size int, do func(context.Context, dataset.Ranks) error) error {
	links := make([][]chan []byte, size)
	for from := range links {
		for range size {
			// A rank is never more than one call ahead of another.
			links[from] = append(links[from], make(chan []byte, 2))
		}
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	for number := range size {
		running.Go(func() {
			if err := do(ctx, rank{number, links}); err != nil {
				fail(err)
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

func (r rank) Rank() int { return r.number }

func (r rank) Size() int { return len(r.links) }

func (r rank) Gather(ctx context.Context, own []byte) (all [][]byte, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, link := range r.links[r.number] {
		link <- slices.Clone(own)
	}
	for _, links := range r.links {
		select {
		case message := <-links[r.number]:
			all = append(all, message)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return all, nil
}

func (r rank) Sum(ctx context.Context, own, blocks []int64) error {
	all, err := r.Gather(ctx, buffer.Bytes(blocks))
	clear(own)
	for _, message := range all {
		for i := range own {
			own[i] += int64(binary.NativeEndian.Uint64(message[8*(r.number*len(own)+i):]))
		}
	}
	return err
}
