package cpu

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
)

// spaced copies a row from each of some even stretches of a chunk, in whole tiles. Each has
// its own place in its stretch, or they could be the very rows that the prototypes started at.
func (s *mapSession) spaced(chunk backend.Chunk, most int) backend.Chunk {
	sample := s.resized(backend.Chunk{}, min(most, wholeTiles(chunk.Rows)))
	for at := range sample.Rows {
		s.copyRow(sample, at, chunk, (at*chunk.Rows+int(exact.Random(0).Hash(at)%uint64(chunk.Rows)))/sample.Rows)
	}
	return sample
}

// gather copies the rows of a batch side by side. The result lasts until the next call.
func (s *mapSession) gather(rows []int) (backend.Chunk, error) {
	s.gathered = s.resized(s.gathered, len(rows))
	for at, i := range rows {
		chunk, err := s.Source.Chunk(i)
		if err != nil {
			return backend.Chunk{}, err
		}
		s.copyRow(s.gathered, at, chunk, 0)
	}
	return s.gathered, nil
}

// resized returns a chunk with room for so many rows, in the memory of an old one if it can.
func (s *mapSession) resized(old backend.Chunk, rows int) backend.Chunk {
	chunk := backend.Chunk{Rows: rows, Groups: buffer.Resized(old.Groups, rows)}
	if s.ByteOffsets != nil {
		chunk.Bytes = buffer.Resized(old.Bytes, rows*s.Columns)
	} else {
		chunk.Floats = buffer.Resized(old.Floats, rows*s.Columns)
	}
	return chunk
}

func (s *mapSession) copyRow(to backend.Chunk, at int, from backend.Chunk, i int) {
	copy(s.memoryOf(to, at), s.memoryOf(from, i))
	to.Groups[at] = groupOf(from, i)
}

func groupOf(chunk backend.Chunk, i int) int32 {
	if len(chunk.Groups) == 0 {
		return 0
	}
	return chunk.Groups[i]
}

func (s *mapSession) floatsOf(chunk backend.Chunk) []float32 {
	if s.ByteOffsets == nil {
		return chunk.Floats[:chunk.Rows*s.Columns]
	}
	floats := make([]float32, chunk.Rows*s.Columns)
	for i := range chunk.Rows {
		s.readRow(floats[i*s.Columns:], chunk, i)
	}
	return floats
}
