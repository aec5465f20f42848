package stm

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

// rowFile is a table in temporary files, and a backend.Source over it.
type rowFile struct {
	values, classes *spool.File
	// shape has the table's size and no values.
	shape     *table
	threads   int
	chunkRows int

	// current holds the rows from first on.
	current *table
	first   int
	// watched holds the rows that every epoch's error is measured on, by index,
	// so that asking for one does not read a chunk.
	watched map[int]backend.Chunk
}

func newRowFile(shape *table, threads, chunkRows int) (f *rowFile, err error) {
	f = &rowFile{shape: shape, threads: threads, chunkRows: chunkRows, current: shape.blank(0), watched: map[int]backend.Chunk{}}
	if f.values, err = spool.Create(); err == nil {
		f.classes, err = spool.Create()
	}
	return f, err
}

func (f *rowFile) close() {
	if f != nil {
		f.values.Close()
		f.classes.Close()
	}
}

func (f *rowFile) append(rows *table, classes []int32) error {
	return cmp.Or(f.values.Append(rows.memory()), f.classes.Append(buffer.Bytes(classes)))
}

// readClasses returns the classes of so many rows, in dst if that has room.
func (f *rowFile) readClasses(dst []int32, first, rows int) ([]int32, error) {
	dst = buffer.Resized(dst, rows)
	return dst, f.classes.Read(buffer.Bytes(dst), 4*int64(first))
}

// read fills a table with the rows from first on.
func (f *rowFile) read(dst *table, first int) (err error) {
	memory, failures := dst.memory(), make([]error, f.threads)
	// One thread copies from the system's cache more slowly than many search.
	_ = parallel.Blocks(context.Background(), f.threads, len(memory), readBytes, func(worker, from, to int) {
		failures[worker] = cmp.Or(failures[worker], f.values.Read(memory[from:to], int64(first)*int64(dst.rowBytes())+int64(from)))
	})
	dst.Groups, err = f.readClasses(dst.Groups, first, dst.Rows)
	return cmp.Or(err, cmp.Or(failures...))
}

func (f *rowFile) watch(indices []int) error {
	for _, index := range indices {
		row := f.shape.blank(1)
		if err := f.read(row, index); err != nil {
			return err
		}
		f.watched[index] = row.Chunk
	}
	return nil
}

// Chunk implements backend.Source, with each row's class as its group.
func (f *rowFile) Chunk(first int) (backend.Chunk, error) {
	if first < f.first || first >= f.first+f.current.Rows {
		if row, ok := f.watched[first]; ok {
			return row, nil
		}
		f.first = first
		f.current.resize(min(f.chunkRows, f.shape.Rows-first))
		if err := f.read(f.current, first); err != nil {
			f.current.resize(0)
			return backend.Chunk{}, err
		}
	}
	return backend.Resident{All: f.current.Chunk}.Chunk(first - f.first)
}

// ungrouped puts all of a source's rows in group 0.
type ungrouped struct{ backend.Source }

func (u ungrouped) Chunk(first int) (backend.Chunk, error) {
	chunk, err := u.Source.Chunk(first)
	chunk.Groups = nil
	return chunk, err
}
