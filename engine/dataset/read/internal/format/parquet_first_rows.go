package format

import (
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// choose asks the sink which columns it wants, while the file in which the first rows end is open.
func (t *parquetTable) choose(to Sink) (wanted Wanted, err error) {
	top := &parquetTop{table: t, above: map[*tableField]fieldTop{}}
	rows, needed := 0, min(t.rows, sniff.MostFirstRows)
	for _, source := range t.sources {
		err = source(func(file *parquetFile) (err error) {
			rows += file.rows
			if rows < needed {
				top.takeAll(file)
				return nil
			}
			top.file = file
			wanted, err = to.Choose(t.heading(), &sniff.FirstRows{Cells: top.cells})
			return err
		})
		if err != nil || rows >= needed {
			break
		}
	}
	return wanted, err
}

// parquetTop reads the first rows of a field when they are asked for, since its first page may be large.
type parquetTop struct {
	table *parquetTable
	// above has the rows of the short files before file, so that those are not opened again for each field.
	above map[*tableField]fieldTop
	file  *parquetFile
	// latest is remembered, because a column is judged several times over, and those of a list in turn.
	latestField *tableField
	latest      fieldTop
}

// fieldTop is the first rows of a field: its cells, or its lists.
type fieldTop struct {
	cells []string
	lists [][]float64
}

func (top *parquetTop) takeAll(file *parquetFile) {
	for _, column := range top.table.columns {
		if column.place == 0 {
			top.above[column.field] = top.extended(column.field, file)
		}
	}
}

func (top *parquetTop) cells(j int) []string {
	column := top.table.columns[j]
	if column.field != top.latestField {
		top.latestField = column.field
		top.latest = top.extended(column.field, top.file)
	}
	if column.field.kind != listField {
		return top.latest.cells
	}
	cells := make([]string, len(top.latest.lists))
	for i, list := range top.latest.lists {
		if column.place < len(list) {
			cells[i] = numberCell(list[column.place])
		}
	}
	return cells
}

// extended adds a file's rows of a field to those above it. A fault ends the
// field early, and is reported if the field is then read.
func (top *parquetTop) extended(f *tableField, file *parquetFile) fieldTop {
	// Spelling numbers out is slow, so a wide table gives fewer of them.
	most := sniff.MostFirstRows
	if f.kind == numberField || f.kind == listField {
		most = sniff.CountOfFirstRows(top.table.rows, len(top.table.columns))
	}
	got := top.above[f]
	for _, group := range file.groups {
		count := min(group.rows, most-len(got.cells)-len(got.lists))
		if count == 0 || got.read(group, f, count) != nil {
			break
		}
	}
	return got
}

func (got *fieldTop) read(group parquetGroup, f *tableField, count int) (err error) {
	defer group.file.in.Survive(&err)
	field := group.file.field(f.parquetField)
	if f.kind != listField {
		scalars := openScalars(group, field)
		defer scalars.close()
		return scalars.each(make([]parquet.Value, min(count, valueBufferLength)), count, func(_ int, v parquet.Value) {
			got.cells = append(got.cells, parquetText(v, scalars.of))
		})
	}
	lists := openLists(group, field)
	defer lists.close()
	for range count {
		list, err := lists.next()
		if err != nil {
			return err
		}
		if len(list) > f.lengths.usual {
			return errors.New("a list is too long")
		}
		got.lists = append(got.lists, slices.Clone(list))
	}
	return nil
}
