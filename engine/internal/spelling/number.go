package spelling

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"strconv"
)

// LargestNumber is the limit on a number's size.
const LargestNumber = 1e100

// Kind is what a cell of text turns out to hold.
type Kind int

// The kinds of cell. Kinds counts them.
const (
	Number Kind = iota
	Missing
	Word
	// OtherMark is a number only if the decimal mark is the other one.
	OtherMark
	TooLarge
	// Amount is a number with a currency or percent sign. Only [Notation.Read] finds one.
	Amount
	Kinds
)

// Notation is how a file writes its numbers.
type Notation struct {
	// Comma says that the decimal mark is a comma, not a point.
	Comma bool
	// Certain says that the user gave the mark, so that 1,234 is not in doubt.
	Certain bool
}

var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3})+|(,\d\d)+,\d{3}|( \d{3})+|('\d{3})+)(\.\d*)?$`)

// Parse returns NaN for all but a number.
func (n Notation) Parse(cell []byte) (float64, Kind) {
	if value, ok := n.parseShort(cell); ok {
		return value, Number
	}
	return n.parseLong(cell)
}

func (n Notation) parseLong(cell []byte) (float64, Kind) {
	cell = bytes.TrimSpace(cell)
	value, k := n.parsePlain(cell)
	if k == Word {
		value, k = n.parseFormatted(cell)
	}
	if k != Number {
		return math.NaN(), k
	}
	return value, k
}

// ParseAll returns nil unless every cell is a number or missing.
func (n Notation) ParseAll(cells []string) (values []float64) {
	for _, cell := range cells {
		value, k := n.Parse([]byte(cell))
		if k != Number && k != Missing {
			return nil
		}
		values = append(values, value)
	}
	return values
}

// IsDigit reports whether a byte is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// parseShort is the quick way for most cells. Up to 15 digits, and their power
// of ten, are exact in a float64, so the one division rounds correctly.
func (n Notation) parseShort(cell []byte) (value float64, ok bool) {
	const exactDigits = 15
	sign, mark := 1.0, byte('.')
	if n.Comma {
		mark = ','
	}
	if len(cell) > 1 && cell[0] == '-' {
		sign, cell = -1, cell[1:]
	}
	if len(cell) == 0 || len(cell) > exactDigits || !IsDigit(cell[0]) {
		return 0, false
	}
	var whole int64
	places := -1
	for i, c := range cell {
		switch {
		case IsDigit(c):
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
func (n Notation) parsePlain(cell []byte) (float64, Kind) {
	var scratch [32]byte
	text := append(scratch[:0], cell...)
	digits := false
	for i, c := range text {
		switch {
		case IsDigit(c):
			digits = true
		case c == '.' && !n.Comma, c == ',' && n.Comma:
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
		return 0, Word
	case math.Abs(value) > LargestNumber:
		return 0, TooLarge
	}
	return value, Number
}

func spelledKind(cell []byte) Kind {
	switch string(cell) {
	case "inf", "-inf", "+inf", "Inf", "-Inf", "+Inf", "Infinity", "-Infinity":
		return TooLarge
	}
	if IsMissingNumber(cell) {
		return Missing
	}
	return Word
}

// parseFormatted reads a number as people write it: with a typeset minus sign,
// or with its thousands marked off.
func (n Notation) parseFormatted(cell []byte) (float64, Kind) {
	if len(cell) == 0 || !IsDigit(cell[len(cell)-1]) {
		return 0, Word
	}
	text := bytes.Map(func(r rune) rune {
		switch {
		case r == '−':
			return '-'
		case r == '\u00a0' || r == '\u202f':
			return ' '
		case r == '’':
			return '\''
		case r == ',' && n.Comma:
			return '.'
		case r == '.' && n.Comma:
			return ','
		}
		return r
	}, cell)
	inDoubt := !n.Certain && bytes.Count(text, []byte(",")) == 1 && !bytes.Contains(text, []byte("."))
	if !inDoubt && grouped.Match(text) {
		text = bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\'' }), nil)
	}
	value, k := Notation{}.parsePlain(text)
	if _, swapped := (Notation{Comma: true}).parsePlain(text); k == Word && swapped == Number {
		return 0, OtherMark
	}
	return value, k
}

// IsNumeric reports whether a cell is a number in either notation.
func IsNumeric(cell []byte) bool {
	_, k := Notation{}.Parse(cell)
	if k == Word {
		_, k = Notation{Comma: true}.Parse(cell)
	}
	return k != Word && k != Missing
}
