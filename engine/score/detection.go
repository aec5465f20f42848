package score

// Detection says how well probabilities pick out one class from all the rest.
type Detection struct {
	Positive string `json:"positive"`
	// AveragePrecision is the mean, over the rows of the class, of the precision at a
	// threshold of that row's probability. It is nil if the class has no rows.
	AveragePrecision *float64 `json:"average_precision,omitempty"`
	// Brier is the mean squared gap between the probability and 1 for a row of the class, or 0 for another.
	Brier float64 `json:"brier"`
	// CalibrationError sorts the rows by probability into ten bins of equal width. It is the gap
	// between a bin's mean probability and its share of the class, averaged over the rows.
	CalibrationError float64     `json:"calibration_error"`
	Thresholds       []Threshold `json:"thresholds"`
}

// Threshold scores the rule that takes a row for the positive class if its probability
// is at least Threshold. A ratio with nothing to count is 0.
type Threshold struct {
	Threshold float64 `json:"threshold"`
	// Flagged counts the rows that the rule takes.
	Flagged   int     `json:"flagged"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
}
