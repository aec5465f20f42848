package format

import (
	"math"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// parquetBlock is the next rows of a part.
type parquetBlock struct {
	part *Part
	rows int
	// values has a column for each of Wanted.Numeric.
	values []float64
	// lastCells, if set, takes the cells of the block's last row.
	lastCells []string
}

// groupColumns reads the wanted columns of a row group.
type groupColumns struct {
	in      *Input
	markers spelling.Markers
	// row is the next one, within the file.
	row            int
	numbers, texts []wantedScalars
	lists          []*wantedLists
	buffer         []parquet.Value
}

// wantedColumn is column j of the table, and k of a part's values if it is wanted as numbers.
type wantedColumn struct{ j, k, place int }

type wantedScalars struct {
	scalarReader
	wantedColumn
}

// wantedLists reads a list once for all its columns.
type wantedLists struct {
	listReader
	field          *tableField
	numbers, texts []wantedColumn
}

func openGroupColumns(t *parquetTable, group parquetGroup, wanted Wanted) (_ *groupColumns, err error) {
	file := group.file
	defer file.in.Survive(&err)
	g := &groupColumns{markers: wanted.Markers, in: file.in, row: group.first, buffer: make([]parquet.Value, valueBufferLength)}
	opened := map[*tableField]*wantedLists{}
	listsOf := func(f *tableField) *wantedLists {
		if opened[f] == nil {
			opened[f] = &wantedLists{listReader: openLists(group, file.field(f.parquetField)), field: f}
			g.lists = append(g.lists, opened[f])
		}
		return opened[f]
	}
	for k, j := range wanted.Numeric {
		f, column := t.columns[j].field, wantedColumn{j: j, k: k, place: t.columns[j].place}
		if f.kind == listField {
			lists := listsOf(f)
			lists.numbers = append(lists.numbers, column)
		} else {
			g.numbers = append(g.numbers, wantedScalars{openScalars(group, file.field(f.parquetField)), column})
		}
	}
	for _, j := range wanted.Textual {
		f, column := t.columns[j].field, wantedColumn{j: j, place: t.columns[j].place}
		if f.kind == listField {
			lists := listsOf(f)
			lists.texts = append(lists.texts, column)
		} else {
			g.texts = append(g.texts, wantedScalars{openScalars(group, file.field(f.parquetField)), column})
		}
	}
	return g, nil
}

func (g *groupColumns) close() {
	for _, column := range g.numbers {
		column.close()
	}
	for _, column := range g.texts {
		column.close()
	}
	for _, lists := range g.lists {
		lists.close()
	}
}

func (g *groupColumns) read(b parquetBlock) (err error) {
	defer g.in.Survive(&err)
	for _, column := range g.texts {
		if err := g.readTexts(column, b); err != nil {
			return g.in.Unreadable(err)
		}
	}
	for _, column := range g.numbers {
		if err := g.readNumbers(column, b); err != nil {
			return g.in.Unreadable(err)
		}
	}
	for _, lists := range g.lists {
		if err := g.readLists(lists, b); err != nil {
			return err
		}
	}
	g.row += b.rows
	return nil
}

func (g *groupColumns) readTexts(column wantedScalars, b parquetBlock) error {
	texts := b.part.Texts[column.j]
	err := column.each(g.buffer, b.rows, func(_ int, v parquet.Value) {
		texts = append(texts, parquetText(v, column.of))
	})
	b.part.Texts[column.j] = texts
	if err == nil && b.lastCells != nil {
		b.lastCells[column.j] = texts[len(texts)-1]
	}
	return err
}

func (g *groupColumns) readNumbers(column wantedScalars, b parquetBlock) error {
	width, seen := len(b.part.Tallies), &b.part.Tallies[column.k]
	return column.each(g.buffer, b.rows, func(i int, v parquet.Value) {
		value := parquetNumber(v, column.of, g.markers, seen, b.part.Rows+i)
		b.values[i*width+column.k] = value
		if b.lastCells == nil || i < b.rows-1 {
			return
		}
		// The cell must read as it was tallied, and a boolean was tallied as a number.
		if v.Kind() == parquet.Boolean {
			b.lastCells[column.j] = numberCell(value)
		} else {
			b.lastCells[column.j] = parquetText(v, column.of)
		}
	})
}

func (g *groupColumns) readLists(lists *wantedLists, b parquetBlock) error {
	part, length := b.part, lists.field.lengths.usual
	for i := range b.rows {
		list, err := lists.next()
		if err != nil {
			return g.in.Unreadable(err)
		}
		if len(list) != 0 && len(list) != length {
			return g.unequalList(lists.field, g.row+i, len(list))
		}
		row := b.values[i*len(part.Tallies):]
		for _, column := range lists.numbers {
			row[column.k] = valueAt(list, column.place)
			part.Tallies[column.k].NoteValue(row[column.k], part.Rows+i)
		}
		for _, column := range lists.texts {
			part.Texts[column.j] = append(part.Texts[column.j], numberCell(valueAt(list, column.place)))
		}
		if b.lastCells != nil && i == b.rows-1 {
			spellCells(b.lastCells, lists.numbers, list)
			spellCells(b.lastCells, lists.texts, list)
		}
	}
	return nil
}

// valueAt is NaN for a list that is null or empty.
func valueAt(list []float64, place int) float64 {
	if place < len(list) {
		return list[place]
	}
	return math.NaN()
}

func spellCells(cells []string, columns []wantedColumn, list []float64) {
	for _, column := range columns {
		cells[column.j] = numberCell(valueAt(list, column.place))
	}
}

func (g *groupColumns) unequalList(f *tableField, row, length int) error {
	err := g.in.Errorf(0, "the list has %d numbers but those above it have %d: give all of them one length, or leave them out with "+option.Ignore+" %s",
		length, f.lengths.usual, quote.List(f.name+"_*"))
	err.Row = row
	err.ColumnName = f.name
	return err
}
