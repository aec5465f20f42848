package spelling

import (
	"maps"
	"slices"
	"strings"
)

// Vocabulary gives texts that arrive in batches one spelling for each Key.
type Vocabulary struct {
	counts map[string]int
	// spellings and settled are by Key.
	spellings map[string][]string
	settled   map[string]string
}

// NewVocabulary returns one that has seen no text.
func NewVocabulary() *Vocabulary {
	return &Vocabulary{map[string]int{}, map[string][]string{}, map[string]string{}}
}

// Unify returns each text, less outer spaces, in the spelling that was commonest
// in the first batch to hold its Key. It reports each set of spellings that grew.
func (v *Vocabulary) Unify(texts []string, report func(spellings []string)) []string {
	counts, grown := map[string]int{}, map[string]bool{}
	for _, text := range texts {
		counts[text]++
	}
	for text, count := range counts {
		v.counts[text] += count
		if v.counts[text] == count {
			key := Key(text)
			v.spellings[key], grown[key] = append(v.spellings[key], text), true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(grown)) {
		spellings := v.spellings[key]
		slices.Sort(spellings)
		if _, ok := v.settled[key]; !ok {
			v.settled[key] = v.Commonest(spellings[0])
		}
		if len(spellings) > 1 && key != "" {
			report(spellings)
		}
	}
	chosen := map[string]string{}
	for text := range counts {
		chosen[text] = v.settled[Key(text)]
	}
	unified := make([]string, len(texts))
	for i, text := range texts {
		unified[i] = chosen[text]
	}
	return unified
}

// Commonest returns the commonest spelling of a text in all the batches, less
// outer spaces: what Unify would have chosen had they come as one.
func (v *Vocabulary) Commonest(text string) string {
	spellings := v.spellings[Key(text)]
	if spellings == nil {
		return text
	}
	return strings.TrimSpace(slices.MaxFunc(spellings, func(a, b string) int { return v.counts[a] - v.counts[b] }))
}
