package format

import (
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// A block is the rows that are read at once, field after field. Only long lists
// make it shorter, since each change of field costs time.
const (
	parquetBlockRows      = 256
	parquetBlockListCells = 1 << 19
)

func isParquet(in *Input) bool { return in.StartsWith("PAR1\x15") }

func readParquet(in *Input, to Sink) error {
	file, err := openParquet(in, nil)
	if err != nil {
		return err
	}
	return readParquetTable(in, []parquetSource{func(use func(*parquetFile) error) error { return use(file) }}, to)
}

// readParquetTable gives the sink the rows of all the sources as those of one file.
func readParquetTable(in *Input, sources []parquetSource, to Sink) error {
	t, err := surveyParquet(in, sources)
	if err != nil {
		return err
	}
	wanted, err := t.choose(to)
	if err != nil {
		return err
	}
	r := &parquetReader{table: t, to: to, wanted: wanted, partRows: in.partRows(len(wanted.Numeric) + len(wanted.Textual))}
	r.last.Cells = make([]string, len(t.columns))
	r.last.reset(len(wanted.Numeric))
	r.beginPart(0)
	for _, source := range t.sources {
		if err := source(r.readFile); err != nil {
			return err
		}
	}
	return nil
}

// parquetReader fills parts with the columns that are wanted, and reads no others.
type parquetReader struct {
	table    *parquetTable
	to       Sink
	wanted   Wanted
	partRows int

	// part and values are being filled, and are full at the row end of the table.
	part   *Part
	values growingMatrix
	end    int
	block  []float64
	last   LastRow
}

func (r *parquetReader) beginPart(first int) {
	// Packed tightly, a value takes a bit. A file with more values than that may only claim to have them.
	const valuesPerByte = 8
	r.part = r.wanted.newPart(first)
	r.part.Total = r.table.rows
	r.end = min(first+r.partRows, r.table.rows)
	r.values = growingMatrix{
		expected: (r.end - first) * len(r.wanted.Numeric),
		trusted:  max(valuesPerByte*int(r.table.bytes), trustedValues),
		isWide:   !r.table.hasLists(r.wanted.Numeric),
	}
}

func (r *parquetReader) readFile(file *parquetFile) error {
	for _, group := range file.groups {
		if err := r.readGroup(group); err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetReader) readGroup(group parquetGroup) error {
	columns, err := openGroupColumns(r.table, group, r.wanted)
	if err != nil {
		return err
	}
	defer columns.close()
	width := len(r.wanted.Numeric)
	blockRows := parquetBlockRows
	if inLists := width - len(columns.numbers); inLists > 0 {
		blockRows = min(blockRows, parquetBlockListCells/inLists+1)
	}
	for left := group.rows; left > 0; {
		count := min(left, r.end-r.part.First-r.part.Rows, blockRows)
		r.block = slices.Grow(r.block[:0], count*width)[:count*width]
		b := parquetBlock{part: r.part, rows: count, values: r.block}
		if r.part.First+r.part.Rows+count == r.table.rows {
			b.lastCells = r.last.Cells
		}
		if err := columns.read(b); err != nil {
			return err
		}
		r.last.add(r.block)
		r.values.add(r.block)
		r.part.Rows += count
		left -= count
		if err := r.deliverIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetReader) deliverIfFull() error {
	full := r.part
	if full.First+full.Rows < r.end {
		return nil
	}
	full.Values = r.values.numbers()
	if r.end == r.table.rows {
		full.Last = &r.last
	}
	r.beginPart(r.end)
	return r.to.Take(full)
}

func parquetNumber(v parquet.Value, of parquet.Type, markers spelling.Markers, seen *sniff.Tally, row int) float64 {
	value, ok := parquetFloat(v)
	if (v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64) && isSignedInteger(of) {
		value, ok = float64(storedInteger(v)), true
	}
	if ok {
		seen.NoteValue(value, row)
		return value
	}
	cell := []byte(parquetText(v, of))
	value, found := spelling.Notation{}.Read(cell, markers)
	seen.Note(found, sniff.Position{Row: row}, cell)
	return value
}
