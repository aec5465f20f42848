package score

import "slices"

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

// NeverPredicted lists the classes that have rows, and that no row was taken for.
func (c *Classification) NeverPredicted() (names []string) {
	for class, name := range c.Classes {
		isPredicted := slices.ContainsFunc(c.Confusion, func(guesses []int) bool { return guesses[class] > 0 })
		if !isPredicted && c.PerClass[name].Rows > 0 {
			names = append(names, name)
		}
	}
	return names
}
