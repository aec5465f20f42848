package figure

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
)

// numbers is a JSON list of values [inFull], with null for NaN.
type numbers []float64

func (values numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for k, value := range values {
		if k > 0 {
			text = append(text, ',')
		}
		if math.IsNaN(value) {
			text = append(text, "null"...)
		} else {
			text = append(text, inFull(value)...)
		}
	}
	return append(text, ']'), nil
}

// pageSchema tells the script how to show a row. Images need no columns.
type pageSchema struct {
	Columns []dataset.Column `json:"columns,omitempty"`
	Image   *pageImage       `json:"image,omitempty"`
	// Series is the least and the greatest value of rows that are curves.
	Series numbers `json:"series,omitempty"`
	// TextNames names the columns of text that show with each row.
	TextNames []string `json:"textNames,omitempty"`
	// Roster lists the rows that are not held in full: see rosterPart.
	Roster []byte `json:"roster,omitempty"`

	images *imaging
	texts  []dataset.TextColumn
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

// showTexts picks the first few of the data's columns of words that the model does not use.
func (s *pageSchema) showTexts(data *dataset.Dataset) {
	const most = 4
	schema := data.Schema()
	shownElsewhere := append(schema.Names(), schema.LabelColumn, schema.IDColumn, schema.TargetColumn)
	for _, column := range data.Kept() {
		isThis := func(name string) bool { return strings.EqualFold(name, column.Name) }
		if column.Values == nil && len(s.texts) < most && !slices.ContainsFunc(shownElsewhere, isThis) {
			s.texts = append(s.texts, column)
			s.TextNames = append(s.TextNames, column.Name)
		}
	}
}

func (s pageSchema) textsOfRow(i int) (texts []string) {
	const mostLetters = 500
	for _, column := range s.texts {
		text := fmt.Sprintf("%.*s", mostLetters, column.Cells[i])
		if len(text) < len(column.Cells[i]) {
			text += "…"
		}
		texts = append(texts, text)
	}
	return texts
}

// pageRow is a row or a vertex. It has Values or Shades.
type pageRow struct {
	// Name ends with the ID, if there is one. page/rows.js names the roster's rows alike.
	Name   string   `json:"name"`
	ID     string   `json:"id,omitempty"`
	Label  string   `json:"label,omitempty"`
	Texts  []string `json:"texts,omitempty"`
	Values numbers  `json:"values,omitempty"`
	Shades []byte   `json:"shades,omitempty"`
}

func (s pageSchema) row(name, id, label string, values []float64) pageRow {
	row := pageRow{Name: name, ID: id, Label: label}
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
	id := ""
	if data.IDs() != nil {
		id = data.IDs()[i]
	}
	row := s.row(numberedRow(data, i), id, trueAnswer(data, i), data.Row(nil, i))
	row.Texts = s.textsOfRow(i)
	return row
}

// numberedRow is such as "row 7" or "row 7 of march.csv".
func numberedRow(data *dataset.Dataset, i int) string {
	name := fmt.Sprintf("row %d", data.Position(i))
	if file := fileOfRow(data, i); file != "" {
		name += " of " + file
	}
	return name
}

// fileOfRow is empty unless the data has several files.
func fileOfRow(data *dataset.Dataset, i int) string {
	if data.File(0) == data.File(data.Len()-1) {
		return ""
	}
	return filepath.Base(data.File(i))
}

// trueAnswer is a row's label or target, and empty if it has neither.
func trueAnswer(data *dataset.Dataset, i int) string {
	if target := ownOr(data.TargetValues(), i, math.NaN()); !math.IsNaN(target) {
		return inFull(target)
	}
	return data.Label(i)
}

// encodedSize is about the bytes that a part adds to the page.
func encodedSize(part any) int {
	// A part that cannot be encoded fails when the page is written.
	text, _ := json.Marshal(part)
	return len(text)
}
