package sniff

import (
	"bytes"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// FindNotation takes the mark that more cells can only be read with.
func FindNotation(rows []Row, s Separator, decimal string) spelling.Notation {
	if decimal != "" {
		return spelling.Notation{Comma: decimal == "comma", Certain: true}
	}
	lead := 0
	doubtfulPoints := false
	commas := false
	for _, r := range rows {
		for _, cell := range r.Cells {
			cell, _ = spelling.CutSign(cell)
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
