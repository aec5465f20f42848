// Package spelling decides when two labels or categories are the same one.
package spelling

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Key is the same for texts that differ only in letter case, outer spaces or the
// encoding of accents, and for a whole number however a program wrote it:
// 1, +1, 1.0 and 1.00e+00.
func Key(text string) string {
	text = norm.NFC.String(strings.ToLower(strings.TrimSpace(text)))
	if strings.ContainsAny(text, ".+") {
		if value, err := strconv.ParseFloat(text, 64); err == nil && value == math.Floor(value) && math.Abs(value) < 1<<53 {
			return strconv.FormatInt(int64(value), 10)
		}
	}
	return text
}

// Unify returns the texts with each in the commonest spelling of its Key, less
// outer spaces. It reports each set of spellings that it made one.
func Unify(texts []string, report func(spellings []string)) []string {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	groups := map[string][]string{}
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		groups[Key(text)] = append(groups[Key(text)], text)
	}
	chosen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		group := groups[key]
		commonest := slices.MaxFunc(group, func(a, b string) int { return counts[a] - counts[b] })
		for _, text := range group {
			chosen[text] = strings.TrimSpace(commonest)
		}
		if len(group) > 1 && key != "" {
			report(group)
		}
	}
	unified := make([]string, len(texts))
	for i, text := range texts {
		unified[i] = chosen[text]
	}
	return unified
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
	if at, ok = x.exact[text]; !ok {
		at, ok = x.byKey[Key(text)]
	}
	return at, ok
}
