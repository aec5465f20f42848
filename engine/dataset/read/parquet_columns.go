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

// firstRows remembers the latest column, because one is judged several times
// over, and its first page may be large.
func (t *parquetTable) firstRows() *firstRows {
	latest := none
	var cells []string
	return &firstRows{cells: func(j int) []string {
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
		err := eachValue(reader, min(int(group.NumRows()), mostFirstRows-len(cells)), func(_ int, v parquet.Value) {
			cells = append(cells, parquetText(v, column.Type()))
		})
		_ = reader.Close()
		if err != nil || len(cells) == mostFirstRows {
			break
		}
	}
	return cells
}
