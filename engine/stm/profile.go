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
)

// ProfileOptions says how [Model.Profile] groups rows.
type ProfileOptions struct {
	// BySegment groups rows by their winner's segment, not by their winner.
	BySegment bool
	// Within names a kept column, such as a sample or a month, whose values are
	// each profiled apart.
	Within string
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
	// Groups holds those that have rows.
	Groups []Group
}

// Group is one line of a Profile.
type Group struct {
	// Within is the value of ProfileOptions.Within.
	Within string
	// Unit is -1 in a profile by segment.
	Unit    int
	Segment string
	Rows    int
	// Share is Rows over all the rows that have the same Within.
	Share float64
	// Values holds each column's mean, or the index of its commonest category;
	// NaN where no row has a value.
	Values []float64
}

// Profile describes the groups that the map makes of some rows, in their
// original units and with the columns that it was not trained on.
func (m *Model) Profile(ctx context.Context, data *dataset.Dataset, options ProfileOptions) (Profile, error) {
	segments := m.Segments()
	if options.BySegment && segments == nil {
		return Profile{}, errors.New("the map has no segments: make some with the segment command, or profile it by unit")
	}
	within, err := keptColumn(data, options.Within)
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
		for unit := range groupOf {
			groupOf[unit] = slices.Index(segments, m.segment(unit))
		}
	}
	members, totals := map[key][]int{}, map[string]int{}
	for i, unit := range a.Winners {
		if k := (key{within.Cells[i], groupOf[unit]}); !a.skipped[i] {
			members[k] = append(members[k], i)
			totals[k.within]++
		}
	}
	table := describe.New(a.data, within.Name)
	profile := Profile{Within: within.Name, Columns: table.Columns}
	for _, k := range slices.SortedFunc(maps.Keys(members), func(a, b key) int { return cmp.Or(spelling.Compare(a.within, b.within), a.group-b.group) }) {
		rows := members[k]
		group := Group{Within: k.within, Unit: -1, Rows: len(rows), Share: float64(len(rows)) / float64(totals[k.within]), Values: table.Typical(rows)}
		group.Segment = m.segment(int(a.Winners[rows[0]]))
		if !options.BySegment {
			group.Unit = k.group
		}
		profile.Groups = append(profile.Groups, group)
	}
	return profile, nil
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
