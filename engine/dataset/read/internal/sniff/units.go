package sniff

import (
	"bytes"
	"regexp"
	"slices"
)

const (
	// oneUnit is an SI symbol with any prefix, or another common unit.
	oneUnit = `(?:[pnuµμmcdhkMG]?(?:m|g|s|[lL]|mol|M|Pa|bar|Hz|Wh?|V|A|J|N|K|S|T|B|cal|eV|Ω|U)|[%‰°º\p{Sc}][CF]?|[CFhdt]|cc|IU|mmHg|pH|dB|USD|EUR|GBP|` +
		`(?i:deg(?:rees?)? ?[CF]?|rad|sec(?:onds?)?|min(?:utes?)?|h(?:ou)?rs?|days?|weeks?|months?|y(?:ea)?rs?|in(?:ch(?:es)?)?|ft|lbs?|oz|mi(?:les)?|ha|` +
		`pp[mbt]|rpm|bpm|mph|mpg|psi|hp|percent|count|units?|a\.u\.|(?:[ck]ilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))s?))(?:\^?-?[1-4]|⁻?[¹²³])?`
	// mostUnitRows allows for the descriptions that loggers write beside the units.
	mostUnitRows = 3
)

// unitPattern matches anything in brackets but a number, and units such as kg, mg/dL and m s-1.
var unitPattern = regexp.MustCompile(`^(?:[(\[](?:.*[^\d.,].*|1)[)\]]|(?:1/)?` + oneUnit + `(?:[ /·*]` + oneUnit + `)*)$`)

func isUnit(cell []byte) bool { return unitPattern.Match(bytes.TrimSpace(cell)) }

// hasOnlyUnits judges a row by itself.
func (r Row) hasOnlyUnits() bool {
	return !slices.ContainsFunc(r.Cells, func(cell []byte) bool { return shapeOf(cell) != gapShape && !isUnit(cell) })
}

// hasUnitsFor reports whether a row is units and the one above could be their header.
// A column may itself be called m or T, so a lone bare symbol does not count.
func (r Row) hasUnitsFor(above Row) bool {
	return r.hasOnlyUnits() && (countFilled(above.Cells) > 1 || len(leadOf(r.Cells)) > 1)
}

// countUnitRows counts the rows of units at the top of a body.
func countUnitRows(body []Row) int {
	most := 0
	for most < min(mostUnitRows, len(body)-1) && !body[most].hasNumbers() {
		most++
	}
	for at, r := range body[:most] {
		if !newTopRow(r, body[most:]).hasUnits() {
			return at
		}
	}
	return most
}

// hasUnits tells a row of units from a first row whose numbers are all missing or
// mistyped. Units that are not known must differ, as marks for no value would not.
func (t topRow) hasUnits() bool {
	known, unknown, aboveText := 0, 0, 0
	words := map[string]bool{}
	for j, cell := range t.Cells {
		c := &t.columns[j]
		switch {
		case shapeOf(cell) == gapShape:
		case c.fits(cell):
			return false
		case !c.shape().isValue():
			aboveText++
		case isUnit(cell):
			known++
		case hasDigit(cell):
			unknown++
		default:
			unknown++
			words[string(bytes.ToLower(t.Cell(j)))] = true
		}
	}
	return known > 0 && known >= unknown || aboveText == 0 && known+len(words) > 1
}
