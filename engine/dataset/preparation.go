package dataset

// Scale says how columns are brought to a common size.
type Scale string

// The ways to scale. The zero value is ScaleAuto.
const (
	// ScaleAuto divides images of whole numbers in 0..255 by 255, leaves other
	// images and columns of 0 and 1 alone, and standardises the rest by the mean
	// and deviation that they have without their few wild values.
	ScaleAuto Scale = "auto"
	// ScaleStandard gives each column mean 0 and population deviation 1.
	ScaleStandard Scale = "standard"
	// ScaleMinMax maps each column's range onto 0..1.
	ScaleMinMax Scale = "minmax"
	// ScaleRobust gives each column median 0 and interquartile range 1, or
	// deviation 1 where its quartiles are equal.
	ScaleRobust Scale = "robust"
	ScaleNone   Scale = "none"
	// ScalePixels divides by 255.
	ScalePixels Scale = "pixels"
)

// Preparation says how a model turns input columns into the features that it
// measures distances on. The zero value is a good default.
//
// The steps are: transforms, a feature for each category, the filling in of
// missing values, scaling, weights, layers, principal components. Columns are named as
// in package read.
type Preparation struct {
	Scale      Scale       `json:"scale"`
	Transforms []Transform `json:"transforms,omitempty"`
	Weights    []Weight    `json:"weights,omitempty"`
	Layers     []Layer     `json:"layers,omitempty"`
	// Components, if set, keeps only that many principal components.
	Components int `json:"components,omitempty"`
}

// Function is a way to draw in a skewed column's long tail.
type Function string

// The functions of a Transform.
const (
	// Log1p is log(1 + value), for counts and amounts.
	Log1p Function = "log1p"
	// Asinh is asinh(value / cofactor), which also takes negative values.
	Asinh Function = "asinh"
	// Logicle is the usual scale of flow cytometry: see [LogicleScale].
	Logicle Function = "logicle"
)

// Transform applies a function to some columns before they are scaled.
type Transform struct {
	Function Function `json:"function"`
	// Cofactor is the size below which Asinh is nearly linear.
	Cofactor float64  `json:"cofactor,omitempty"`
	Columns  []string `json:"columns"`
	// Scales are those of Logicle: one for all the columns, or one for each. If there
	// are none, each column's is estimated from how far its negative values spread.
	Scales []LogicleScale `json:"scales,omitempty"`
}

// Weight multiplies columns after they are scaled, so that a weight of 2 makes
// a difference in them count as twice the distance.
type Weight struct {
	Columns []string `json:"columns"`
	Factor  float64  `json:"factor"`
	// Gaps gives the factor only to the features with which an SMNN marks the columns' gaps.
	Gaps bool `json:"gaps,omitempty"`
}

// Layer is a group of columns that counts in a distance by its weight, however many they
// are. The columns that no layer names form one more, of weight 1.
type Layer struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	// Weight, 1 if unset, is in proportion to the layer's part of the mean squared distance between rows.
	Weight float64 `json:"weight"`
}
