package sniff

import (
	"regexp"
	"slices"
	"strings"
)

// recordNouns are the things that a table's rows often stand for.
const recordNouns = `account|case|client|cust|customer|emp|employee|invoice|item|member|movie|object|order|` +
	`participant|passenger|patient|person|product|record|row|sample|serial|session|specimen|store|student|subject|transaction|user`

var (
	// camelCaseJoint matches where a word begins, as in storeId, CustomerID and IDClient.
	camelCaseJoint = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
	wordsOfAName   = regexp.MustCompile(`[\p{L}\d]+`)
	// idWord takes in names that a database has put in one letter case. Only a
	// list can tell customerid from paid and GRID.
	idWord = regexp.MustCompile(`^(uu|gu|` + recordNouns + `)?id$`)
	// recordNumber matches Sample Number, patient_no and "Order #". It needs the
	// list too, since an atomic number or a copy number is a measurement.
	recordNumber = regexp.MustCompile(`^(` + recordNouns + `)[ _.-]?(code[ _.-]?)?(number|no|nr|#)\.?$`)
)

// isIDName reports whether a name is "#", is a record's number, or begins or ends with the word id.
func isIDName(name string) bool {
	lower := strings.ToLower(name)
	if name == "#" || recordNumber.MatchString(lower) {
		return true
	}
	if !strings.Contains(lower, "id") {
		return false
	}
	words := wordsOfAName.FindAllString(strings.ToLower(camelCaseJoint.ReplaceAllString(name, "$1$3 $2$4")), -1)
	first, last := words[0], words[len(words)-1]
	// has_id is a yes or no.
	if slices.Contains([]string{"has", "is"}, first) {
		return false
	}
	return idWord.MatchString(first) || idWord.MatchString(last)
}

// IDsByName passes over a measurement or a flag unless it is called just "id":
// ID_mm is an inner diameter, and id_verified a yes or no.
func (top *FirstRows) IDsByName(names []string) (ids []int) {
	for j, name := range names {
		if isIDName(name) && (strings.EqualFold(name, "id") || !top.HasFractions(j) && !top.isFlag(j)) {
			ids = append(ids, j)
		}
	}
	return ids
}
