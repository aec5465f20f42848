package sniff

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// The weights of the signs that a row of numbers is a header, such as one of
// years, doses or wavelengths. Each sign is a way in which it differs from the rows below.
const (
	weakSign   = 1
	strongSign = 2
	// signsToAsk leave a row in doubt, and signsOfHeader settle it.
	signsToAsk    = 2
	signsOfHeader = 3
)

// headingWord matches what people call a column of names or classes.
var headingWord = regexp.MustCompile(`(?i)^(class|country|gene|group|id|label|name|region|sample|species|subject|target)s?([ _]?(id|name))?$`)

// numberedRow is the numbers of a top row.
type numberedRow struct {
	topRow
	notation spelling.Notation
	// at lists the columns that have a number in the row, and numbers has those.
	at      []int
	numbers []float64
	// rows has the numbers below them, with NaN for other cells.
	rows [][]float64
}

func newNumberedRow(top topRow, notation spelling.Notation) numberedRow {
	// A mark in doubt must not hide a number here. The reading of the body asks about it.
	notation.Certain = true
	n := numberedRow{topRow: top, notation: notation}
	for j, cell := range top.Cells {
		if _, kind := notation.Parse(cell); kind == spelling.Number {
			n.at = append(n.at, j)
		}
	}
	n.numbers = n.numbersOf(top.Row)
	for _, r := range top.below {
		n.rows = append(n.rows, n.numbersOf(r))
	}
	return n
}

func (n numberedRow) numbersOf(r Row) []float64 {
	numbers := make([]float64, len(n.at))
	for k, j := range n.at {
		numbers[k], _ = n.notation.Parse(r.Cell(j))
	}
	return numbers
}

// signs adds up the weights of the signs that the row is a header.
func (n numberedRow) signs() int {
	if len(n.rows) == 0 || len(n.at) == 0 {
		return 0
	}
	signs := n.signOfWords()
	distinct := len(slices.Compact(slices.Sorted(slices.Values(n.numbers))))
	if distinct < 2 {
		return signs
	}
	if n.mostColumns(n.liesFarOut) {
		signs += strongSign
	}
	if n.hasYears() {
		signs += 2 * strongSign
	}
	if !isOrdered(n.numbers) {
		// Names in no order are too rare to be taken without a word to show for it.
		return min(signs, max(signsToAsk, 2*n.signOfWords()))
	}
	if n.isWholeAboveFractions() {
		signs += n.byLength(2, 4)
	}
	if n.fewRows(isOrdered) {
		signs += n.byLength(4, 8)
	}
	if isEvenlySpaced(n.numbers) && n.fewRows(isEvenlySpaced) {
		signs += n.byLength(3, 6)
	}
	return signs
}

// byLength weighs a sign by the count of numbers, since a few may show it by chance.
func (n numberedRow) byLength(weakFrom, strongFrom int) int {
	switch {
	case len(n.numbers) >= strongFrom:
		return strongSign
	case len(n.numbers) >= weakFrom:
		return weakSign
	}
	return 0
}

func (n numberedRow) fewRows(holds func([]float64) bool) bool {
	const oneIn = 10
	count := 0
	for _, row := range n.rows {
		if holds(row) {
			count++
		}
	}
	return oneIn*count < len(n.rows)
}

// mostColumns asks of each number, with those below it, and wants three in four to agree.
func (n numberedRow) mostColumns(holds func(number float64, below []float64) bool) bool {
	count := 0
	var below []float64
	for k, number := range n.numbers {
		below = below[:0]
		for _, row := range n.rows {
			if !math.IsNaN(row[k]) {
				below = append(below, row[k])
			}
		}
		if len(below) > 0 && holds(number, below) {
			count++
		}
	}
	return 4*count >= 3*len(n.numbers)
}

// liesFarOut asks for far more in a short table, whose range says little.
func (n numberedRow) liesFarOut(number float64, below []float64) bool {
	const enoughRows, widths, times = 10, 3, 100
	low, high := slices.Min(below), slices.Max(below)
	if len(below) < enoughRows || low == high {
		size := max(-low, high)
		return size > 0 && math.Abs(number) > times*size
	}
	return max(low-number, number-high) > widths*(high-low)
}

// hasYears reports years close together, above numbers that could not be taken for years.
func (n numberedRow) hasYears() bool {
	const longestStep = 10
	for k, number := range n.numbers {
		if !isYear(number) || isFraction(number) || k > 0 && math.Abs(number-n.numbers[k-1]) > longestStep {
			return false
		}
	}
	return n.mostColumns(func(_ float64, below []float64) bool {
		return 2*len(slices.DeleteFunc(below, isYear)) > len(below)
	})
}

func (n numberedRow) isWholeAboveFractions() bool {
	if slices.ContainsFunc(n.at, func(j int) bool { return bytes.ContainsAny(n.Cells[j], ".,eE") }) {
		return false
	}
	return n.mostColumns(func(_ float64, below []float64) bool {
		return 4*len(slices.DeleteFunc(below, isFraction)) <= len(below)
	})
}

// signOfWords looks at the cells above the rows' names or classes.
func (n numberedRow) signOfWords() (sign int) {
	corner := len(n.Cell(0)) == 0
	if corner && (n.columns[0].holdsNames() || countsRows(n.below)) {
		return strongSign
	}
	for j := range n.Cells {
		cell := n.Cell(j)
		switch {
		case shapeOf(cell) != wordShape || n.columns[j].has(cell):
		case headingWord.Match(cell) || string(cell) == "#":
			return strongSign
		case n.isSpeltApart(j):
			sign = weakSign
		}
	}
	return sign
}

// isSpeltApart reports a plain word above codes, which all have a digit or no small letter.
func (n numberedRow) isSpeltApart(j int) bool {
	isCode := func(cell []byte) bool { return hasDigit(cell) || !bytes.ContainsFunc(cell, unicode.IsLower) }
	return !isCode(n.Cell(j)) && !slices.ContainsFunc(n.below, func(r Row) bool { return !isCode(r.Cell(j)) })
}

// countsEvenly reports whether the row counts up in equal whole steps, as pandas's
// default names and years do, above rows that are not like that.
func (n numberedRow) countsEvenly() bool {
	if len(n.below) == 0 {
		return false
	}
	next := n.below[0]
	var counted []int
	unlike := 0
	lastCounted := 0
	for j := range n.Cells {
		cell := n.Cell(j)
		if number, err := strconv.Atoi(string(cell)); err == nil {
			counted = append(counted, number)
			lastCounted = j
			if _, err := strconv.Atoi(string(next.Cell(j))); err != nil && shapeOf(next.Cell(j)) != gapShape {
				unlike++
			}
		} else if spelling.IsNumeric(cell) {
			return false
		}
	}
	if len(counted) < 2 || counted[1] <= counted[0] {
		return false
	}
	for k, number := range counted {
		if number != counted[0]+k*(counted[1]-counted[0]) {
			return false
		}
	}
	const tooLongForChance = 8
	fromZero := counted[0] == 0 && counted[1] == 1
	indexed := len(n.Cell(0)) == 0 && string(next.Cell(0)) == "0"
	underLast, _ := spelling.Notation{}.Parse(next.Cell(lastCounted))
	years := isYear(float64(counted[0])) && isYear(float64(counted[len(counted)-1])) && !isYear(underLast) && !math.IsNaN(underLast)
	return years || fromZero && (indexed || len(counted) >= tooLongForChance) || 2*unlike > len(counted) && (fromZero || len(counted) > 2)
}

// countsRows reports whether the first column counts two or more rows from 0 or 1.
func countsRows(rows []Row) bool {
	if len(rows) < 2 {
		return false
	}
	start := 0
	if string(rows[0].Cell(0)) == "1" {
		start = 1
	}
	for i, r := range rows[:min(len(rows), leastCountedRows)] {
		if string(r.Cell(0)) != strconv.Itoa(start+i) {
			return false
		}
	}
	return true
}

func isYear(value float64) bool { return value >= 1900 && value <= 2100 }

func isFraction(value float64) bool { return value > math.Floor(value) }

// isOrdered reports whether numbers only rise, or only fall.
func isOrdered(numbers []float64) bool {
	rises, falls := true, true
	for k := 1; k < len(numbers); k++ {
		rises = rises && numbers[k] > numbers[k-1]
		falls = falls && numbers[k] < numbers[k-1]
	}
	return rises || falls
}

// isEvenlySpaced allows for steps that were rounded.
func isEvenlySpaced(numbers []float64) bool {
	const rounding = 0.02
	step := numbers[1] - numbers[0]
	for k := 1; k < len(numbers); k++ {
		even := math.Abs(numbers[k]-numbers[k-1]-step) < rounding*math.Abs(step)
		if !even {
			return false
		}
	}
	return true
}
