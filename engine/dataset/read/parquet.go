package read

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

const parquetRowsPerRead = 1024

// parquetTable reads the columns that have a role, and no others.
type parquetTable struct {
	in      *input
	roles   *roles
	columns []*parquet.Column
	// rows is the file's count, and size its bytes.
	rows int
	size int64
	// groups are those not yet opened. readers have left rows of the open one.
	groups  []parquet.RowGroup
	readers []parquet.ColumnChunkValueReader
	left    int
	// last is filled in as the rows are read.
	last lastRow
}

func (in *input) readParquet() error {
	t, err := in.openParquet()
	if err != nil {
		return err
	}
	defer t.closeGroup()
	size := in.partRows(len(t.roles.numeric()) + len(t.roles.textual()))
	for first := 0; first < t.rows; first += size {
		c, err := t.read(span{first, min(first+size, t.rows)})
		if err != nil {
			return err
		}
		if first+c.rows == t.rows {
			in.leaveOutTotals(c, t.last)
		}
		if err := in.deliver(c); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) openParquet() (_ *parquetTable, err error) {
	defer in.survive(&err)
	whole, err := in.whole()
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, in.unreadable(err)
	}
	t := &parquetTable{in: in, size: whole.Size(), groups: file.RowGroups()}
	var names, nested []string
	for _, column := range file.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			t.columns, names = append(t.columns, column), append(names, strings.TrimSpace(column.Name()))
		} else {
			nested = append(nested, column.Name())
		}
	}
	if names == nil {
		return nil, in.errorf(0, "the columns %s hold lists or records: save a column for each number", quote.List(nested...))
	}
	if nested != nil {
		in.noticef("left out for holding lists or records: %s", quote.List(nested...))
	}
	if t.rows, _, err = in.checkShape([]int{int(file.NumRows()), len(names)}); err != nil {
		return nil, err
	}
	unplaced := file.NumRows()
	for _, group := range t.groups {
		unplaced -= group.NumRows()
	}
	if unplaced != 0 {
		return nil, in.unreadable(errors.New("it does not hold the rows that it declares"))
	}
	h := namedHeading(names)
	h.index = slices.Compact(slices.Sorted(slices.Values(append(h.index, pandasIndex(file, names)...))))
	if t.roles, err = in.rolesOf(h, t.firstRows()); err != nil {
		return nil, err
	}
	t.last = lastRow{cells: make([]string, len(names)), sums: &runningSums{}}
	t.last.sums.reset(len(t.roles.numeric()))
	return t, nil
}

// read takes the rows that come next.
func (t *parquetTable) read(rows span) (_ *contents, err error) {
	defer t.in.survive(&err)
	c, wanted := newContents(t.roles), rows.end-rows.first
	c.first, c.total = rows.first, t.rows
	values := make(matrix[float64], 0, min(int64(wanted*len(c.tallies)), max(t.size, trustedValues)))
	for c.rows < wanted {
		for t.left <= 0 {
			t.openGroup()
		}
		count := min(t.left, wanted-c.rows, parquetRowsPerRead)
		values = append(values, make([]float64, count*len(c.tallies))...)
		if err := t.readRows(c, values, count); err != nil {
			return nil, t.in.unreadable(err)
		}
		t.last.sums.add(values[c.rows*len(c.tallies):])
		c.rows, t.left = c.rows+count, t.left-count
	}
	c.values = values
	return c, nil
}

func (t *parquetTable) openGroup() {
	t.closeGroup()
	group := t.groups[0]
	t.groups, t.left = t.groups[1:], int(group.NumRows())
	for _, j := range slices.Concat(t.roles.numeric(), t.roles.textual()) {
		t.readers = append(t.readers, parquet.NewColumnChunkValueReader(group.ColumnChunks()[t.columns[j].Index()]))
	}
}

func (t *parquetTable) closeGroup() {
	for _, reader := range t.readers {
		_ = reader.Close()
	}
	t.readers = nil
}

func (t *parquetTable) readRows(c *contents, values matrix[float64], count int) error {
	numeric := c.numeric()
	lastOfFile := t.rows - 1 - c.first - c.rows
	for k, j := range numeric {
		err := eachValue(t.readers[k], count, func(i int, v parquet.Value) {
			values[(c.rows+i)*len(numeric)+k] = parquetNumber(v, t.columns[j].Type(), &c.tallies[k], c.rows+i)
			if i == lastOfFile {
				t.last.cells[j] = parquetText(v, t.columns[j].Type())
			}
		})
		if err != nil {
			return err
		}
	}
	for k, j := range c.textual() {
		err := eachValue(t.readers[len(numeric)+k], count, func(_ int, v parquet.Value) {
			c.texts[j] = append(c.texts[j], parquetText(v, t.columns[j].Type()))
		})
		if err != nil {
			return err
		}
		t.last.cells[j] = c.texts[j][len(c.texts[j])-1]
	}
	return nil
}

// eachValue visits the next count values, each before a later read can reuse its memory.
func eachValue(reader parquet.ValueReader, count int, visit func(i int, v parquet.Value)) error {
	var buffer [256]parquet.Value
	for done := 0; done < count; {
		n, err := reader.ReadValues(buffer[:min(len(buffer), count-done)])
		for _, v := range buffer[:n] {
			visit(done, v)
			done++
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if done < count && (err != nil || n == 0) {
			return io.ErrUnexpectedEOF
		}
	}
	return nil
}

func parquetNumber(v parquet.Value, of parquet.Type, seen *tally, row int) float64 {
	value, ok := parquetFloat(v)
	if (v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64) && isSignedInteger(of) {
		value, ok = float64(storedInteger(v)), true
	}
	if ok {
		seen.noteValue(value, row)
		return value
	}
	cell := []byte(parquetText(v, of))
	value, found := spelling.Notation{}.Parse(cell)
	seen.note(found, place{row: row}, cell)
	return value
}
