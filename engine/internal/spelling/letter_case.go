package spelling

import (
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"
)

// Cases is what a column's texts show of whether letter case tells them apart.
type Cases struct {
	// Doubtful are some common spellings of a short code, which may be different
	// things, as the genotypes AA and Aa are. It is nil if case means nothing.
	Doubtful []string
	// Matter says that there is no doubt, since several codes use case as hid and hId do.
	Matter bool
}

// innerCapital matches a capital after a small letter, which careless typing does not give.
var innerCapital = regexp.MustCompile(`\p{Ll}\p{Lu}`)

// JudgeCases takes how often each text of a column comes.
func JudgeCases(counts map[string]int) Cases {
	const longestLetters, longestCode = 2, 4
	var letters, codes []string
	deliberate := 0
	byKey := countsByKey(counts)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		spellings := commonSpellings(byKey[key])
		switch length := utf8.RuneCountInString(key); {
		case len(spellings) < 2:
		case length <= longestLetters && key != "no" && key != "ok":
			letters = append(letters, spellings...)
		case length <= longestCode && slices.ContainsFunc(spellings, innerCapital.MatchString):
			codes = append(codes, spellings...)
			deliberate++
		}
	}
	return Cases{Doubtful: slices.Concat(letters, codes), Matter: deliberate > 1}
}

func countsByKey(counts map[string]int) map[string]map[string]int {
	byKey := map[string]map[string]int{}
	for text, count := range counts {
		if IsMissing(text) {
			continue
		}
		key := Key(text)
		if byKey[key] == nil {
			byKey[key] = map[string]int{}
		}
		byKey[key][casedKey(text)] += count
	}
	return byKey
}

// commonSpellings passes over a slip: a spelling in under a tenth of the rows, or in just one.
func commonSpellings(counts map[string]int) (common []string) {
	rows := 0
	for _, count := range counts {
		rows += count
	}
	for text, count := range counts {
		if 10*count >= rows && count > 1 {
			common = append(common, text)
		}
	}
	slices.Sort(common)
	return common
}

// DifferInCase reports whether some of a model's classes or categories were kept apart by case alone.
func DifferInCase(texts []string) bool { return len(NewIndex(texts).byKey) < len(texts) }
