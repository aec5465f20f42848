package read

import (
	"bytes"
	"unicode"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// isAmount reports whether a cell is a number but for a currency or percent sign.
func isAmount(cell string) bool {
	return spelling.IsNumeric(bytes.Map(func(r rune) rune {
		if r == '%' || unicode.Is(unicode.Sc, r) {
			return -1
		}
		return r
	}, []byte(cell)))
}

func isWord(cell []byte) bool {
	return !spelling.IsNumeric(cell) && !spelling.IsMissing(string(bytes.TrimSpace(cell)))
}

// findNotation takes the mark that more cells can only be read with.
func findNotation(rows []row, s separator, decimal string) spelling.Notation {
	if decimal != "" {
		return spelling.Notation{Comma: decimal == "comma", Certain: true}
	}
	lead := 0
	doubtfulPoints := false
	commas := false
	for _, r := range rows {
		for _, cell := range r.cells {
			_, point := spelling.Notation{Certain: true}.Parse(cell)
			_, comma := spelling.Notation{Comma: true, Certain: true}.Parse(cell)
			switch {
			case comma == spelling.Number && point != spelling.Number:
				lead++
			case point == spelling.Number && comma != spelling.Number:
				lead--
			case point == spelling.Number:
				doubtfulPoints, commas = doubtfulPoints || bytes.ContainsRune(cell, '.'), commas || bytes.ContainsRune(cell, ',')
			}
		}
	}
	// Semicolons go with points between thousands, so 1.234 alone must be asked about.
	return spelling.Notation{Comma: lead > 0 || lead == 0 && s == ';' && doubtfulPoints && !commas}
}
