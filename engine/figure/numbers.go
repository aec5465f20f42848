package figure

import (
	"math"
	"strconv"
	"strings"
)

// number shows three significant digits, and all those of a whole part.
func number(value float64) string { return withDigits(value, 3) }

// withDigits groups thousands only from five figures on, since four may be a year.
func withDigits(value float64, digits int) string {
	text := strconv.FormatFloat(value+0, 'g', digits, 64)
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "missing"
	case size >= 1e15 || size < 1 || size < math.Pow10(digits-1) && strings.Contains(text, "."):
		return text
	case math.Round(size) < 10_000:
		return strconv.Itoa(int(math.Round(value)))
	}
	return count(int(math.Round(value)))
}

// apart shows some values with the fewest digits, from three on, that keep unequal ones unequal.
func apart(values ...float64) []string {
	const mostDigits = 12
	texts := make([]string, len(values))
	for digits := 3; digits <= mostDigits; digits++ {
		shown, meant := map[string]bool{}, map[string]bool{}
		for k, value := range values {
			texts[k] = withDigits(value, digits)
			shown[texts[k]] = true
			meant[inFull(value)] = true
		}
		if len(shown) >= len(meant) {
			break
		}
	}
	return texts
}

// inFull gives a value the digits that a file would have had, without the noise of arithmetic.
func inFull(value float64) string {
	switch size := math.Abs(value); {
	case size >= 1e6 && size < 1e18:
		// Timestamps and the like need all their digits.
		return strconv.FormatFloat(value, 'f', -1, 64)
	case float64(float32(value)) == value:
		return strconv.FormatFloat(value, 'g', -1, 32)
	}
	return strconv.FormatFloat(value, 'g', 12, 64)
}

// count groups a whole number's thousands.
func count(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// counted is "1 row" or "2,000 rows".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

func threePlaces(value float64) string { return strconv.FormatFloat(value, 'f', 3, 64) }
