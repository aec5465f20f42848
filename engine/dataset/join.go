package dataset

import (
	"errors"
	"slices"
)

// Join returns a copy of the parts' rows, in order, under a schema that has all
// their categories. Each row keeps its file and its position there.
func Join(schema Schema, parts ...*Dataset) (*Dataset, error) {
	if len(parts) == 0 {
		return nil, errors.New("there are no parts to join: give at least one")
	}
	parts = slices.Clone(parts)
	for k, part := range parts {
		var err error
		if parts[k], err = part.Match(schema); err != nil {
			return nil, err
		}
		if err := parts[k].checkJoins(schema, parts[0]); err != nil {
			return nil, err
		}
	}
	first := parts[0]
	joined := &Dataset{schema: schema, file: first.file, ignored: first.ignored, values: joinValues(parts)}
	for _, column := range first.kept {
		joined.kept = append(joined.kept, TextColumn{Name: column.Name, Input: column.Input})
	}
	for _, column := range first.anchorValues {
		joined.anchorValues = append(joined.anchorValues, NumberColumn{Name: column.Name})
	}
	severalFiles := slices.ContainsFunc(parts, func(part *Dataset) bool { return part.file != first.file || part.files != nil })
	var labels []string
	for _, part := range parts {
		joined.rows += part.rows
		joined.numbers = joined.numbers.followedBy(part.numbers)
		joined.ids = append(joined.ids, part.ids...)
		for i := range part.rows {
			labels = append(labels, part.Label(i))
			joined.positions = append(joined.positions, part.Position(i))
			if severalFiles {
				joined.files = append(joined.files, part.File(i))
			}
		}
		for k, column := range part.kept {
			all := &joined.kept[k]
			all.Cells, all.Values = append(all.Cells, column.Cells...), append(all.Values, column.Values...)
			if len(all.Values) < len(all.Cells) {
				all.Values = nil
			}
		}
		for k, column := range part.anchorValues {
			joined.anchorValues[k].Values = append(joined.anchorValues[k].Values, column.Values...)
		}
	}
	if severalFiles {
		joined.file = ""
	}
	joined.setLabels(labels)
	return joined, joined.checkValues()
}

// checkJoins reports what keeps a matched part from following the first.
func (d *Dataset) checkJoins(schema Schema, first *Dataset) error {
	for j, column := range d.schema.Columns {
		if known := len(schema.Columns[j].Categories); len(column.Categories) > known {
			return d.Errorf(-1, "column %q has the category %q, which the schema lacks: add it", column.Name, column.Categories[known])
		}
	}
	if (d.ids == nil) != (first.ids == nil) || len(d.kept) != len(first.kept) || len(d.anchorValues) != len(first.anchorValues) || d.numbers.count() != first.numbers.count() {
		return d.Errorf(-1, "the ids, kept columns, anchors, targets, weights or groups are not those of the first part: give every part the same")
	}
	return nil
}

// joinValues keeps the parts' number type if they share one.
func joinValues(parts []*Dataset) values {
	if joined, alike := parts[0].values.join(parts[1:]); alike {
		return joined
	}
	rows := 0
	for _, part := range parts {
		rows += part.rows
	}
	wide := make(cells[float64], 0, rows*len(parts[0].schema.Columns))
	var row []float64
	for _, part := range parts {
		for i := range part.rows {
			row = part.Row(row, i)
			wide = append(wide, row...)
		}
	}
	return wide
}
