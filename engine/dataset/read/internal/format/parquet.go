package format

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

const parquetRowsPerRead = 1024

// parquetTable reads the columns that are wanted, and no others.
type parquetTable struct {
	in      *Input
	wanted  Wanted
	columns []*parquet.Column
	// rows is the file's count, and size its bytes.
	rows int
	size int64
	// groups are those not yet opened. readers have left rows of the open one.
	groups  []parquet.RowGroup
	readers []parquet.ColumnChunkValueReader
	left    int
	// last is filled in as the rows are read.
	last LastRow
}

func isParquet(in *Input) bool { return in.StartsWith("PAR1\x15") }

func readParquet(in *Input, to Sink) error {
	t, err := openParquet(in, to)
	if err != nil {
		return err
	}
	defer t.closeGroup()
	size := in.partRows(len(t.wanted.Numeric) + len(t.wanted.Textual))
	for first := 0; first < t.rows; first += size {
		part, err := t.read(Span{first, min(first+size, t.rows)})
		if err != nil {
			return err
		}
		if first+part.Rows == t.rows {
			part.Last = &t.last
		}
		if err := to.Take(part); err != nil {
			return err
		}
	}
	return nil
}

func openParquet(in *Input, to Sink) (_ *parquetTable, err error) {
	defer in.Survive(&err)
	whole, err := in.whole()
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, in.Unreadable(err)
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
		return nil, in.Errorf(0, "the columns %s hold lists or records: save a column for each number", quote.List(nested...))
	}
	if nested != nil {
		in.Noticef("left out for holding lists or records: %s", quote.List(nested...))
	}
	if t.rows, _, err = in.CheckShape([]int{int(file.NumRows()), len(names)}); err != nil {
		return nil, err
	}
	unaccounted := file.NumRows()
	for _, group := range t.groups {
		unaccounted -= group.NumRows()
	}
	if unaccounted != 0 {
		return nil, in.Unreadable(errors.New("it does not hold the rows that it declares"))
	}
	h := sniff.NamedHeading(names)
	h.Index = slices.Compact(slices.Sorted(slices.Values(append(h.Index, pandasIndex(file, names)...))))
	if t.wanted, err = to.Choose(h, t.firstRows()); err != nil {
		return nil, err
	}
	t.last.Cells = make([]string, len(names))
	t.last.reset(len(t.wanted.Numeric))
	return t, nil
}

// read takes the rows that come next.
func (t *parquetTable) read(rows Span) (_ *Part, err error) {
	defer t.in.Survive(&err)
	part := t.wanted.newPart(rows.First)
	part.Total = t.rows
	wanted := rows.End - rows.First
	values := make(matrix[float64], 0, min(int64(wanted*len(part.Tallies)), max(t.size, trustedValues)))
	for part.Rows < wanted {
		for t.left <= 0 {
			t.openGroup()
		}
		count := min(t.left, wanted-part.Rows, parquetRowsPerRead)
		values = append(values, make([]float64, count*len(part.Tallies))...)
		if err := t.readRows(part, values, count); err != nil {
			return nil, t.in.Unreadable(err)
		}
		t.last.add(values[part.Rows*len(part.Tallies):])
		part.Rows += count
		t.left -= count
	}
	part.Values = values
	return part, nil
}

func (t *parquetTable) openGroup() {
	t.closeGroup()
	group := t.groups[0]
	t.groups, t.left = t.groups[1:], int(group.NumRows())
	for _, j := range slices.Concat(t.wanted.Numeric, t.wanted.Textual) {
		t.readers = append(t.readers, parquet.NewColumnChunkValueReader(group.ColumnChunks()[t.columns[j].Index()]))
	}
}

func (t *parquetTable) closeGroup() {
	for _, reader := range t.readers {
		_ = reader.Close()
	}
	t.readers = nil
}

func (t *parquetTable) readRows(part *Part, values matrix[float64], count int) error {
	numeric := t.wanted.Numeric
	lastOfFile := t.rows - 1 - part.First - part.Rows
	for k, j := range numeric {
		err := eachValue(t.readers[k], count, func(i int, v parquet.Value) {
			values[(part.Rows+i)*len(numeric)+k] = parquetNumber(v, t.columns[j].Type(), &part.Tallies[k], part.Rows+i)
			if i == lastOfFile {
				t.last.Cells[j] = parquetText(v, t.columns[j].Type())
			}
		})
		if err != nil {
			return err
		}
	}
	for k, j := range t.wanted.Textual {
		err := eachValue(t.readers[len(numeric)+k], count, func(_ int, v parquet.Value) {
			part.Texts[j] = append(part.Texts[j], parquetText(v, t.columns[j].Type()))
		})
		if err != nil {
			return err
		}
		t.last.Cells[j] = part.Texts[j][len(part.Texts[j])-1]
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

func parquetNumber(v parquet.Value, of parquet.Type, seen *sniff.Tally, row int) float64 {
	value, ok := parquetFloat(v)
	if (v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64) && isSignedInteger(of) {
		value, ok = float64(storedInteger(v)), true
	}
	if ok {
		seen.NoteValue(value, row)
		return value
	}
	cell := []byte(parquetText(v, of))
	value, found := spelling.Notation{}.Parse(cell)
	seen.Note(found, sniff.Position{Row: row}, cell)
	return value
}

// pandasIndex finds the columns that pandas recorded as a frame's index.
func pandasIndex(file *parquet.File, names []string) (index []int) {
	// An entry is a column's name, or an object for a range that has no column.
	var metadata struct {
		IndexColumns []any `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	if json.Unmarshal([]byte(text), &metadata) != nil {
		return nil
	}
	for _, entry := range metadata.IndexColumns {
		name, isColumn := entry.(string)
		if j := slices.Index(names, strings.TrimSpace(name)); isColumn && j >= 0 {
			index = append(index, j)
		}
	}
	return index
}

// firstRows remembers the latest column, because one is judged several times
// over, and its first page may be large.
func (t *parquetTable) firstRows() *sniff.FirstRows {
	latest := sniff.None
	var cells []string
	return &sniff.FirstRows{Cells: func(j int) []string {
		if j != latest {
			latest, cells = j, t.firstCells(t.columns[j])
		}
		return cells
	}}
}

// firstCells uses readers of its own. A fault ends the column early, and is
// reported if the column is then read.
func (t *parquetTable) firstCells(column *parquet.Column) (cells []string) {
	for _, group := range t.groups {
		reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[column.Index()])
		err := eachValue(reader, min(int(group.NumRows()), sniff.MostFirstRows-len(cells)), func(_ int, v parquet.Value) {
			cells = append(cells, parquetText(v, column.Type()))
		})
		_ = reader.Close()
		if err != nil || len(cells) == sniff.MostFirstRows {
			break
		}
	}
	return cells
}
