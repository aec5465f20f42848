// Package spelling decides what a text stands for: a number, a missing value, or
// the same label or category as another text, and which of two comes first.
package spelling

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Key is the same for texts that differ only in letter case, outer spaces,
// no-break spaces, full-width forms or the encoding of accents, and for a whole number however a
// program wrote it: 1, +1, 1.0 and 1.00e+00.
func Key(text string) string { return casedKey(strings.ToLower(text)) }

// casedKey is Key, but keeps letter cases apart.
func casedKey(text string) string {
	text = norm.NFC.String(width.Fold.String(strings.TrimSpace(text)))
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if strings.ContainsAny(text, ".+") {
		if value, err := strconv.ParseFloat(text, 64); err == nil && value == math.Floor(value) && math.Abs(value) < 1<<53 {
			return strconv.FormatInt(int64(value), 10)
		}
	}
	return text
}

// Index finds a text among known ones.
type Index struct{ exact, byKey map[string]int }

// NewIndex indexes the known texts.
func NewIndex(known []string) Index {
	index := Index{map[string]int{}, map[string]int{}}
	for at, text := range slices.Backward(known) {
		index.exact[text], index.byKey[Key(text)] = at, at
	}
	return index
}

// Find returns the position of the text, or else of another spelling of it.
func (x Index) Find(text string) (at int, ok bool) {
	at, ok = x.exact[text]
	if !ok {
		at, ok = x.byKey[Key(text)]
	}
	return at, ok
}
