package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/internal/option"
)

// roles says what becomes of each of a source's columns.
type roles struct {
	heading
	// features may still lose the columns that turn out to hold text, unless
	// they were chosen by name.
	features    []int
	chosen      bool
	categorical columnSet
	anchors     []int
	keep        []int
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

// numeric lists the columns to read as numbers: the features, then the anchors.
func (r *roles) numeric() []int { return slices.Concat(r.features, r.anchors) }

// textual lists the columns to read as text.
func (r *roles) textual() []int {
	wanted := setOf(append([]int{r.label, r.id}, r.keep...)...)
	return slices.DeleteFunc(r.all(), func(j int) bool { return !wanted[j] && !r.categorical[j] })
}

func (r *roles) all() []int {
	columns := make([]int, len(r.names))
	for j := range columns {
		columns[j] = j
	}
	return columns
}

// chooser resolves the options' selectors, and keeps the first error.
type chooser struct {
	in    *input
	names selector.Names
	err   error
}

func (c *chooser) fail(flag string, err error) {
	if c.err == nil && err != nil {
		c.err = c.in.errorf(0, "%s: %v", flag, err)
	}
}

func (c *chooser) one(flag, wanted string, otherwise int) int {
	if wanted == "" {
		return otherwise
	}
	j, err := c.names.One(wanted)
	c.fail(flag, err)
	return j
}

func (c *chooser) list(flag string, wanted []string) []int {
	columns, err := c.names.List(wanted)
	c.fail(flag, err)
	return columns
}

func (in *input) assignRoles(h heading, top *firstRows) (*roles, error) {
	o := in.options
	if len(h.names) > maxColumns {
		return nil, in.errorf(0, "there are %d columns and the limit is %d: give a row for each sample", len(h.names), maxColumns)
	}
	if like := o.Like; like != nil && !h.named && len(h.names) == len(like.SourceColumns) && len(h.names) > len(like.Columns) {
		h.names, h.named = like.SourceColumns, true
	}
	choose := chooser{in: in, names: h.names}
	r := &roles{heading: h, chosen: len(o.Columns) > 0 || o.Like != nil}
	r.label, r.id = choose.one(option.Label, o.Label, h.label), choose.one(option.ID, o.ID, h.id)
	r.anchors = choose.list(option.AnchorColumns, o.AnchorColumns)
	r.keep = r.all()
	if !slices.Equal(o.Keep, []string{"all"}) {
		r.keep = choose.list(option.Keep, o.Keep)
	}
	columns, ignored := choose.list(option.Columns, o.Columns), choose.list(option.Ignore, o.Ignore)
	categorical := choose.list(option.Categorical, o.Categorical)
	if choose.err != nil {
		return nil, choose.err
	}
	r.features = slices.Clone(columns)
	if columns == nil {
		r.features = slices.DeleteFunc(r.all(), setOf(slices.Concat(h.unused, h.index)...).has)
	}
	r.features = append(r.features, slices.DeleteFunc(slices.Clone(categorical), setOf(r.features...).has)...)
	r.features = slices.DeleteFunc(r.features, setOf(slices.Concat(ignored, r.anchors, []int{r.label, r.id})...).has)
	if o.Like != nil {
		return r, in.followModel(r, top)
	}
	r.categorical = setOf(categorical...)
	in.leaveOutIDs(r, top, setOf(slices.Concat(columns, ignored, categorical, r.anchors, h.unused, []int{r.label, r.id})...))
	if len(r.features) == 0 {
		return nil, in.errorf(0, "no column is left to train on among %s: check "+option.Columns+", "+option.Ignore+" and "+option.Separator, quote.List(h.names...))
	}
	return r, in.checkDistinctNames(r)
}

// checkDistinctNames makes sure that a later file can be matched by name.
func (in *input) checkDistinctNames(r *roles) error {
	first := map[string]int{}
	for _, j := range r.features {
		if other, seen := first[r.names[j]]; seen {
			return in.errorf(0, "columns %d and %d are both called %s: rename one, or leave it out with "+option.Ignore+" pos:%[2]d",
				other+1, j+1, quote.List(r.names[j]))
		}
		first[r.names[j]] = j
	}
	return nil
}
