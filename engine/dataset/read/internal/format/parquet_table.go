package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
)

// parquetTable is the columns that one or more files have in common.
type parquetTable struct {
	in *Input
	// sources leaves out those that have no rows.
	sources []parquetSource
	rows    int
	bytes   int64
	fields  []*tableField
	byKey   map[fieldKey]*tableField
	columns []tableColumn
	names   []string
}

// tableField is a field as all the files have it.
type tableField struct {
	parquetField
	// origin names the file that gave the kind.
	origin string
	// files counts those that have the field.
	files int
	// lengths is what the first lists showed.
	lengths listLengths
}

// tableColumn is a field, or one place in each of its lists.
type tableColumn struct {
	field *tableField
	place int
}

// surveyParquet looks at every file before any row is read, so that one that disagrees stops the work early.
func surveyParquet(in *Input, sources []parquetSource) (*parquetTable, error) {
	t := &parquetTable{in: in, byKey: map[fieldKey]*tableField{}}
	for _, source := range sources {
		err := source(func(file *parquetFile) error {
			if file.rows == 0 {
				return nil
			}
			t.sources = append(t.sources, source)
			return t.add(file)
		})
		if err != nil {
			return nil, err
		}
	}
	if t.rows == 0 {
		return nil, in.NoRows()
	}
	if err := t.nameColumns(); err != nil {
		return nil, err
	}
	_, _, err := in.CheckShape([]int{t.rows, len(t.columns)})
	return t, err
}

const mendParts = "save the parts with the same columns, or give each table a folder of its own"

// add matches a file's fields by name with those of the earlier files.
func (t *parquetTable) add(file *parquetFile) error {
	if _, _, err := file.in.CheckShape([]int{file.rows}); err != nil {
		return err
	}
	// pandas stores an index only if it is not a range, so some files may lack it.
	for _, known := range t.fields {
		if _, has := file.byKey[known.fieldKey]; !has && !known.isIndex {
			return file.in.Errorf(0, "there is no column %s, as there is in %s: "+mendParts, quote.List(known.name), known.origin)
		}
	}
	for _, field := range file.fields {
		if t.byKey[field.fieldKey] == nil {
			if t.rows > 0 && !field.isIndex {
				return file.in.Errorf(0, "there is a column %s, which the parts before it lack: "+mendParts, quote.List(field.name))
			}
			added := &tableField{parquetField: field, origin: file.in.Name}
			t.byKey[field.fieldKey] = added
			t.fields = append(t.fields, added)
		}
		if err := t.byKey[field.fieldKey].match(file, field); err != nil {
			return err
		}
	}
	t.rows += file.rows
	t.bytes += file.bytes
	return nil
}

func (f *tableField) match(file *parquetFile, field parquetField) error {
	f.files++
	if f.anyKind && !field.anyKind {
		f.parquetField = field
		f.origin = file.in.Name
	}
	if field.kind != f.kind && !field.anyKind {
		return file.in.Errorf(0, "column %s holds %s, but in %s it holds %s: save the parts with the same types", quote.List(f.name), field.kind, f.origin, f.kind)
	}
	if field.kind != listField {
		return nil
	}
	return f.lengths.measure(file, field)
}

// nameColumns gives a list a column for each of its places, and leaves out the fields that make no columns.
func (t *parquetTable) nameColumns() error {
	var nested []string
	for _, f := range t.fields {
		switch {
		case f.files < len(t.sources):
			t.in.Noticef("left out for being an index that only some parts have: %s", quote.List(f.name))
		case f.kind == nestedField:
			nested = append(nested, f.name)
		case f.kind != listField:
			t.columns = append(t.columns, tableColumn{field: f})
			t.names = append(t.names, f.name)
		default:
			if err := t.spread(f); err != nil {
				t.in.Noticef("column %s is left out, since %v", quote.List(f.name), err)
			}
		}
	}
	if t.columns == nil {
		var names []string
		for _, f := range t.fields {
			names = append(names, f.name)
		}
		return t.in.Errorf(0, "the columns %s hold lists or records: save a column for each number, or lists of numbers that have one length", quote.List(names...))
	}
	if nested != nil {
		t.in.Noticef("left out for holding records, or lists of other things than numbers: %s", quote.List(nested...))
	}
	return nil
}

// spread adds the columns of a list, or says why it cannot.
func (t *parquetTable) spread(f *tableField) error {
	length := f.lengths.usual
	switch {
	case f.lengths.other > 0:
		return fmt.Errorf("its lists have unequal lengths, such as %d and %d", length, f.lengths.other)
	case length == 0:
		return errors.New("its lists are empty")
	case len(t.columns)+length > input.MaxColumns:
		return fmt.Errorf("its lists would pass the limit of %d columns", input.MaxColumns)
	case f.size != nil && length > input.MaxSparseCells/t.rows:
		return fmt.Errorf("its vectors have more than the limit of %d cells", input.MaxSparseCells)
	}
	names := make([]string, length)
	for place := range names {
		names[place] = f.name + "_" + strconv.Itoa(place)
		if t.byKey[fieldKey{name: names[place]}] != nil {
			return fmt.Errorf("there is a column %s already", quote.List(names[place]))
		}
	}
	for place := range names {
		t.columns = append(t.columns, tableColumn{f, place})
	}
	t.names = append(t.names, names...)
	t.in.NoticeOnce("list "+f.name, "the lists in column %s are read as the columns %s to %s", quote.List(f.name), quote.List(names[0]), quote.List(names[length-1]))
	return nil
}

func (t *parquetTable) heading() sniff.Heading {
	h := sniff.NamedHeading(t.names)
	h.HasNulls = true
	for j, column := range t.columns {
		if column.field.isIndex {
			h.Index = append(h.Index, j)
		}
	}
	slices.Sort(h.Index)
	h.Index = slices.Compact(h.Index)
	return h
}

func (t *parquetTable) hasLists(columns []int) bool {
	return slices.ContainsFunc(columns, func(j int) bool { return t.columns[j].field.kind == listField })
}
