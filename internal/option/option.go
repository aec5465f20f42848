// Package option names the settings in errors and notices. A name is spelt as a Go
// program sets it, and no other text looks like one, so another front end can put
// its own words in its place.
package option

// Those of reading.
const (
	Label         = "`Options.Label`"
	LabelsFile    = "`Options.LabelsFile`"
	Target        = "`Options.Target`"
	RowWeights    = "`Options.Weights`"
	SplitBy       = "`Options.SplitBy`"
	ExactLabels   = "`Options.ExactLabels`"
	MergeLabels   = "`Options.MergeLabels`"
	ID            = "`Options.ID`"
	Columns       = "`Options.Columns`"
	Ignore        = "`Options.Ignore`"
	Categorical   = "`Options.Categorical`"
	AnchorColumns = "`Options.AnchorColumns`"
	Keep          = "`Options.Keep`"
	ImageShape    = "`Options.ImageShape`"
	Missing       = "`Options.Missing`"
	MissingValues = "`Options.MissingValues`"
	Separator     = "`Options.Separator`"
	Decimal       = "`Options.Decimal`"
	Header        = "`Options.Header`"
	Totals        = "`Options.Totals`"
	Notes         = "`Options.Notes`"
	SkipLines     = "`Options.SkipLines`"
	Encoding      = "`Options.Encoding`"
	Sheet         = "`Options.Sheet`"
	Array         = "`Options.Array`"
	Compensate    = "`Options.Compensate`"
)

// Those of large data.
const (
	MaxMemory = "`LargeOptions.MaxMemory`"
	Ranks     = "`LargeOptions.Ranks`"
)

// Those of preparation.
const (
	Scale      = "`Preparation.Scale`"
	Transforms = "`Preparation.Transforms`"
	Weights    = "`Preparation.Weights`"
	Layers     = "`Preparation.Layers`"
	Components = "`Preparation.Components`"
)

// Those of training.
const (
	Grid          = "`Config.Grid`"
	Anchors       = "`Config.Anchors`"
	WinnerInClass = "`Config.WinnerInClass`"
	Support       = "`Config.Support`"
	ClassWeights  = "`Config.ClassWeights`"
	Epochs        = "`Config.Epochs`"
	BatchSize     = "`Config.BatchSize`"
	Checkpoint    = "`Config.Checkpoint`"
	Resume        = "`Config.Resume`"
	Encoder       = "`Config.Encoder`"
	Init          = "`Config.Init`"
	Segments      = "`Config.Segments`"
	Refits        = "`Config.Refits`"
	Linkage       = "`Config.Linkage`"
	Forget        = "`UpdateOptions.Forget`"
)

// Those of an SMNN's answers.
const (
	Positive  = "`Decision.Positive`"
	Threshold = "`Decision.Threshold`"
	Coverage  = "`Decision.Coverage`"
)

// That of reasons.
const (
	ReasonSamples = "`ReasonOptions.Samples`"
)

// That of pictures.
const (
	Color = "`Options.Color`"
)
