package fileout

import (
	"regexp"
	"strings"
)

var signedNumber = regexp.MustCompile(`^[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// guard puts an apostrophe, the spreadsheets' mark for text, before a formula.
func guard(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// Unguard returns the text that guard was given.
func Unguard(cell string) string {
	if text, marked := strings.CutPrefix(cell, "'"); marked && needsGuard(text) {
		return text
	}
	return cell
}

// needsGuard looks past apostrophes, so that text which only resembles a
// guarded formula is guarded too and reads back unchanged.
func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0 && !signedNumber.MatchString(text)
}
