package backend

// Source gives a session its rows in chunks, so that memory and a file look
// alike. One goroutine calls it at a time.
type Source interface {
	// Chunk returns row first and as many of the rows after it as suit the
	// source. The result is read-only and valid until the next call.
	Chunk(first int) (Chunk, error)
}

// Chunk is one or more consecutive rows of finite values, row after row.
type Chunk struct {
	Rows int
	// Floats holds the values, unless MapSpec.ByteOffsets or MapSpec.Sparse is set.
	Floats []float32
	// Bytes stands for the values float32(b) - MapSpec.ByteOffsets[column].
	Bytes []uint8
	// Sparse holds the values under MapSpec.Sparse.
	Sparse SparseRows
	// Groups holds each row's group; nil puts every row in group 0.
	Groups []int32
	// Weights holds how many rows each counts for in the sums, 1 or more, if MapSpec.Weighted is set.
	Weights []int32
}

// Resident is a Source over rows that are already in memory.
type Resident struct {
	All Chunk
	// ChunkRows caps the rows in a chunk; 0 is no cap.
	ChunkRows int
}

// Chunk implements Source.
func (r Resident) Chunk(first int) (Chunk, error) {
	end := r.All.Rows
	if r.ChunkRows > 0 {
		end = min(end, first+r.ChunkRows)
	}
	return Chunk{
		Rows:    end - first,
		Floats:  rowRange(r.All.Floats, r.All.Rows, first, end),
		Bytes:   rowRange(r.All.Bytes, r.All.Rows, first, end),
		Sparse:  r.All.Sparse.Between(first, end),
		Groups:  rowRange(r.All.Groups, r.All.Rows, first, end),
		Weights: rowRange(r.All.Weights, r.All.Rows, first, end),
	}, nil
}

func rowRange[T any](cells []T, rows, first, end int) []T {
	width := len(cells) / rows
	return cells[first*width : end*width]
}
