package spelling

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Compare is the order of classes and categories: numbers by value, then all
// other texts byte by byte. Two spellings of one number also go byte by byte.
//
// A saved model may list its classes in another order, so look a class up in a
// model's list by equality, never by binary search.
func Compare(a, b string) int {
	x, aIsNumber := decimal(a)
	y, bIsNumber := decimal(b)
	switch {
	case aIsNumber && bIsNumber:
		return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	}
	return strings.Compare(a, b)
}

// Sorted returns the texts in the order of [Compare].
func Sorted(texts iter.Seq[string]) []string { return slices.SortedFunc(texts, Compare) }

// decimal does not take "nan", "inf" or "0x1p2" for numbers, as ParseFloat would.
func decimal(text string) (value float64, ok bool) {
	text = strings.TrimSpace(text)
	if strings.TrimLeft(text, "0123456789+-.eE") != "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}
