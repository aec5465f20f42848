// Package scoring counts a model's answers against rows' labels.
package scoring

import (
	"cmp"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/score"
)

// MostClasses is the limit on a model's classes: scores hold their square.
const MostClasses = 4096

// Classify scores predictions for the labelled rows of data. predicted gives
// row i's index in classes, or -1 to leave the row out. The result is nil if
// no row counts.
func Classify(data *dataset.Dataset, classes []string, predicted func(i int) int) (*score.Classification, error) {
	tally := Tally{}
	if err := tally.Add(data, predicted); err != nil {
		return nil, err
	}
	return tally.Classification(classes), nil
}

// Tally is Classify for rows that come in parts. For each true label, it counts
// the rows that were taken for each of the model's classes, and lists no count of 0.
type Tally map[string]map[int]int

// Add takes in a part, as Classify does.
func (t Tally) Add(data *dataset.Dataset, predicted func(i int) int) error {
	if err := CheckClasses(data); err != nil {
		return err
	}
	counts := make([]map[int]int, len(data.Classes()))
	for class, name := range data.Classes() {
		counts[class] = t.Of(name)
	}
	for i := range data.Len() {
		if class, guess := data.Class(i), predicted(i); class >= 0 && guess >= 0 {
			counts[class][guess]++
		}
	}
	return checkCount(data, len(t))
}

// Of returns a label's counts, and enters the label if it is new.
func (t Tally) Of(label string) map[int]int {
	if t[label] == nil {
		t[label] = map[int]int{}
	}
	return t[label]
}

// Merge takes in another tally of the same model.
func (t Tally) Merge(other Tally) {
	for label, counts := range other {
		own := t.Of(label)
		for guess, count := range counts {
			own[guess] += count
		}
	}
}

// Classification returns the scores, or nil if no row counted.
func (t Tally) Classification(classes []string) *score.Classification {
	return t.classification(classes, func(label string, guess int) float64 { return float64(t[label][guess]) })
}

// classification takes what the rows of each of the tally's cells count for.
func (t Tally) classification(classes []string, cell func(label string, guess int) float64) *score.Classification {
	c := &score.Classification{Classes: slices.Clone(classes), PerClass: map[string]score.Class{}}
	for _, label := range spelling.Sorted(maps.Keys(t)) {
		if !slices.Contains(classes, label) {
			c.Classes = append(c.Classes, label)
		}
	}
	c.Confusion = NewConfusion(len(c.Classes))
	rows := make([]float64, len(c.Classes))
	guesses := make([]float64, len(c.Classes))
	right := make([]float64, len(c.Classes))
	total := 0.0
	for class, label := range c.Classes {
		for _, guess := range slices.Sorted(maps.Keys(t[label])) {
			count := cell(label, guess)
			c.Confusion[class][guess] = weights.Count(count)
			rows[class] += count
			guesses[guess] += count
			total += count
			if guess == class {
				right[class] = count
			}
		}
	}
	if total == 0 {
		return nil
	}
	allRight, present := 0.0, 0
	for class, name := range c.Classes {
		recall := right[class] / cmp.Or(rows[class], 1)
		c.PerClass[name] = score.Class{Rows: weights.Count(rows[class]), Precision: right[class] / cmp.Or(guesses[class], 1), Recall: recall}
		c.BalancedAccuracy += recall
		allRight += right[class]
		if rows[class] > 0 {
			present++
		}
	}
	c.Accuracy = allRight / total
	c.BalancedAccuracy /= float64(present)
	return c
}

// NewConfusion returns a table of zeros. Write only its other cells: the system
// gives a large table memory only for the pages that are written to.
func NewConfusion(classes int) [][]int {
	table := make([][]int, classes)
	for class := range table {
		table[class] = make([]int, classes)
	}
	return table
}

// CheckClasses refuses data with more than MostClasses labels.
func CheckClasses(data *dataset.Dataset) error { return checkCount(data, len(data.Classes())) }

func checkCount(data *dataset.Dataset, n int) error {
	if n > MostClasses {
		return data.Errorf(-1, "there are %d different labels and the limit is %d: choose a column of classes, not of ids or measurements", n, MostClasses)
	}
	return nil
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }
