//go:build gpu && cgo

package gpu

import (
	"cmp"
	"fmt"
	"sync"
	"unsafe"

	"github.com/topolearn/topolearn/engine/backend"
)

// sharedSource lets several cards read a map's rows. They take turns to ask
// for a chunk, and unless chunks last, also to copy it.
type sharedSource struct {
	spec  backend.MapSpec
	mutex sync.Mutex
}

// read passes rows first to end to use, in chunks that are valid during the
// call. at counts from first.
func (s *sharedSource) read(first, end int, use func(at int, chunk backend.Chunk)) error {
	for next := first; next < end; {
		rows, err := s.readChunk(next, end, func(chunk backend.Chunk) { use(next-first, chunk) })
		if err != nil {
			return err
		}
		next += rows
	}
	return nil
}

func (s *sharedSource) readChunk(first, end int, use func(backend.Chunk)) (rows int, err error) {
	s.mutex.Lock()
	chunk, err := s.spec.Source.Chunk(first)
	if s.spec.LastingChunks {
		s.mutex.Unlock()
	} else {
		defer s.mutex.Unlock()
	}
	if err != nil {
		return 0, err
	}
	if chunk, err = s.clip(chunk, first, end); err != nil {
		return 0, err
	}
	use(chunk)
	return chunk.Rows, nil
}

// clip checks a chunk that starts at row first, and cuts it off at row end.
func (s *sharedSource) clip(chunk backend.Chunk, first, end int) (backend.Chunk, error) {
	if chunk.Rows < 1 || first+chunk.Rows > s.spec.Rows {
		return chunk, fmt.Errorf("gpu: the source gave %d rows from row %d of %d", chunk.Rows, first, s.spec.Rows)
	}
	if s.spec.ByteOffsets == nil {
		chunk.Bytes = nil
	} else {
		chunk.Floats = nil
	}
	if len(chunk.Groups) == 0 {
		chunk.Groups = nil
	}
	if err := cmp.Or(
		checkLength("a chunk", len(chunk.Floats)+len(chunk.Bytes), chunk.Rows*s.spec.Columns),
		checkOptional("Groups", chunk.Groups, chunk.Rows),
	); err != nil {
		return chunk, err
	}
	rows := min(chunk.Rows, end-first)
	chunk = backend.Chunk{
		Rows: rows, Groups: optionalRange(chunk.Groups, 0, rows),
		Floats: optionalRange(chunk.Floats, 0, rows*s.spec.Columns), Bytes: optionalRange(chunk.Bytes, 0, rows*s.spec.Columns),
	}
	return chunk, checkIndices("group", chunk.Groups, s.spec.Groups)
}

// cellBytes returns a chunk's values as a card holds them.
func cellBytes(chunk backend.Chunk) []byte {
	if chunk.Bytes != nil {
		return chunk.Bytes
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&chunk.Floats[0])), 4*len(chunk.Floats))
}
