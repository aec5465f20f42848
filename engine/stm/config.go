package stm

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// Kind is a member of the family of maps.
type Kind string

// The kinds differ only in their operator, the weight of a row on each unit.
const (
	// KMeans weighs the winner alone.
	KMeans Kind = "kmeans"
	// SOM weighs units by φ, their closeness on the grid to the winner.
	SOM Kind = "som"
	// STM weighs them by φ times ψ, their closeness to the row's anchor.
	STM Kind = "stm"
	// LVQ draws units of the row's class closer and pushes others away.
	LVQ Kind = "lvq"
)

// Metric is the distance between rows.
type Metric string

// The metrics. Under Cosine, 1 - cos, rows and prototypes have length 1, and a
// row of zeros counts as missing. Under Manhattan a prototype is still a mean of rows.
const (
	Euclidean Metric = "euclidean"
	Cosine    Metric = "cosine"
	Manhattan Metric = "manhattan"
)

var metrics = map[Metric]rows.Metric{"": rows.Euclidean, Euclidean: rows.Euclidean, Cosine: rows.Cosine, Manhattan: rows.Manhattan}

// Kernel is the shape of the neighbourhood φ.
type Kernel string

// The kernels. A Bubble is 1 within the radius and 0 beyond it.
const (
	Gaussian Kernel = "gaussian"
	Bubble   Kernel = "bubble"
)

// Mode says when prototypes move.
type Mode string

// The modes.
const (
	// Batch sets each prototype to its weighted mean of all rows, once an epoch.
	Batch Mode = "batch"
	// Online moves prototypes at a rate, after every BatchSize shuffled rows.
	Online Mode = "online"
)

// Start says where prototypes begin.
type Start string

// The starts.
const (
	// StartRandom takes rows; of the unit's own class in an STM or LVQ.
	StartRandom Start = "random"
	// StartPCA spreads the grid along the rows' principal axes.
	StartPCA            Start = "pca"
	StartKMeansPlusPlus Start = "kmeans++"
	// StartGiven takes Config.Prototypes.
	StartGiven Start = "file"
)

// Rule is the operator of an LVQ.
type Rule string

// The rules.
const (
	// GLVQ moves the nearest right and wrong units, most near a class border.
	GLVQ Rule = "glvq"
	// LVQ1 moves the winner: closer if its class is right, else away.
	LVQ1 Rule = "lvq1"
)

const (
	// NoEpochs is the Config.Epochs that keeps the start unchanged.
	NoEpochs = -1
	// NoTolerance is the Config.Tolerance that runs until nothing changes.
	NoTolerance = -1
)

// Config says what to train. Zero values are good defaults, and
// [Model.Settings] returns what they became.
type Config struct {
	// Kind is STM for data with labels, a target or anchor columns, and otherwise SOM.
	Kind Kind `json:"kind"`
	// Grid, for a SOM or STM, has about 5·√rows units unless sized.
	Grid Grid `json:"grid,omitzero"`
	// Units is the size of a k-means or LVQ model. For k-means it may be [Auto].
	Units       int                 `json:"units"`
	Preparation dataset.Preparation `json:"preparation"`
	// Pipeline, from [Model.Pipeline], is used as it is, instead of a Preparation. With
	// Prototypes, it lets a map go on learning from other rows in the same space.
	Pipeline *prepare.Pipeline `json:"-"`
	Metric   Metric            `json:"metric"`
	// ClassWeights multiplies the weights of the rows of some classes. Balanced instead
	// gives every class the same total weight.
	ClassWeights map[string]float64 `json:"class_weights,omitempty"`
	Balanced     bool               `json:"balanced,omitempty"`

	// Epochs is 300 at most for batch k-means, and 20 otherwise.
	Epochs int `json:"epochs"`
	// Mode is Batch, unless there is a BatchSize or a Rate, or the kind is LVQ.
	Mode Mode `json:"mode"`
	// BatchSize is the rows of an online step: 100 for LVQ, and otherwise 1.
	BatchSize int       `json:"batch_size,omitempty"`
	Rate      *Schedule `json:"rate,omitempty"`
	Kernel    Kernel    `json:"kernel,omitempty"`
	// Sigma is the neighbourhood's radius, in grid units.
	Sigma *Schedule `json:"sigma,omitempty"`
	// Tolerance ends training when the prototypes' squared moves in an epoch sum
	// to at most this times the features' mean variance: 1e-4 for k-means. A
	// changing radius or rate always runs its course.
	Tolerance float64 `json:"tolerance"`

	// Start is k-means++ for k-means, PCA for a SOM of one run, and random otherwise.
	Start Start `json:"start"`
	// Prototypes is a start of your own: a row for each unit, in original units.
	// Its labels, if any, are the classes of an LVQ's units. [Model.PrototypeRows]
	// makes one of a map.
	Prototypes *dataset.Dataset `json:"-"`
	// Init is a map to train again from: it gives the Prototypes and, unless they are set,
	// the Grid, the Anchors and its last Sigma. Unlike [Model.Update], this fits a new
	// preparation, and the earlier rows no longer count.
	Init *Model `json:"-"`
	// AllowEmptyUnits lets k-means have more units than there are distinct rows, with a warning. It is not saved.
	AllowEmptyUnits bool `json:"-"`
	// Restarts is the number of runs; the one of least inertia is kept.
	Restarts int    `json:"restarts"`
	Seed     uint64 `json:"seed"`

	// Anchors pins each class of an STM to a point. Without it, like classes are
	// laid out near each other. Data with anchor columns has an anchor for each row.
	Anchors map[string]Point `json:"anchors,omitempty"`
	// AnchorSigma is the radius of ψ: a tenth of the distance between anchors.
	AnchorSigma float64 `json:"anchor_sigma,omitempty"`
	// WinnerInClass lets a training row win only in its own anchor's region.
	WinnerInClass bool `json:"winner_in_class,omitempty"`
	// Refine is a number of GLVQ epochs on a second copy of the prototypes,
	// which then gives the labels. Everything else uses the first.
	Refine int  `json:"refine,omitempty"`
	Rule   Rule `json:"rule,omitempty"`
	// Segments, if set, groups the units as [Model.SegmentBy] does or, if it is [Auto], as
	// [Model.ChooseSegments] does. Linkage, Connected and Refits are those of [SegmentOptions].
	Segments  int     `json:"segments,omitempty"`
	Linkage   Linkage `json:"linkage,omitempty"`
	Connected bool    `json:"connected,omitempty"`
	Refits    int     `json:"-"`
	// Assessed, if set, is told how good the segments are, or the units that [Auto] chose.
	Assessed func(Assessment) `json:"-"`

	// Encoder, if set, holds the widths of a network's layers, such as 512, 128, 16. The network, a
	// decoder that mirrors it, and a map of the last layer's codes are then trained together, and saved as one model.
	// Epochs, BatchSize and Rate are those of their solver: by default 30, 128 and 0.003 falling to 0.
	Encoder []int `json:"encoder,omitempty"`
	// Jitter multiplies the random changes to the rows that train an Encoder: noise for a
	// table, and small shifts and tilts for images. It is 1 if nil.
	Jitter *float64 `json:"jitter,omitempty"`
	// Trainer must be layer.Trainer{} if there is an Encoder. Only a program that names it links gorgonia.
	Trainer Trainer `json:"-"`

	// Operator replaces the kind's own. Its updates run on the host.
	Operator Operator `json:"-"`

	// Backend is the CPU if nil. It never changes the model.
	Backend backend.Backend `json:"-"`
	// Checkpoint names a file that is rewritten as epochs end, and when an error or
	// the context ends the fit. Resume names one to go on from, with the same data
	// and settings, and is then the default Checkpoint. If both name one file, it
	// need not exist yet.
	Checkpoint string `json:"-"`
	Resume     string `json:"-"`
	// Progress is called after each epoch.
	Progress func(Progress) `json:"-"`
	// StepProgress is called during the other steps that can be long, with a few words that name each.
	StepProgress func(step string, done, total int) `json:"-"`
	// Notice is told what was chosen automatically, and what looks wrong.
	Notice func(string) `json:"-"`
}

// NeedsMemory names the setting, if there is one, that visits rows one by one
// and so needs them all in one process's memory. Anchor columns do too.
func (c Config) NeedsMemory() string {
	switch {
	case c.Kind == LVQ:
		return "LVQ"
	case c.Encoder != nil:
		return "an encoder"
	case c.Mode == Online || c.BatchSize > 0 || c.Rate != nil:
		return "the online mode"
	case c.Refine > 0:
		return "refining"
	case c.Operator != nil:
		return "an operator of your own"
	}
	return ""
}

// Progress reports an epoch.
type Progress struct {
	// Epoch counts from 1 in each run, up to Epochs at most.
	Epoch, Epochs int
	// Error is the quantization error on a fixed sample of the rows.
	Error float64
}
