package spelling

import (
	"bytes"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Read is Parse for a cell that may be an input. It also takes True and False, an
// amount such as "12 €" or "4%" as the number that is written, and the markers that
// are words.
func (n Notation) Read(cell []byte, markers Markers) (float64, Kind) {
	// Most cells end here, so this saves them a call.
	if value, ok := n.parseShort(cell); ok {
		return value, Number
	}
	value, kind := n.parseLong(cell)
	if kind == Number || kind == Missing {
		return value, kind
	}
	cell = bytes.TrimSpace(cell)
	switch {
	case len(markers.keys) > 0 && markers.Has(string(cell)):
		return math.NaN(), Missing
	case kind != Word:
		return value, kind
	case len(cell) == len("true") && bytes.EqualFold(cell, []byte("true")):
		return 1, Number
	case len(cell) == len("false") && bytes.EqualFold(cell, []byte("false")):
		return 0, Number
	}
	return n.parseAmount(cell)
}

func (n Notation) parseAmount(cell []byte) (float64, Kind) {
	number, sign := CutSign(cell)
	if sign == nil {
		return math.NaN(), Word
	}
	// A spreadsheet's accounting format writes zero as a dash, and a debt in brackets.
	if string(number) == "-" {
		return 0, Amount
	}
	if len(number) > 2 && number[0] == '(' && number[len(number)-1] == ')' {
		number = append([]byte{'-'}, number[1:len(number)-1]...)
	}
	// Where these signs come first, a comma groups thousands.
	n.Certain = n.Certain || !n.Comma && !IsDigit(cell[0]) && bytes.ContainsAny(sign, "$£¥₹")
	switch value, kind := n.Parse(number); kind {
	case Number:
		return value, Amount
	case Missing:
		return value, Word
	default:
		return value, kind
	}
}

// IsTruth reports whether a trimmed text is True or False, in any letter case.
func IsTruth(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// IsAmount reports whether a trimmed cell is a number with a currency or percent sign, in either notation.
func IsAmount(cell []byte) bool {
	_, kind := Notation{}.parseAmount(cell)
	if kind == Word {
		_, kind = Notation{Comma: true}.parseAmount(cell)
	}
	return kind != Word
}

// CutSign takes off a currency or percent sign that stands before or after all of a
// cell's digits. Where there is none, it returns the cell and nil.
func CutSign(cell []byte) (rest, sign []byte) {
	const longestCountry = len("US")
	at := bytes.IndexFunc(cell, isSign)
	if at < 0 {
		return cell, nil
	}
	_, size := utf8.DecodeRune(cell[at:])
	start := at
	for start > max(0, at-longestCountry) && cell[start-1] >= 'A' && cell[start-1] <= 'Z' {
		start--
	}
	before, after := bytes.TrimSpace(cell[:start]), bytes.TrimSpace(cell[at+size:])
	if bytes.ContainsFunc(before, unicode.IsDigit) && bytes.ContainsFunc(after, unicode.IsDigit) {
		return cell, nil
	}
	if len(before) == 0 {
		return after, cell[start : at+size]
	}
	return append(before[:len(before):len(before)], after...), cell[start : at+size]
}

func isSign(r rune) bool {
	return r == '%' || r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r)
}

// SignSuits reports whether amounts with a sign can be read where earlier ones had
// another, or none. 4% may be 4 or 0.04, so it does not suit a column that had no sign.
func SignSuits(sign, earlier string) bool { return sign == earlier || earlier == "" && sign != "%" }

// The pieces of a date.
const (
	day       = `(0?[1-9]|[12]\d|3[01])`
	month     = `(0?[1-9]|1[0-2])`
	monthName = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\.?`
	fullYear  = `[12]\d{3}`
	year      = `(` + fullYear + `|\d\d)`
	between   = `[-/.]`
)

var date = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
	fullYear + between + month + between + day,
	`(` + day + between + month + `|` + month + between + day + `)` + between + year,
	fullYear + `[-/]` + month + `$`,
	month + `/` + fullYear + `$`,
	`([a-z]+,? )?(` + day + `\.?[-/ ]?` + monthName + `|` + monthName + `( ` + day + `,?)?)[-/ ]?` + year,
	`[012]?\d(:[0-5]\d|\.[0-5]\d\.[0-5]\d)`,
}, "|") + `)(\D|$)`)

// IsDate reports whether a text opens as a date or a time of day does.
func IsDate(text string) bool { return date.MatchString(text) }
