package read

import (
	"hash/fnv"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// rowNumbers is the columns that give each row its target, its weight and its
// group. Each may be sniff.None.
type rowNumbers struct {
	target, weight, group int
	// targetApart names a target that is no column, but comes as labels would:
	// in a file or an array of its own, or at the start of each line.
	targetApart string
}

func (n rowNumbers) hasTarget() bool { return n.target != sniff.None || n.targetApart != "" }

// chooseRowNumbers finds the columns that the options name. The label must be known.
func (r *roles) chooseRowNumbers(choose *chooser, o Options) {
	r.targetApart = r.TargetArray
	if o.LabelsFile != "" {
		r.targetApart = o.wantedTarget()
	}
	r.target = sniff.None
	if r.targetApart == "" {
		r.target = choose.one(option.Target, o.Target, sniff.None)
	} else if o.Target != "" && r.Named && selector.Names(r.Names).Called(o.Target) != nil {
		choose.failf("both the column %s and "+option.LabelsFile+" would give the target: leave "+option.LabelsFile+" out, or give "+option.Target+" a new name", quote.List(o.Target))
	}
	r.weight = choose.one(option.RowWeights, o.Weights, sniff.None)
	r.group = choose.one(option.SplitBy, o.SplitBy, sniff.None)
	if o.wantedTarget() != "" && r.Label != sniff.None {
		// The format's own labels give way to a target.
		r.Unused = append(slices.Clone(r.Unused), r.Label)
		r.Label = sniff.None
	}
	names := []string{option.Label, option.Target, option.RowWeights, option.SplitBy}
	columns := []int{r.Label, r.target, r.weight, r.group}
	for at, j := range columns {
		if first := slices.Index(columns, j); j != sniff.None && first < at {
			choose.failf("%s and %s both name the column %s: give each its own", names[first], names[at], quote.List(r.Names[j]))
		}
	}
}

// numbersAt returns the values of the kth of the columns that were read as numbers.
func (c *contents) numbersAt(k int) []float64 {
	values := make([]float64, c.Rows)
	for i := range values {
		values[i] = c.Values.At(i*len(c.Tallies) + k)
	}
	return values
}

// addRowNumbers gives a description those of its targets, weights and groups that are columns.
func (c *contents) addRowNumbers(d *dataset.Description) error {
	if c.target != sniff.None {
		d.TargetColumn = c.Names[c.target]
		d.TargetValues = c.numbersAt(slices.Index(c.numeric(), c.target))
	}
	if c.group != sniff.None {
		d.GroupColumn = c.Names[c.group]
		d.Groups = c.groups()
	}
	if c.weight == sniff.None {
		return nil
	}
	d.WeightColumn = c.Names[c.weight]
	d.RowWeights = c.numbersAt(slices.Index(c.numeric(), c.weight))
	if i := slices.IndexFunc(d.RowWeights, func(weight float64) bool { return weight < 0 }); i >= 0 {
		return c.oneError([]columnFault{{format.NegativeWeight(sniff.Position{Row: i}, d.RowWeights[i]), c.weight}})
	}
	return nil
}

// groups hashes the cells, so that all parts, files and ranks number a group alike.
// Like categories, cells that differ only in letter case or spaces are one.
func (c *contents) groups() []float64 {
	const exactInFloat = 1<<53 - 1
	groups := make([]float64, c.Rows)
	hash := fnv.New64a()
	for i, cell := range c.Texts[c.group] {
		key := spelling.Key(cell)
		if key == "" {
			c.in.NoticeOnce("no group", "the rows that have nothing in %s are taken as one group", quote.List(c.Names[c.group]))
		}
		hash.Reset()
		_, _ = hash.Write([]byte(key))
		groups[i] = float64(hash.Sum64() & exactInFloat)
	}
	return groups
}

// targetFault finds the first cell that is neither a number nor a gap.
func (c *contents) targetFault(seen *sniff.Tally) (sniff.Fault, bool) {
	fault, found := seen.Fault(true)
	if word := seen[spelling.Word]; word.Count > 0 && fault.At == word.First {
		fault.Problem = "the target " + fault.Problem
		fault.Mend = "correct it, or list it in " + option.MissingValues
		if c.options.Like == nil {
			fault.Mend += "; a column of classes goes to " + option.Label
		}
	}
	return fault, found
}

// weightFault finds the first cell that is not a number.
func weightFault(seen *sniff.Tally) (sniff.Fault, bool) {
	fault, found := seen.Fault(false)
	if gap := seen[spelling.Missing]; gap.Count > 0 && fault.At == gap.First {
		fault.Problem = "the weight is missing"
		fault.Mend = format.MendWeight
	} else if word := seen[spelling.Word]; word.Count > 0 && fault.At == word.First {
		fault.Problem = "the weight " + fault.Problem
		fault.Mend = format.MendWeight
	}
	return fault, found
}

// targetsApart reads as numbers what would otherwise be the labels.
func (c *contents) targetsApart(file *format.Labels, ids []string) (targets []float64, err error) {
	cells, source := c.Labels, c.in.Name
	if file != nil {
		source = c.options.LabelsFile
		cells, err = file.Of(c.in, c.Part, ids)
		if err != nil {
			return nil, err
		}
	}
	targets = slices.Repeat([]float64{math.NaN()}, c.Rows)
	var seen sniff.Tally
	for i, cell := range cells {
		value, kind := spelling.Notation{}.Read([]byte(cell), c.markers)
		seen.Note(kind, sniff.Position{Row: c.First + i}, []byte(cell))
		if !c.markers.HasValue(value) {
			targets[i] = value
		}
	}
	if fault, found := c.targetFault(&seen); found {
		return nil, &dataset.Error{File: source, Row: fault.At.Row, Problem: fault.Problem + ": " + fault.Mend}
	}
	return targets, nil
}
