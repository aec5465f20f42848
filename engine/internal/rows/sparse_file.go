package rows

import (
	"cmp"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/spool"
	"github.com/topolearn/topolearn/internal/buffer"
)

// patternFile says where the values in a file of sparse rows belong.
type patternFile struct {
	// starts has an int64 for each row, and one more.
	starts, indices *spool.File
}

func (p *patternFile) create() (err error) {
	if p.starts, err = spool.Create(); err != nil {
		return err
	}
	if p.indices, err = spool.Create(); err != nil {
		return err
	}
	return p.starts.Append(buffer.Bytes([]int64{0}))
}

func (p *patternFile) close() {
	p.starts.Close()
	p.indices.Close()
}

// append takes rows that have their slices to themselves.
func (p *patternFile) append(rows backend.SparseRows) error {
	ends := make([]int64, rows.Len())
	for i := range ends {
		ends[i] = p.indices.Size()/4 + int64(rows.Starts[i+1])
	}
	return cmp.Or(p.starts.Append(buffer.Bytes(ends)), p.indices.Append(buffer.Bytes(rows.Indices)))
}

// read gives dst the pattern of so many rows, and room for their values. It returns where those lie in their file.
func (p *patternFile) read(dst *backend.SparseRows, first, rows int) (offset int64, err error) {
	starts := make([]int64, rows+1)
	if err := p.starts.Read(buffer.Bytes(starts), 8*int64(first)); err != nil {
		return 0, err
	}
	dst.Starts = buffer.Resized(dst.Starts, rows+1)
	for i, start := range starts {
		dst.Starts[i] = int(start - starts[0])
	}
	dst.Indices = buffer.Resized(dst.Indices, dst.Starts[rows])
	dst.Values = buffer.Resized(dst.Values, dst.Starts[rows])
	return 4 * starts[0], p.indices.Read(buffer.Bytes(dst.Indices), 4*starts[0])
}
