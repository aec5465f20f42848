package format

import (
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
)

// parseRow adds the wanted cells of a row to a batch.
func (t *table) parseRow(b *batch, line int, cells [][]byte) error {
	for k, j := range t.wanted.Numeric {
		value, found := t.Notation.Read(cells[j], t.wanted.Markers)
		b.values = append(b.values, value)
		if found == spelling.Number && b.tallies[k][found].Count > 0 {
			b.tallies[k][spelling.Number].Count++
		} else {
			b.tallies[k].Note(found, sniff.Position{Line: line, Row: b.rows}, cells[j])
		}
	}
	for k, j := range t.wanted.Textual {
		if !utf8.Valid(cells[j]) && !t.wanted.Tentative[j] {
			return t.in.NotUnicode(line, j, cells[j])
		}
		text := sniff.CellText(cells[j])
		if j == t.wanted.Label {
			text = fileout.Unguard(string(cells[j]))
		}
		b.texts[k] = append(b.texts[k], text)
	}
	b.rows++
	return nil
}
