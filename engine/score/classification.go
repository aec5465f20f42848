// Package score holds the scores that both families of model share. Their
// JSON form is what the command line's eval prints.
package score

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Classification compares predicted labels with true ones.
type Classification struct {
	Accuracy float64 `json:"accuracy"`
	// BalancedAccuracy is the mean recall of the classes that have rows.
	BalancedAccuracy float64 `json:"balanced_accuracy"`
	// Classes holds the model's classes, then any labels that it never saw.
	Classes  []string         `json:"classes"`
	PerClass map[string]Class `json:"per_class"`
	// Confusion counts rows by true class, then predicted class.
	Confusion [][]int `json:"confusion"`
}

// Class scores one class. A ratio with nothing to count is 0.
type Class struct {
	Rows      int     `json:"rows"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
}

// MostClasses is the limit on a model's classes: scores hold their square.
const MostClasses = 4096

// Classify scores predictions for the labelled rows of data. predicted gives
// row i's index in classes, or -1 to leave the row out. The result is nil if
// no row counts.
func Classify(data *dataset.Dataset, classes []string, predicted func(i int) int) (*Classification, error) {
	if err := CheckClasses(data); err != nil {
		return nil, err
	}
	c := &Classification{Classes: slices.Clone(classes), PerClass: map[string]Class{}}
	truth := make([]int, len(data.Classes()))
	for class, name := range data.Classes() {
		if truth[class] = slices.Index(classes, name); truth[class] < 0 {
			truth[class], c.Classes = len(c.Classes), append(c.Classes, name)
		}
	}
	for range c.Classes {
		c.Confusion = append(c.Confusion, make([]int, len(c.Classes)))
	}
	rows, guesses, total := make([]int, len(c.Classes)), make([]int, len(c.Classes)), 0
	for i := range data.Len() {
		if class, guess := data.Class(i), predicted(i); class >= 0 && guess >= 0 {
			c.Confusion[truth[class]][guess]++
			rows[truth[class]]++
			guesses[guess]++
			total++
		}
	}
	if total == 0 {
		return nil, nil
	}
	allRight, present := 0, 0
	for class, name := range c.Classes {
		right := c.Confusion[class][class]
		c.PerClass[name] = Class{Rows: rows[class], Precision: ratio(right, guesses[class]), Recall: ratio(right, rows[class])}
		c.BalancedAccuracy += ratio(right, rows[class])
		allRight += right
		present += min(1, rows[class])
	}
	c.Accuracy = ratio(allRight, total)
	c.BalancedAccuracy /= float64(present)
	return c, nil
}

// CheckClasses refuses data with more than MostClasses labels.
func CheckClasses(data *dataset.Dataset) error {
	if n := len(data.Classes()); n > MostClasses {
		return data.Errorf(-1, "there are %d different labels and the limit is %d: choose a column of classes, not of ids or measurements", n, MostClasses)
	}
	return nil
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }
