package dataset

// LogicleScale holds the parameters of the logicle function (Parks, Roederer and Moore, 2006).
// The function is that of Gating-ML 2.0 with A = 0: it takes 0 to Width/Decades, and Top to 1.
type LogicleScale struct {
	// Top, or T, is the largest value of the scale, such as 262144.
	Top float64 `json:"top"`
	// Width, or W, is the decades on each side of 0 that are nearly linear, such as 0.5.
	Width float64 `json:"width"`
	// Decades, or M, is the length of the whole scale, such as 4.5.
	Decades float64 `json:"decades"`
}
