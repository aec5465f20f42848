package cpu

import "github.com/topolearn/topolearn/engine/backend"

// spaced copies evenly spaced rows of a chunk, in whole tiles.
func (s *mapSession) spaced(chunk backend.Chunk, most int) backend.Chunk {
	sample := backend.Chunk{Rows: min(most, wholeTiles(chunk.Rows))}
	if s.ByteOffsets != nil {
		sample.Bytes = make([]uint8, 0, sample.Rows*s.Columns)
	} else {
		sample.Floats = make([]float32, 0, sample.Rows*s.Columns)
	}
	for at := range sample.Rows {
		s.appendRow(&sample, chunk, at*chunk.Rows/sample.Rows)
	}
	return sample
}

// gather copies the rows of a batch side by side. The result lasts until the next call.
func (s *mapSession) gather(rows []int) (backend.Chunk, error) {
	g := &s.gathered
	*g = emptied(*g, len(rows))
	for _, i := range rows {
		chunk, err := s.Source.Chunk(i)
		if err != nil {
			return backend.Chunk{}, err
		}
		s.appendRow(g, chunk, 0)
	}
	return *g, nil
}

// emptied returns a chunk to which so many rows are about to be appended, in the memory of an old one.
func emptied(old backend.Chunk, rows int) backend.Chunk {
	return backend.Chunk{Rows: rows, Floats: old.Floats[:0], Bytes: old.Bytes[:0], Groups: old.Groups[:0]}
}

func (s *mapSession) appendRow(to *backend.Chunk, from backend.Chunk, i int) {
	if s.ByteOffsets != nil {
		to.Bytes = append(to.Bytes, from.Bytes[i*s.Columns:][:s.Columns]...)
	} else {
		to.Floats = append(to.Floats, from.Floats[i*s.Columns:][:s.Columns]...)
	}
	to.Groups = append(to.Groups, groupOf(from, i))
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
