package smnn

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/parallel"
)

// Method is the rule that gives a row its coordinates.
type Method string

// The methods.
const (
	// Local takes the blend of vertices that best trades closeness to the row
	// against the vertices' own distance from it. They make a Delaunay face.
	Local Method = "local"
	// Paper takes barycentric coordinates inside the support's hull. Outside, it
	// takes those in the simplex of a hull facet and a point on a sphere.
	Paper Method = "paper"
	// Fixed is the untrained network of the paper's section 2.4: a polytope round
	// the data has corners of the class Unknown, and the output is ξ·P itself.
	Fixed Method = "fixed"
)

// Unknown is the class that the Fixed method gives to the space round the data.
const Unknown = "unknown"

// NoEpochs is the Config.Epochs that keeps the starting weights.
const NoEpochs = -1

// Config says what to train. Zero values are good defaults, and
// [Model.Settings] returns what they became.
type Config struct {
	Method Method `json:"method"`
	// Preparation, under Local, leads on to a space that is learnt from a table's
	// answers, unless it names a scale, weights or components.
	Preparation dataset.Preparation `json:"preparation"`
	// Pipeline, from a model's Pipeline method, is used as it is, in place of a Preparation.
	Pipeline *prepare.Pipeline `json:"-"`
	Support  Support           `json:"support"`
	// ClassWeights multiplies the weights of the rows of some classes. Balanced instead
	// gives every class the same total weight.
	ClassWeights map[string]float64 `json:"class_weights,omitempty"`
	Balanced     bool               `json:"balanced,omitempty"`
	// Locality, for Local, is the price λ of a far vertex: a large one tends to
	// the nearest row alone, and 0 gives Delaunay coordinates inside the hull.
	// It is 0.2 in a learnt space, and else whichever of 0.03, 0.1 and 0.3 best predicts rows that are left out.
	Locality *float64 `json:"locality,omitempty"`
	// Radius, for Paper and Fixed, is that of the sphere round the data, in scaled
	// space: 1.5 times the farthest row's distance from the centre.
	Radius float64 `json:"radius,omitempty"`

	// Epochs is 20 for Local and 50 for Paper. A learnt space gives the weights
	// without any, unless Epochs, Rate or BatchSize is set.
	Epochs int `json:"epochs"`
	// Rate is the size of a step: 0.1 throughout.
	Rate *stm.Schedule `json:"rate,omitempty"`
	// BatchSize is the rows of a step: a sixteenth of them for Local, and 1 for
	// Paper, which is its Algorithm 2. Steps of one row stay on the CPU.
	BatchSize int    `json:"batch_size,omitempty"`
	Seed      uint64 `json:"seed"`

	// Backend is the CPU if nil.
	Backend backend.Backend `json:"-"`
	// Checkpoint and Resume are as in [stm.Config]. They keep the weights and the
	// epochs that are over; the support and the coordinates are found again.
	Checkpoint string `json:"-"`
	Resume     string `json:"-"`
	// Progress is called while rows get their coordinates, and after each epoch.
	Progress func(Progress) `json:"-"`
	// StepProgress is called during the other steps that can be long, with a few words that name each.
	StepProgress func(step string, done, total int) `json:"-"`
	// Notice is told what was chosen automatically, and what looks wrong.
	Notice func(string) `json:"-"`
}

// Progress reports on training.
type Progress struct {
	// Located counts the distinct rows that have their coordinates, out of Rows.
	Located, Rows int
	// Epoch counts from 1 up to Epochs. It is 0 until every row is located.
	Epoch, Epochs int
	// Error is the epoch's mean cross-entropy, or squared error for a target.
	Error float64
}

// SupportRule is a way to choose the vertices.
type SupportRule string

// The rules. Whichever is taken, every labelled row trains the weights.
const (
	// SupportAuto is SupportAll while that is affordable, and else SupportMedoids.
	SupportAuto SupportRule = "auto"
	SupportAll  SupportRule = "all"
	// SupportMedoids takes, in each class, the rows nearest its k-means centres.
	SupportMedoids SupportRule = "medoids"
	// SupportNet takes rows at least Epsilon apart, that leave none farther off.
	SupportNet    SupportRule = "net"
	SupportRandom SupportRule = "random"
	// SupportBoundary takes the rows with a Delaunay neighbour of another class,
	// as in the paper's Lemma 3. It needs the whole triangulation.
	SupportBoundary SupportRule = "boundary"
	// SupportGiven takes Support.Rows, and SupportMap the units of Support.Map.
	SupportGiven SupportRule = "file"
	SupportMap   SupportRule = "map"
)

// Support says which points become the vertices.
type Support struct {
	// Rule may be left out if Rows or Map is set, and is otherwise SupportAuto.
	Rule SupportRule `json:"rule"`
	// Count, or else Share of the distinct rows, sizes a support of medoids or
	// random rows. The default is a share of 0.1.
	Count int     `json:"count,omitempty"`
	Share float64 `json:"share,omitempty"`
	// Epsilon is the spacing of a net, in scaled space.
	Epsilon float64 `json:"epsilon,omitempty"`
	// Rows are labelled points of your own, in original units.
	Rows *dataset.Dataset `json:"-"`
	// Map was trained with labels, on the same columns.
	Map *stm.Model `json:"-"`
}

const (
	defaultRate    = 0.1
	localEpochs    = 20
	paperEpochs    = 50
	batchesInEpoch = 16
)

// resolveTraining fills in the epochs, the batch size and the rate.
func (c *Config) resolveTraining(rows int) {
	switch c.Method {
	case Fixed:
		c.Epochs = NoEpochs
		return
	case Paper:
		c.Epochs = cmp.Or(c.Epochs, paperEpochs)
		c.BatchSize = cmp.Or(c.BatchSize, 1)
	default:
		c.Epochs = cmp.Or(c.Epochs, localEpochs)
		c.BatchSize = cmp.Or(c.BatchSize, (rows+batchesInEpoch-1)/batchesInEpoch)
	}
	c.Rate = cmp.Or(c.Rate, &stm.Schedule{Start: defaultRate, End: defaultRate})
}

func (c Config) threads() int { return parallel.Threads(c.Backend) }

func (c Config) noticef(format string, args ...any) {
	if c.Notice != nil {
		c.Notice(fmt.Sprintf(format, args...))
	}
}

func (c Config) report(progress Progress) {
	if c.Progress != nil {
		c.Progress(progress)
	}
}

// The steps that StepProgress is told of.
const (
	stepSupport  = "choosing the support"
	stepLocality = "choosing the locality"
	stepScoring  = "training again to score"
)

func (c Config) reportStep(step string, done, total int) {
	if c.StepProgress != nil {
		c.StepProgress(step, done, total)
	}
}

// saved returns a copy of the settings that shares nothing and holds no device.
func (c Config) saved() Config {
	c.Support.Rows, c.Support.Map = nil, nil
	c.Progress, c.StepProgress, c.Notice = nil, nil, nil
	c.Checkpoint, c.Resume = "", ""
	c.Backend = nil
	c.Pipeline = nil
	c.ClassWeights = maps.Clone(c.ClassWeights)
	c.Preparation = prepare.CloneSettings(c.Preparation)
	if c.Locality != nil {
		c.Locality = new(*c.Locality)
	}
	if c.Rate != nil {
		c.Rate = new(*c.Rate)
	}
	return c
}
