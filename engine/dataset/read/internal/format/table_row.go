package format

import (
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
)

// MendWeight is the mend for any fault in a weight.
const MendWeight = "give each row a number, 0 or more"

// NegativeWeight is the fault of a weight under 0. A table of text reports it while the line is known.
func NegativeWeight(at sniff.Position, weight float64) sniff.Fault {
	return sniff.Fault{At: at, Problem: "the weight " + fileout.Number(weight) + " is negative", Mend: MendWeight}
}

// parseRow adds the wanted cells of a row to a batch.
func (t *table) parseRow(b *batch, line int, cells [][]byte) error {
	for k, j := range t.wanted.Numeric {
		value, found := t.Notation.Read(cells[j], t.wanted.Markers)
		if j == t.wanted.Weight && value < 0 {
			fault := NegativeWeight(sniff.Position{Line: line}, value)
			return &dataset.Error{File: t.in.Name, Line: line, Row: -1, Column: j + 1, ColumnName: t.Names[j], Problem: fault.Problem + ": " + fault.Mend}
		}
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
