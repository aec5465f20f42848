package rows

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/spool"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// readBytes is what one thread reads of a chunk at a time.
const readBytes = 1 << 20

// file is a table in temporary files, and a backend.Source over it.
type file struct {
	// counts is nil unless the rows have weights.
	values, classes, counts *spool.File
	// pattern is unused unless the rows are sparse.
	pattern patternFile
	// shape has the table's size and no values.
	shape     *Table
	chunkRows int

	// current holds the rows from first on.
	current *Table
	first   int
	// watched holds the rows that every epoch's error is measured on, by index,
	// so that asking for one does not read a chunk.
	watched map[int]backend.Chunk
}

func newFile(shape *Table, chunkRows int, weighted bool) (f *file, err error) {
	f = &file{shape: shape, chunkRows: chunkRows, current: shape.blank(0), watched: map[int]backend.Chunk{}}
	if f.values, err = spool.Create(); err == nil {
		f.classes, err = spool.Create()
	}
	if err == nil && weighted {
		f.counts, err = spool.Create()
	}
	if err == nil && shape.sparse {
		err = f.pattern.create()
	}
	return f, err
}

func (f *file) close() {
	if f != nil {
		f.values.Close()
		f.classes.Close()
		f.counts.Close()
		f.pattern.close()
	}
}

func (f *file) append(rows *Table, classes, counts []int32) error {
	err := cmp.Or(f.values.Append(rows.memory()), f.classes.Append(buffer.Bytes(classes)))
	if err == nil && rows.sparse {
		err = f.pattern.append(rows.chunk.Sparse)
	}
	if err != nil || f.counts == nil {
		return err
	}
	return f.counts.Append(buffer.Bytes(counts))
}

// readNumbers returns the classes or the counts of so many rows, in dst if that has room. A nil file has none.
func readNumbers(from *spool.File, dst []int32, first, rows int) ([]int32, error) {
	if from == nil {
		return nil, nil
	}
	dst = buffer.Resized(dst, rows)
	return dst, from.Read(buffer.Bytes(dst), 4*int64(first))
}

// read fills a table with the rows from first on.
func (f *file) read(dst *Table, first int) (err error) {
	offset := int64(first) * int64(dst.rowBytes())
	if dst.sparse {
		if offset, err = f.pattern.read(&dst.chunk.Sparse, first, dst.Len()); err != nil {
			return err
		}
	}
	memory := dst.memory()
	failures := make([]error, dst.Threads)
	// One thread copies from the system's cache more slowly than many search.
	_ = parallel.Blocks(context.Background(), dst.Threads, len(memory), readBytes, func(worker, from, to int) {
		failures[worker] = cmp.Or(failures[worker], f.values.Read(memory[from:to], offset+int64(from)))
	})
	dst.chunk.Groups, err = readNumbers(f.classes, dst.chunk.Groups, first, dst.Len())
	if err == nil {
		dst.chunk.Weights, err = readNumbers(f.counts, dst.chunk.Weights, first, dst.Len())
	}
	return cmp.Or(err, cmp.Or(failures...))
}

func (f *file) watch(indices []int) error {
	for _, index := range indices {
		row := f.shape.blank(1)
		if err := f.read(row, index); err != nil {
			return err
		}
		f.watched[index] = row.chunk
	}
	return nil
}

// Chunk implements backend.Source, with each row's class as its group.
func (f *file) Chunk(first int) (backend.Chunk, error) {
	if first < f.first || first >= f.first+f.current.Len() {
		if row, ok := f.watched[first]; ok {
			return row, nil
		}
		f.first = first
		f.current.resize(min(f.chunkRows, f.shape.Len()-first))
		if err := f.read(f.current, first); err != nil {
			f.current.resize(0)
			return backend.Chunk{}, err
		}
	}
	return backend.Resident{All: f.current.chunk}.Chunk(first - f.first)
}
