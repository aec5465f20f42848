package spelling

import (
	"maps"
	"slices"
	"strings"
)

// Vocabulary gives texts that arrive in batches one spelling for each Key.
type Vocabulary struct {
	key    func(string) string
	counts map[string]int
	// spellings and settled are by key.
	spellings map[string][]string
	settled   map[string]string
}

// NewVocabulary returns one that has seen no text.
func NewVocabulary() *Vocabulary {
	return &Vocabulary{Key, map[string]int{}, map[string][]string{}, map[string]string{}}
}

// NewCasedVocabulary returns one in which letter case tells texts apart.
func NewCasedVocabulary() *Vocabulary {
	v := NewVocabulary()
	v.key = casedKey
	return v
}

// Unify returns each text, less outer spaces, in the spelling that was commonest
// in the first batch to hold its Key. It reports each set of spellings that grew.
func (v *Vocabulary) Unify(texts []string, report func(spellings []string)) []string {
	counts := Count(texts)
	v.Add(counts, report)
	chosen := map[string]string{}
	for text := range counts {
		chosen[text] = v.settled[v.key(text)]
	}
	unified := make([]string, len(texts))
	for i, text := range texts {
		unified[i] = chosen[text]
	}
	return unified
}

// Add takes in a batch that has been counted, and reports as Unify does.
func (v *Vocabulary) Add(counts map[string]int, report func(spellings []string)) {
	grown := map[string]bool{}
	for text, count := range counts {
		v.counts[text] += count
		if v.counts[text] == count {
			key := v.key(text)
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
}

// Commonest returns the commonest spelling of a text in all the batches, less
// outer spaces: what Unify would have chosen had they come as one.
func (v *Vocabulary) Commonest(text string) string {
	spellings := v.spellings[v.key(text)]
	if spellings == nil {
		return text
	}
	return strings.TrimSpace(slices.MaxFunc(spellings, func(a, b string) int { return v.counts[a] - v.counts[b] }))
}

// Counts returns how often each spelling has come. It must not be written to.
func (v *Vocabulary) Counts() map[string]int { return v.counts }

// CountOf returns how often a text has come, in any spelling.
func (v *Vocabulary) CountOf(text string) (count int) {
	for _, spelling := range v.spellings[v.key(text)] {
		count += v.counts[spelling]
	}
	return count
}

// Count returns how often each of some texts comes.
func Count(texts []string) map[string]int {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	return counts
}
