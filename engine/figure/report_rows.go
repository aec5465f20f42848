package figure

import (
	"encoding/json"
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
)

// numbers is a JSON list of eight significant digits, with null for NaN.
type numbers []float64

func (values numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for k, value := range values {
		if k > 0 {
			text = append(text, ',')
		}
		switch {
		case math.IsNaN(value):
			text = append(text, "null"...)
		case math.Abs(value) >= 1e6:
			// Timestamps and the like need all their digits.
			text = strconv.AppendFloat(text, value, 'g', -1, 64)
		default:
			text = strconv.AppendFloat(text, value, 'g', 8, 64)
		}
	}
	return append(text, ']'), nil
}

// pageSchema tells the script how to show a row. Images need no columns.
type pageSchema struct {
	Columns []dataset.Column `json:"columns,omitempty"`
	Image   *pageImage       `json:"image,omitempty"`
	images  *imaging
}

type pageImage struct {
	Width    int     `json:"width"`
	Height   int     `json:"height"`
	Channels int     `json:"channels"`
	Planar   bool    `json:"planar,omitempty"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// newPageSchema shades images by the span of some rows.
func newPageSchema(schema dataset.Schema, rows ...[]float64) pageSchema {
	m := newImaging(schema, rows...)
	if m == nil {
		return pageSchema{Columns: schema.Columns}
	}
	return pageSchema{Image: &pageImage{m.width, m.height, m.channels, m.planar, m.low, m.high}, images: m}
}

// pageRow is a row or a vertex. It has Values or Shades.
type pageRow struct {
	Name   string  `json:"name"`
	Label  string  `json:"label,omitempty"`
	Values numbers `json:"values,omitempty"`
	Shades []byte  `json:"shades,omitempty"`
}

func (s pageSchema) row(name, id, label string, values []float64) pageRow {
	row := pageRow{Name: name, Label: label}
	if id != "" {
		row.Name += " (" + id + ")"
	}
	if s.images == nil {
		row.Values = values
	} else {
		row.Shades = s.images.shades(values)
	}
	return row
}

func (s pageSchema) dataRow(data *dataset.Dataset, i int) pageRow {
	name, id := fmt.Sprintf("row %d", data.Position(i)), ""
	if data.File(0) != data.File(data.Len()-1) {
		name += " of " + filepath.Base(data.File(i))
	}
	if data.IDs() != nil {
		id = data.IDs()[i]
	}
	return s.row(name, id, data.Label(i), data.Row(nil, i))
}

// encodedSize is about the bytes that a part adds to the page.
func encodedSize(part any) int {
	// A part that cannot be encoded fails when the page is written.
	text, _ := json.Marshal(part)
	return len(text)
}

func cssColour(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func cssColours(count int, colour func(int) color.RGBA) []string {
	colours := make([]string, count)
	for k := range colours {
		colours[k] = cssColour(colour(k))
	}
	return colours
}
