package stm

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/describe"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/engine/internal/weights"
)

// ProfileOptions says how [Model.Profile] groups rows.
type ProfileOptions struct {
	// BySegment groups rows by their winner's segment, not by their winner.
	BySegment bool
	// Within names a kept column, such as a sample or a month, whose values are
	// each profiled apart. It may also be [WithinFile].
	Within string
	// Detailed adds the Overall group, and gives each group its Details.
	Detailed bool
	// Backend is the CPU if nil.
	Backend backend.Backend
}

// Profile describes the rows that each unit or segment wins.
type Profile struct {
	// Within is the name of the column that ProfileOptions.Within chose.
	Within string
	// Columns are the model's, then the label and the data's other kept columns.
	// Those with categories are described by their commonest one.
	Columns []dataset.Column
	// LeftOut names the kept columns of ids, dates or free text, which have no commonest value.
	LeftOut []string `json:",omitempty"`
	// Groups holds those that have rows.
	Groups []Group
	// Overall describes all the rows together. It is nil unless the profile is Detailed.
	Overall *Group `json:",omitempty"`
}

// Group is one line of a Profile.
type Group struct {
	// Within is the value of ProfileOptions.Within.
	Within string
	// Unit is -1 in a profile by segment.
	Unit    int
	Segment string
	// Rows counts each row for its weight, rounded.
	Rows int
	// Share is Rows over all the rows that have the same Within.
	Share float64
	// Values holds each column's mean, or the index of its commonest category;
	// NaN where no row has a value.
	Values []float64
	// Details is nil unless the profile is Detailed.
	Details *Details `json:",omitempty"`
}

var errNoSegments = errors.New("the map has no segments: make some with the segment command, or profile it by unit")

// Profile describes the groups that the map makes of some rows, in their
// original units and with the columns that it was not trained on.
func (m *Model) Profile(ctx context.Context, data *dataset.Dataset, options ProfileOptions) (Profile, error) {
	if options.BySegment && m.description.Segments == nil {
		return Profile{}, errNoSegments
	}
	within, err := withinColumn(data, options.Within)
	if err != nil {
		return Profile{}, err
	}
	a, err := m.assign(ctx, data, options.Backend, false)
	if err != nil {
		return Profile{}, err
	}
	type key struct {
		within string
		group  int
	}
	groupOf := countTo(len(m.hits))
	if options.BySegment {
		groupOf = m.groupOfUnits()
	}
	table := describe.New(a.data, within.Name)
	members, totals := map[key][]int{}, map[string]float64{}
	counted := a.counted()
	for _, i := range counted {
		k := key{within.Cells[i], groupOf[a.Winners[i]]}
		members[k] = append(members[k], i)
		totals[k.within] += weights.Of(a.data, i)
	}
	profile := Profile{Within: within.Name, Columns: table.Columns, LeftOut: table.LeftOut}
	var detail *detailing
	if options.Detailed && len(counted) > 0 {
		detail = m.newDetailing(a, table, counted, groupOf)
		profile.Overall = detail.overallGroup(counted)
	}
	for _, k := range slices.SortedFunc(maps.Keys(members), func(a, b key) int { return cmp.Or(spelling.Compare(a.within, b.within), a.group-b.group) }) {
		if err := ctx.Err(); err != nil {
			return Profile{}, err
		}
		rows := members[k]
		summary := table.Summarise(rows)
		group := newGroup(summary, totals[k.within])
		group.Within = k.within
		group.Segment = m.segment(int(a.Winners[rows[0]]))
		if !options.BySegment {
			group.Unit = k.group
		}
		if detail != nil {
			group.Details = detail.of(k.group, rows, summary, group.Share)
		}
		profile.Groups = append(profile.Groups, group)
	}
	return profile, nil
}

// newGroup describes some rows, out of a total weight.
func newGroup(summary describe.Summary, total float64) Group {
	return Group{Unit: -1, Rows: weights.Count(summary.Weight), Share: summary.Weight / total, Values: summary.Typical()}
}

// counted lists the rows that have a winner and some weight.
func (a *assignment) counted() []int {
	return slices.DeleteFunc(countTo(len(a.skipped)), func(i int) bool { return a.skipped[i] || weights.Of(a.data, i) == 0 })
}

// keptColumn returns a column of empty cells for an empty name.
func keptColumn(data *dataset.Dataset, name string) (dataset.TextColumn, error) {
	if name == "" {
		return dataset.TextColumn{Cells: make([]string, data.Len())}, nil
	}
	var names selector.Names
	for _, column := range data.Kept() {
		names = append(names, column.Name)
	}
	j, err := names.One(name)
	if err != nil {
		return dataset.TextColumn{}, data.Errorf(-1, "%v", err)
	}
	return data.Kept()[j], nil
}
