package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/internal/option"
)

// roles says what becomes of each of a source's columns.
type roles struct {
	sniff.Heading
	rowNumbers
	// features may still lose the columns that turn out to hold text, unless
	// they were chosen by name.
	features    []int
	chosen      bool
	categorical columnSet
	// found is the categorical columns that no option named. Until the first part
	// has been judged, it is all that may be such.
	found   columnSet
	anchors []int
	keep    []int
}

type columnSet map[int]bool

func setOf(columns ...int) columnSet {
	set := columnSet{}
	for _, j := range columns {
		set[j] = true
	}
	return set
}

func (s columnSet) has(j int) bool { return s[j] }

// numeric lists the columns to read as numbers: the features, then the anchors, the target and the weight.
func (r *roles) numeric() []int {
	columns := slices.Concat(r.features, r.anchors, []int{r.target, r.weight})
	return slices.DeleteFunc(columns, func(j int) bool { return j == sniff.None })
}

// besideFeatures lists the columns with a role that keeps them from being features. Some may be sniff.None.
func (r *roles) besideFeatures() []int {
	return append([]int{r.Label, r.ID, r.target, r.weight, r.group}, r.anchors...)
}

// textual lists the columns to read as text.
func (r *roles) textual() []int {
	wanted := setOf(append([]int{r.Label, r.ID, r.group}, r.keep...)...)
	return slices.DeleteFunc(r.all(), func(j int) bool { return !wanted[j] && !r.categorical[j] })
}

func (r *roles) all() []int { return upTo(len(r.Names)) }

func upTo(count int) []int {
	columns := make([]int, count)
	for j := range columns {
		columns[j] = j
	}
	return columns
}

// chooser resolves the options' selectors, and keeps the first error.
type chooser struct {
	in    *input.File
	names selector.Names
	err   error
}

func (c *chooser) fail(name string, err error) {
	if err != nil {
		c.failf("%s: %v", name, err)
	}
}

func (c *chooser) failf(format string, args ...any) {
	if c.err == nil {
		c.err = c.in.Errorf(0, format, args...)
	}
}

func (c *chooser) one(name, wanted string, otherwise int) int {
	if wanted == "" {
		return otherwise
	}
	j, err := c.names.One(wanted)
	c.fail(name, err)
	return j
}

func (c *chooser) list(name string, wanted []string) []int {
	columns, err := c.names.List(wanted)
	c.fail(name, err)
	return columns
}

// assignRoles takes columns that hold text although their first rows do not show it.
func assignRoles(in *input.File, o Options, lateText []int, h sniff.Heading, top *sniff.FirstRows) (*roles, error) {
	if h.LabelArray != "" {
		o.Label = "" // It named that array, not a column.
	}
	if len(h.Names) > input.MaxColumns {
		return nil, in.Errorf(0, "there are %d columns and the limit is %d: give a row for each sample", len(h.Names), input.MaxColumns)
	}
	if like := o.Like; like != nil && !h.Named && len(h.Names) == len(like.SourceColumns) && len(h.Names) > len(like.Columns) {
		h.Names, h.Named = like.SourceColumns, true
	}
	choose := chooser{in: in, names: h.Names}
	r := &roles{Heading: h, chosen: len(o.Columns) > 0 || o.Like != nil}
	r.Label, r.ID = choose.one(option.Label, o.Label, h.Label), choose.one(option.ID, o.ID, h.ID)
	r.chooseRowNumbers(&choose, o)
	r.anchors = choose.list(option.AnchorColumns, o.AnchorColumns)
	r.keep = r.all()
	if !slices.Equal(o.Keep, []string{"all"}) {
		r.keep = choose.list(option.Keep, o.Keep)
	}
	columns, ignored := choose.list(option.Columns, o.Columns), choose.list(option.Ignore, o.Ignore)
	categorical := choose.list(option.Categorical, o.namedCategorical())
	if choose.err != nil {
		return nil, choose.err
	}
	r.features = slices.Clone(columns)
	if columns == nil {
		r.features = slices.DeleteFunc(r.all(), setOf(slices.Concat(r.Unused, h.Index)...).has)
	}
	r.features = append(r.features, slices.DeleteFunc(slices.Clone(categorical), setOf(r.features...).has)...)
	r.features = slices.DeleteFunc(r.features, setOf(slices.Concat(ignored, r.besideFeatures())...).has)
	if o.Like != nil {
		matcher := modelMatcher{in: in, like: o.Like, top: top, narrowed: len(o.Columns)+len(o.Ignore) > 0}
		if name := o.wantedTarget(); !r.hasTarget() && !slices.ContainsFunc(choose.names.Called(name), setOf(ignored...).has) {
			matcher.target = name
		}
		if name := o.Like.WeightColumn; o.LikeWeights && !slices.ContainsFunc(choose.names.Called(name), setOf(ignored...).has) {
			matcher.weight = name
		}
		err := matcher.follow(r)
		if o.KeepOthers {
			r.keep = slices.DeleteFunc(r.all(), setOf(r.features...).has)
		}
		return r, err
	}
	r.categorical = setOf(categorical...)
	if o.findsCategories() {
		r.suspectCategories(top, setOf(slices.Concat(h.Nominal, lateText)...))
	}
	if top != nil && !r.featuresAreAnImage(o.ImageShape) {
		r.leaveOutIDs(in, top, setOf(slices.Concat(columns, ignored, categorical, r.Unused, r.besideFeatures())...))
	}
	if len(r.features) == 0 {
		return nil, in.Errorf(0, "no column is left to train on among %s: check "+option.Columns+", "+option.Ignore+" and "+option.Separator, quote.List(h.Names...))
	}
	return r, r.checkDistinctNames(in)
}

// checkDistinctNames makes sure that a later file can be matched by name.
func (r *roles) checkDistinctNames(in *input.File) error {
	first := map[string]int{}
	for _, j := range r.features {
		if other, seen := first[r.Names[j]]; seen {
			return bothCalled(in, r.Names[j], other, j)
		}
		first[r.Names[j]] = j
	}
	return nil
}

func bothCalled(in *input.File, name string, first, second int) error {
	return in.Errorf(0, "columns %d and %d are both called %s: rename one, or leave it out with "+option.Ignore+" pos:%[2]d", first+1, second+1, quote.List(name))
}
