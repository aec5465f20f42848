package format

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// parquetSource opens one file of a table for the length of a call.
type parquetSource func(use func(*parquetFile) error) error

// parquetFile is what the footer of an open file says.
type parquetFile struct {
	in     *Input
	rows   int
	bytes  int64
	fields []parquetField
	byKey  map[fieldKey]int
	// groups leaves out those that have no rows.
	groups []parquetGroup
}

// parquetGroup is a row group.
type parquetGroup struct {
	file *parquetFile
	// These are the rows from first on, within the file.
	first, rows int
	chunks      []parquet.ColumnChunk
}

// fieldKey matches a field across files. repeat counts the earlier fields of that name.
type fieldKey struct {
	name   string
	repeat int
}

// fieldKind is what a field holds, as a message words it.
type fieldKind string

const (
	numberField  fieldKind = "numbers"
	booleanField fieldKind = "true and false"
	textField    fieldKind = "text"
	timeField    fieldKind = "dates or times"
	listField    fieldKind = "lists of numbers"
	nestedField  fieldKind = "other lists or records"
)

// parquetField is a column as the file's writer saw it, so a list is one field.
type parquetField struct {
	fieldKey
	kind fieldKind
	// anyKind says that the kind is no more than a writer's default, as it is for a field of nulls.
	anyKind bool
	// isIndex says that pandas recorded the field as a frame's index.
	isIndex bool
	// leaf stores the values. Without it, every row of a partition has the value constant.
	leaf     *parquet.Column
	constant parquet.Value
	// size and indices are set for the vectors of Spark ML.
	size, indices *parquet.Column
}

// openParquet gives the file a field for each partition that it does not store itself.
func openParquet(in *Input, partitions []partition) (_ *parquetFile, err error) {
	defer in.Survive(&err)
	whole, err := in.whole()
	if err != nil {
		return nil, err
	}
	stored, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, in.Unreadable(err)
	}
	f := &parquetFile{in: in, bytes: whole.Size(), byKey: map[fieldKey]int{}}
	if err := f.findGroups(stored); err != nil {
		return nil, err
	}
	repeats := map[string]int{}
	for _, column := range stored.Root().Columns() {
		field := describeField(column)
		field.name = strings.TrimSpace(column.Name())
		field.repeat = repeats[field.name]
		repeats[field.name]++
		field.anyKind = field.anyKind || field.leaf != nil && f.hasOnlyNulls(field.leaf)
		f.add(field)
	}
	for _, p := range partitions {
		key := fieldKey{name: p.name}
		if _, isStored := f.byKey[key]; !isStored {
			f.add(parquetField{fieldKey: key, kind: textField, anyKind: true, constant: p.value})
		}
	}
	for _, name := range pandasIndex(stored) {
		if at, ok := f.byKey[fieldKey{name: name}]; ok {
			f.fields[at].isIndex = true
		}
	}
	return f, nil
}

func (f *parquetFile) findGroups(stored *parquet.File) error {
	miscounted := f.in.Unreadable(errors.New("it does not hold the rows that it declares"))
	for _, group := range stored.RowGroups() {
		rows := int(group.NumRows())
		if rows < 0 || rows > int(stored.NumRows())-f.rows {
			return miscounted
		}
		if rows > 0 {
			f.groups = append(f.groups, parquetGroup{file: f, first: f.rows, rows: rows, chunks: group.ColumnChunks()})
		}
		f.rows += rows
	}
	if f.rows != int(stored.NumRows()) {
		return miscounted
	}
	return nil
}

func (f *parquetFile) add(field parquetField) {
	f.byKey[field.fieldKey] = len(f.fields)
	f.fields = append(f.fields, field)
}

// field is a constant null if the file has no such field, or has one of nulls that is of another shape.
func (f *parquetFile) field(like parquetField) parquetField {
	at, ok := f.byKey[like.fieldKey]
	if !ok || (f.fields[at].kind == listField) != (like.kind == listField) {
		return parquetField{}
	}
	return f.fields[at]
}

// hasOnlyNulls goes by the writer's statistics.
func (f *parquetFile) hasOnlyNulls(leaf *parquet.Column) bool {
	return !slices.ContainsFunc(f.groups, func(group parquetGroup) bool {
		chunk, ok := group.chunks[leaf.Index()].(*parquet.FileColumnChunk)
		return !ok || chunk.NullCount() != chunk.NumValues()
	})
}

func describeField(column *parquet.Column) parquetField {
	if isScalar(column) {
		_, isNull := logicalType(column.Type()).(*format.NullType)
		return parquetField{kind: scalarKind(column.Type()), anyKind: isNull, leaf: column}
	}
	if leaf := numbersInList(column); leaf != nil {
		return parquetField{kind: listField, leaf: leaf}
	}
	// Spark's VectorUDT is a record of type, size, indices and values.
	vector := parquetField{kind: listField, size: column.Column("size")}
	vector.indices = numbersInList(column.Column("indices"))
	vector.leaf = numbersInList(column.Column("values"))
	if len(column.Columns()) == 4 && column.Column("type") != nil && vector.size != nil && isScalar(vector.size) && vector.indices != nil && vector.leaf != nil {
		return vector
	}
	return parquetField{kind: nestedField}
}

func isScalar(column *parquet.Column) bool { return column.Leaf() && column.MaxRepetitionLevel() == 0 }

func scalarKind(of parquet.Type) fieldKind {
	switch logicalType(of).(type) {
	case *format.DateType, *format.TimeType, *format.TimestampType:
		return timeField
	case *format.DecimalType, *format.Float16Type, *format.NullType:
		return numberField
	}
	switch of.Kind() {
	case parquet.Boolean:
		return booleanField
	case parquet.Int96:
		return timeField
	case parquet.ByteArray, parquet.FixedLenByteArray:
		return textField
	}
	return numberField
}

// numbersInList returns the leaf of a list of numbers, and nil for any other column.
// A list has three levels, or two or one in older files (parquet-format, LogicalTypes.md).
func numbersInList(column *parquet.Column) *parquet.Column {
	const mostLevels = 3
	if column == nil {
		return nil
	}
	if _, isList := logicalType(column.Type()).(*format.ListType); !isList && !column.Leaf() {
		return nil
	}
	leaf := column
	for level := 1; level < mostLevels && len(leaf.Columns()) == 1; level++ {
		leaf = leaf.Columns()[0]
	}
	if !leaf.Leaf() || leaf.MaxRepetitionLevel() != 1 {
		return nil
	}
	if kind := scalarKind(leaf.Type()); kind != numberField && kind != booleanField {
		return nil
	}
	return leaf
}

// pandasIndex names the columns that pandas recorded as a frame's index.
func pandasIndex(file *parquet.File) (names []string) {
	// An entry is a column's name, or an object for a range that has no column.
	var metadata struct {
		IndexColumns []any `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	if json.Unmarshal([]byte(text), &metadata) != nil {
		return nil
	}
	for _, entry := range metadata.IndexColumns {
		if name, isColumn := entry.(string); isColumn {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}
