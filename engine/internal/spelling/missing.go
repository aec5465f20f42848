package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// IsMissing reports whether a trimmed text is a mark for no value in a column of any kind.
func IsMissing(text string) bool {
	switch text {
	case "", "NA", "NaN", "nan", "-nan", "NAN", "?", "#N/A", "N/A", "n/a", "<NA>", "NULL", "null",
		`\N`, "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!":
		return true
	}
	return false
}

// IsMissingNumber reports whether a trimmed cell is a mark for no value among
// numbers. Among words, None, Na and a dash may be categories.
func IsMissingNumber(cell []byte) bool {
	var upper [len("#VALUE!")]byte
	if len(cell) > len(upper) {
		return false
	}
	for i, c := range cell {
		if c >= 'a' && c <= 'z' {
			c -= 'a' - 'A'
		}
		upper[i] = c
	}
	switch text := string(upper[:len(cell)]); text {
	case "NONE", "-NAN", "N.A.", "-", "--", "–", "—", ".", "..", "...":
		return true
	default:
		return IsMissing(text)
	}
}

// IsMissingAmong reports whether a text is a mark for no value beside some labels,
// because they are two or more numbers. None may be one of them, as
// a dose is, so only punctuation counts.
func IsMissingAmong(text string, others []string) bool {
	return IsMissingNumber([]byte(text)) && !strings.ContainsFunc(text, unicode.IsLetter) && len(others) > 1 &&
		!slices.ContainsFunc(others, func(other string) bool { return !IsNumeric([]byte(other)) })
}

// Markers are the user's own marks for no value. The zero value has none.
type Markers struct {
	keys    map[string]bool
	numbers []float64
}

// NewMarkers takes words, and numbers with a decimal point.
func NewMarkers(texts []string) Markers {
	m := Markers{keys: map[string]bool{}}
	for _, text := range texts {
		m.keys[Key(text)] = true
		if value, kind := (Notation{}).Parse([]byte(text)); kind == Number {
			// An array of float32 holds -99.9 rounded.
			m.numbers = append(m.numbers, value, float64(float32(value)))
		}
	}
	return m
}

// Has reports whether a text is one of the markers, in any letter case.
func (m Markers) Has(text string) bool { return len(m.keys) > 0 && m.keys[Key(text)] }

// HasWord is Has for a cell that is not a number.
func (m Markers) HasWord(cell []byte) bool {
	return len(m.keys) > 0 && m.Has(string(cell)) && !IsNumeric(cell)
}

// HasNumbers reports whether any marker is a number.
func (m Markers) HasNumbers() bool { return m.numbers != nil }

// HasValue reports whether a number is one of the markers.
func (m Markers) HasValue(value float64) bool { return slices.Contains(m.numbers, value) }

// AreCodes reports whether texts are all short codes in capitals, such as EU and
// APAC. Beside those, NA is North America or Namibia.
func AreCodes(texts []string) bool {
	const shortest, longest = 2, 5
	for _, text := range texts {
		isAnswer := slices.Contains([]string{"YES", "NO", "TRUE", "FALSE"}, text)
		inCapitals := strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
		if isAnswer || !inCapitals || len(text) < shortest || len(text) > longest {
			return false
		}
	}
	return len(texts) > 0
}
