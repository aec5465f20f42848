package format

import (
	"iter"
	"math"
	"unsafe"

	"github.com/topolearn/topolearn/engine/internal/spool"
	"github.com/topolearn/topolearn/internal/buffer"
)

// entry is a cell. Its row and column count from 0.
type entry struct {
	row, column int32
	value       float64
}

const entryBytes = int(unsafe.Sizeof(entry{}))

// entryList gathers the entries of a sparse file, whose width or order of rows is known
// only at its end. Those that pass the size of a part wait in a temporary file.
type entryList struct {
	// partBytes is 0 if all are to stay in memory.
	partBytes int
	// One long slice would be copied each time that it grew.
	blocks        []entryBlock
	count, widest int
	file          *spool.File
	// err is the first failure of the file.
	err error
}

type entryBlock struct {
	// entries is nil once they lie at offset in the file.
	entries               []entry
	offset                int64
	count                 int
	lowestRow, highestRow int
}

// mostHeld returns the entries in a part. Each part costs so much for every column that smaller ones would save nothing.
func (l *entryList) mostHeld(columns int) int {
	const leastPerColumn = 32
	if l.partBytes == 0 {
		return math.MaxInt
	}
	return max(l.partBytes/entryBytes, leastPerColumn*columns)
}

func (l *entryList) add(row, column int, value float64) {
	if last := len(l.blocks) - 1; last < 0 || l.blocks[last].count == cap(l.blocks[last].entries) {
		l.startBlock()
	}
	b := &l.blocks[len(l.blocks)-1]
	b.entries = append(b.entries, entry{int32(row), int32(column), value})
	b.count++
	b.lowestRow = min(b.lowestRow, row)
	b.highestRow = max(b.highestRow, row)
	l.count++
	l.widest = max(l.widest, column)
}

func (l *entryList) startBlock() {
	const smallest, largest = 64, 1 << 16
	if l.count > l.mostHeld(l.widest) && l.err == nil {
		l.err = l.write(&l.blocks[len(l.blocks)-1])
	}
	l.blocks = append(l.blocks, entryBlock{entries: make([]entry, 0, min(largest, max(smallest, l.count))), lowestRow: math.MaxInt})
}

func (l *entryList) write(b *entryBlock) (err error) {
	if l.file == nil {
		if l.file, err = spool.Create(); err != nil {
			return err
		}
	}
	b.offset = l.file.Size()
	err = l.file.Append(memoryOf(b.entries))
	b.entries = nil
	return err
}

func memoryOf(entries []entry) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entries))), len(entries)*entryBytes)
}

// within gives the entries of some rows and columns, counted from the first of each. Check err afterwards.
func (l *entryList) within(firstRow, endRow, firstColumn, endColumn int) iter.Seq[entry] {
	var scratch []entry
	return func(yield func(entry) bool) {
		for _, b := range l.blocks {
			if b.highestRow < firstRow || b.lowestRow >= endRow || l.err != nil {
				continue
			}
			if b.entries == nil {
				scratch = buffer.Resized(scratch, b.count)
				l.err = l.file.Read(memoryOf(scratch), b.offset)
				b.entries = scratch
			}
			for _, e := range b.entries {
				isWithin := int(e.row) >= firstRow && int(e.row) < endRow && int(e.column) < endColumn
				if isWithin && l.err == nil && !yield(entry{e.row - int32(firstRow), e.column - int32(firstColumn), e.value}) {
					return
				}
			}
		}
	}
}

// close frees the entries. It may be called twice.
func (l *entryList) close() {
	l.file.Close()
	l.file = nil
	l.blocks = nil
}
