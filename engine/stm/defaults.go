package stm

import (
	"cmp"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

const (
	lvqBatchSize = 100
	// mostCells limits units x features and units x classes, the two tables
	// whose size a setting can blow up.
	mostCells = 1 << 28
)

// The rates at which each rule does well on images and tables alike.
var (
	mapRate    = Schedule{0.5, 0.01}
	kMeansRate = Schedule{0.1, 0.001}
	glvqRate   = Schedule{0.1, 0}
	lvq1Rate   = Schedule{0.01, 0}
)

func (c Config) noticef(format string, args ...any) {
	if c.Notice != nil {
		c.Notice(fmt.Sprintf(format, args...))
	}
}

// resolveKind fills in what must be known before the rows are prepared.
func (c *Config) resolveKind(data *dataset.Dataset) error {
	labelled, anchored := data.Classes() != nil, len(data.AnchorValues()) > 0
	targeted := data.TargetValues() != nil
	if c.Kind == "" {
		c.Kind = SOM
		if labelled || anchored || targeted || c.Anchors != nil {
			c.Kind = STM
		}
	}
	if err := c.resolveInit(data); err != nil {
		return err
	}
	c.Metric = cmp.Or(c.Metric, Euclidean)
	asked, suited := c.Preparation.Scale, metrics[c.Metric].Scale
	if suited != "" && c.Pipeline == nil && (asked == "" || asked == dataset.ScaleAuto) {
		c.Preparation.Scale = suited
		c.noticef("scale: %s (%s distance)", suited, c.Metric)
	}
	switch {
	case c.Kind == STM && !labelled && !anchored && !targeted:
		return data.Errorf(-1, "an STM needs labels: name their column with "+option.Label+" or their file with "+option.LabelsFile+", or give "+option.Target+", or train a SOM")
	case targeted && c.Anchors != nil:
		return data.Errorf(-1, "a target has no classes to anchor: drop "+option.Anchors)
	case !labelled && (c.Kind == LVQ || c.Refine > 0):
		return data.Errorf(-1, "LVQ and refining need labels: name their column with "+option.Label+" or their file with "+option.LabelsFile)
	case c.Kind == STM && anchored && (c.Anchors != nil || c.WinnerInClass):
		return data.Errorf(-1, "with an anchor for each row, classes have no anchors or regions: drop "+option.Anchors+" and "+option.WinnerInClass)
	}
	return c.Validate()
}

// resolveSize chooses the grid or the number of units.
func (c *Config) resolveSize(rows, features, classes, anchorColumns int) error {
	switch {
	case c.onGrid() && c.Grid.Rows == 0:
		c.sizeGrid(defaultSide(rows, classes), rows, anchorColumns)
	case c.onGrid() || c.Units > 0:
	case c.Prototypes != nil:
		c.Units = c.Prototypes.Len()
	case c.Kind == LVQ:
		c.Units = classes * max(1, min(10, int(math.Sqrt(float64(rows/classes))/2)))
		c.noticef("units: %d, for %d classes", c.Units, classes)
	default:
		c.Units = cmp.Or(classes, min(8, rows))
		c.noticef("units: %d", c.Units)
	}
	if c.onGrid() {
		c.Units = c.Grid.Units()
	}
	if c.Units*max(features, classes) > mostCells {
		return fmt.Errorf("%d units by %d features or %d classes are past the limit of %d values: use fewer units", c.Units, features, classes, mostCells)
	}
	if c.Segments > c.Units {
		return fmt.Errorf("%d units cannot make %d segments: ask for fewer", c.Units, c.Segments)
	}
	return c.Validate()
}

// sizeGrid makes the grid a square of some side, or its like in other dimensions.
func (c *Config) sizeGrid(side, rows, anchorColumns int) {
	if c.Grid.Hex && c.Grid.Torus {
		side += side % 2
	}
	c.Grid.Rows, c.Grid.Columns = side, side
	// Anchor columns need an axis each.
	if c.Kind == STM && anchorColumns == 1 {
		c.Grid.Rows, c.Grid.Columns = 1, 2*side
	} else if edge := 2 + side/4; c.Kind == STM && anchorColumns == 3 {
		c.Grid.Rows, c.Grid.Columns, c.Grid.Layers = edge, edge, edge
	}
	c.noticef("grid: %v, for %d rows", c.Grid, rows)
}

// defaultSide gives about 5·√rows units, the SOM Toolbox's rule, up to 40x40,
// and at least four for each class.
func defaultSide(rows, classes int) int {
	byRows := min(40, math.Round(math.Sqrt(5*math.Sqrt(float64(rows)))))
	return int(max(byRows, math.Ceil(math.Sqrt(float64(4*classes)))))
}

// resolveTraining fills in the start and the steps.
func (c *Config) resolveTraining() {
	start := StartRandom
	rate := mapRate
	batchSize := 1
	switch c.Kind {
	case KMeans:
		start, rate = StartKMeansPlusPlus, kMeansRate
		c.Tolerance = cmp.Or(c.Tolerance, 1e-4)
	case SOM:
		if c.Restarts <= 1 {
			start = StartPCA
		}
	case LVQ:
		c.Rule = cmp.Or(c.Rule, GLVQ)
		rate = glvqRate
		batchSize = lvqBatchSize
		if c.Rule == LVQ1 {
			rate = lvq1Rate
		}
	}
	if c.Prototypes != nil {
		start = StartGiven
	}
	c.Start = cmp.Or(c.Start, start)
	c.Restarts = max(1, c.Restarts)
	c.Tolerance = cmp.Or(c.Tolerance, NoTolerance)

	if c.Kind == LVQ || c.BatchSize > 0 || c.Rate != nil {
		c.Mode = Online
	}
	c.Mode = cmp.Or(c.Mode, Batch)
	if c.Mode == Online {
		c.BatchSize, c.Rate = cmp.Or(c.BatchSize, batchSize), cmp.Or(c.Rate, &rate)
	}
	if c.Kind == KMeans && c.Mode == Batch {
		c.Epochs = cmp.Or(c.Epochs, 300)
	}
	c.Epochs = cmp.Or(c.Epochs, 20)
	if c.Restarts > 1 && c.Mode == Batch && (c.Start == StartPCA || c.Start == StartGiven) {
		c.Restarts = 1
		c.noticef("warning: every batch run from this start is the same, so there is only one: restart from random rows instead")
	}
}

// stopsWhenStill says that no schedule has to run its course, so training may end early.
func (c Config) stopsWhenStill() bool {
	return cmp.Or(c.Sigma, &Schedule{}).constant() && cmp.Or(c.Rate, &Schedule{}).constant()
}

// dropIdleTolerance warns of a tolerance that was asked for and cannot act.
func (c *Config) dropIdleTolerance(asked bool) {
	if c.stopsWhenStill() {
		return
	}
	c.Tolerance = NoTolerance
	if asked {
		c.noticef("warning: the tolerance has no effect, since a changing sigma or rate runs its course: give each one number to stop early")
	}
}

// resolveNeighbourhood fills in the radii. spacing is the distance between an
// STM's anchors.
func (c *Config) resolveNeighbourhood(rows int, spacing float64) {
	c.Kernel = cmp.Or(c.Kernel, Gaussian)
	// With more units than rows, a narrow neighbourhood would leave gaps.
	end := 0.5 * max(1, math.Sqrt(float64(c.Units)/float64(rows)))
	start := 0.3 * c.Grid.longestSide()
	if c.Kind == STM {
		start = 0.5 * spacing
	}
	sigma := Schedule{max(start, end), end}
	if c.Kernel == Bubble {
		// A Gaussian's weight reaches to about twice its sigma.
		sigma = Schedule{2 * sigma.Start, 2 * sigma.End}
	}
	c.Sigma = cmp.Or(c.Sigma, &sigma)
}
