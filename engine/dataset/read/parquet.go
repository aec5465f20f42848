package read

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/quote"
)

const parquetRowsPerRead = 1024

// parquetTable reads the columns that have a role, and no others.
type parquetTable struct {
	*contents
	columns []*parquet.Column
	values  matrix[float64]
}

func (in *input) readParquet() (_ *dataset.Dataset, err error) {
	defer in.survive(&err)
	whole, err := in.whole()
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, in.unreadable(err)
	}
	var t parquetTable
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
	rows, _, err := in.checkShape([]int{int(file.NumRows()), len(names)})
	if err != nil {
		return nil, err
	}
	roles, err := in.assignRoles(namedHeading(names))
	if err != nil {
		return nil, err
	}
	t.contents = newContents(roles)
	t.values = make(matrix[float64], 0, min(int64(rows*len(t.tallies)), max(whole.Size(), trustedValues)))
	for _, group := range file.RowGroups() {
		if int(group.NumRows()) > rows-t.rows {
			return nil, in.unreadable(errors.New("it holds more rows than it declares"))
		}
		if err := t.readGroup(group); err != nil {
			return nil, in.unreadable(err)
		}
	}
	t.contents.values = t.values
	return in.assemble(t.contents)
}

func (t *parquetTable) readGroup(group parquet.RowGroup) error {
	numeric, textual := t.numeric(), t.textual()
	var readers []parquet.ColumnChunkValueReader
	defer func() {
		for _, reader := range readers {
			_ = reader.Close()
		}
	}()
	for _, j := range slices.Concat(numeric, textual) {
		readers = append(readers, parquet.NewColumnChunkValueReader(group.ColumnChunks()[t.columns[j].Index()]))
	}
	for left := int(group.NumRows()); left > 0; left -= parquetRowsPerRead {
		count := min(left, parquetRowsPerRead)
		t.values = append(t.values, make([]float64, count*len(numeric))...)
		for k, j := range numeric {
			err := eachValue(readers[k], count, func(i int, v parquet.Value) {
				t.values[(t.rows+i)*len(numeric)+k] = parquetNumber(v, t.columns[j].Type(), &t.tallies[k], t.rows+i)
			})
			if err != nil {
				return err
			}
		}
		for k, j := range textual {
			err := eachValue(readers[len(numeric)+k], count, func(_ int, v parquet.Value) {
				t.texts[j] = append(t.texts[j], parquetText(v, t.columns[j].Type()))
			})
			if err != nil {
				return err
			}
		}
		t.rows += count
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
		if done < count && (err != nil || n == 0) {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
	}
	return nil
}

func parquetNumber(v parquet.Value, of parquet.Type, seen *tally, row int) float64 {
	value, ok := parquetFloat(v)
	if ok {
		seen.noteValue(value, row)
		return value
	}
	cell := []byte(parquetText(v, of))
	value, found := notation{}.parse(cell)
	seen.note(found, place{row: row}, cell)
	return value
}
