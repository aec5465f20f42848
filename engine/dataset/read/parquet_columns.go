package read

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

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

// firstRows reads with readers of its own. A fault ends a column early, and is
// reported when the rows are read.
func (t *parquetTable) firstRows() *firstRows {
	return &firstRows{cells: func(j int) (cells []string) {
		column := t.columns[j]
		for _, group := range t.groups {
			reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[column.Index()])
			err := eachValue(reader, min(int(group.NumRows()), mostFirstRows-len(cells)), func(_ int, v parquet.Value) {
				cells = append(cells, parquetText(v, column.Type()))
			})
			_ = reader.Close()
			if err != nil || len(cells) == mostFirstRows {
				break
			}
		}
		return cells
	}}
}
