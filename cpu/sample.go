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
		i := at * chunk.Rows / sample.Rows
		if s.ByteOffsets != nil {
			sample.Bytes = append(sample.Bytes, chunk.Bytes[i*s.Columns:][:s.Columns]...)
		} else {
			sample.Floats = append(sample.Floats, chunk.Floats[i*s.Columns:][:s.Columns]...)
		}
		sample.Groups = append(sample.Groups, groupOf(chunk, i))
	}
	return sample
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
