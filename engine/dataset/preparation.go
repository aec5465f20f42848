package dataset

// Scale says how columns are brought to a common size.
type Scale string

// The ways to scale. The zero value is ScaleAuto.
const (
	// ScaleAuto divides images of whole numbers in 0..255 by 255, leaves other
	// images alone, and standardises the rest.
	ScaleAuto Scale = "auto"
	// ScaleStandard gives each column mean 0 and population deviation 1.
	ScaleStandard Scale = "standard"
	// ScaleMinMax maps each column's range onto 0..1.
	ScaleMinMax Scale = "minmax"
	ScaleNone   Scale = "none"
	// ScalePixels divides by 255.
	ScalePixels Scale = "pixels"
)

// Preparation says how a model turns input columns into the features that it
// measures distances on. The zero value is a good default.
type Preparation struct {
	Scale Scale `json:"scale"`
}
