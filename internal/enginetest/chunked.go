package enginetest

import (
	"context"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// Chunked is a CPU that is handed at most Rows rows at a time; 0 is no cap.
type Chunked struct {
	*cpu.Backend
	Rows int
}

// OpenMap implements backend.Backend.
func (b Chunked) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if b.Rows > 0 {
		spec.Source = capped{spec.Source, b.Rows}
	}
	return b.Backend.OpenMap(ctx, spec)
}

type capped struct {
	source backend.Source
	rows   int
}

func (c capped) Chunk(first int) (backend.Chunk, error) {
	chunk, err := c.source.Chunk(first)
	if err != nil {
		return chunk, err
	}
	return backend.Resident{All: chunk, ChunkRows: c.rows}.Chunk(0)
}
