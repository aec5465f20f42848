package read

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"strconv"
	"unicode"

	"github.com/topolearn/topolearn/engine/dataset"
)

// kind is what a cell of text turns out to hold.
type kind int

const (
	number kind = iota
	missing
	word
	// otherMark is a number only if the decimal mark is the other one.
	otherMark
	tooLarge
	kinds
)

// notation is how a file writes its numbers.
type notation struct {
	comma bool
	// certain says that the user gave the mark, so that 1,234 is not in doubt.
	certain bool
}

var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3})+|(,\d\d)+,\d{3}|( \d{3})+|('\d{3})+)(\.\d*)?$`)

// parse returns NaN for all but a number.
func (n notation) parse(cell []byte) (float64, kind) {
	if value, ok := n.parseShort(cell); ok {
		return value, number
	}
	cell = bytes.TrimSpace(cell)
	value, k := n.parsePlain(cell)
	if k == word {
		value, k = n.parseFormatted(cell)
	}
	if k != number {
		return math.NaN(), k
	}
	return value, k
}

// parseAll returns nil unless every cell is a number or missing.
func (n notation) parseAll(cells []string) (values []float64) {
	for _, cell := range cells {
		value, k := n.parse([]byte(cell))
		if k != number && k != missing {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// parseShort is the quick way for most cells. Up to 15 digits, and their power
// of ten, are exact in a float64, so the one division rounds correctly.
func (n notation) parseShort(cell []byte) (value float64, ok bool) {
	const exactDigits = 15
	sign, mark := 1.0, byte('.')
	if n.comma {
		mark = ','
	}
	if len(cell) > 1 && cell[0] == '-' {
		sign, cell = -1, cell[1:]
	}
	if len(cell) == 0 || len(cell) > exactDigits || !isDigit(cell[0]) {
		return 0, false
	}
	var whole int64
	places := -1
	for i, c := range cell {
		switch {
		case isDigit(c):
			whole = 10*whole + int64(c-'0')
		case c == mark && places < 0:
			places = len(cell) - 1 - i
		default:
			return 0, false
		}
	}
	return sign * float64(whole) / math.Pow10(max(places, 0)), true
}

// parsePlain reads a number as programs write it.
func (n notation) parsePlain(cell []byte) (float64, kind) {
	var scratch [32]byte
	text := append(scratch[:0], cell...)
	digits := false
	for i, c := range text {
		switch {
		case isDigit(c):
			digits = true
		case c == '.' && !n.comma, c == ',' && n.comma:
			text[i] = '.'
		case c != '-' && c != '+' && c|0x20 != 'e':
			return 0, spelledKind(cell)
		}
	}
	if !digits {
		return 0, spelledKind(cell)
	}
	value, err := strconv.ParseFloat(string(text), 64)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange):
		return 0, word
	case math.Abs(value) > dataset.LargestValue:
		return 0, tooLarge
	}
	return value, number
}

func spelledKind(cell []byte) kind {
	switch string(cell) {
	case "", "NA", "NaN", "nan", "-nan", "NAN", "?", "#N/A", "N/A", "n/a", "<NA>", "NULL", "null":
		return missing
	case "inf", "-inf", "+inf", "Inf", "-Inf", "+Inf", "Infinity", "-Infinity":
		return tooLarge
	}
	return word
}

func isMissing(text string) bool { return spelledKind([]byte(text)) == missing }

// parseFormatted reads a number as people write it: with a typeset minus sign,
// or with its thousands marked off.
func (n notation) parseFormatted(cell []byte) (float64, kind) {
	if len(cell) == 0 || !isDigit(cell[len(cell)-1]) {
		return 0, word
	}
	text := bytes.Map(func(r rune) rune {
		switch {
		case r == '−':
			return '-'
		case r == '\u00a0' || r == '\u202f':
			return ' '
		case r == '’':
			return '\''
		case r == ',' && n.comma:
			return '.'
		case r == '.' && n.comma:
			return ','
		}
		return r
	}, cell)
	inDoubt := !n.certain && bytes.Count(text, []byte(",")) == 1 && !bytes.Contains(text, []byte("."))
	if !inDoubt && grouped.Match(text) {
		text = bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\'' }), nil)
	}
	value, k := notation{}.parsePlain(text)
	if _, swapped := (notation{comma: true}).parsePlain(text); k == word && swapped == number {
		return 0, otherMark
	}
	return value, k
}

// isNumeric reports whether a cell is a number in either notation.
func isNumeric(cell []byte) bool {
	_, k := notation{}.parse(cell)
	if k == word {
		_, k = notation{comma: true}.parse(cell)
	}
	return k != word && k != missing
}

// isAmount reports whether a cell is a number but for a currency or percent sign.
func isAmount(cell string) bool {
	return isNumeric(bytes.Map(func(r rune) rune {
		if r == '%' || unicode.Is(unicode.Sc, r) {
			return -1
		}
		return r
	}, []byte(cell)))
}

func isWord(cell []byte) bool {
	return !isNumeric(cell) && spelledKind(bytes.TrimSpace(cell)) != missing
}

// findNotation takes the mark that more cells can only be read with.
func findNotation(rows []row, s separator, decimal string) notation {
	if decimal != "" {
		return notation{comma: decimal == "comma", certain: true}
	}
	lead := 0
	doubtfulPoints := false
	commas := false
	for _, r := range rows {
		for _, cell := range r.cells {
			_, point := notation{certain: true}.parse(cell)
			_, comma := notation{comma: true, certain: true}.parse(cell)
			switch {
			case comma == number && point != number:
				lead++
			case point == number && comma != number:
				lead--
			case point == number:
				doubtfulPoints, commas = doubtfulPoints || bytes.ContainsRune(cell, '.'), commas || bytes.ContainsRune(cell, ',')
			}
		}
	}
	// Semicolons go with points between thousands, so 1.234 alone must be asked about.
	return notation{comma: lead > 0 || lead == 0 && s == ';' && doubtfulPoints && !commas}
}
