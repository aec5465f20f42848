package figure

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/score"
)

// fewestUnredacted is the fewest rows that stand behind anything on a redacted page.
const fewestUnredacted = 5

// redaction says which counts and names a page may hold. A nil one allows all.
type redaction struct {
	// common holds the classes that enough rows are known to have.
	common map[string]bool
}

// newRedaction starts with the classes that are common in the data, which may be nil.
func newRedaction(data *dataset.Dataset) *redaction {
	r := &redaction{common: map[string]bool{}}
	if data == nil {
		return r
	}
	rows := map[string]int{}
	for i := range data.Len() {
		if data.Class(i) >= 0 {
			rows[data.Label(i)]++
		}
	}
	r.admit(rows)
	return r
}

// admit takes in the classes that are common among some other rows. Counts are
// never added, since those may be the same rows.
func (r *redaction) admit(rowsByClass map[string]int) {
	for class, rows := range rowsByClass {
		if !r.hides(rows) {
			r.common[class] = true
		}
	}
}

func (r *redaction) hides(rows int) bool { return r != nil && rows < fewestUnredacted }

func (r *redaction) names(class string) bool { return r == nil || r.common[class] }

func (r *redaction) named(classes []string) []string {
	return slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !r.names(class) })
}

func (r *redaction) source(data *dataset.Dataset) string {
	if r != nil {
		return "the data"
	}
	return sourceName(data)
}

// scores is nil if they count too few rows.
func (r *redaction) scores(c *score.Classification) *score.Classification {
	if c == nil {
		return nil
	}
	if _, total := answered(c); r.hides(total) {
		return nil
	}
	return c
}
