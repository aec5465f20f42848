package figure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/describe"
	"github.com/topolearn/topolearn/engine/stm"
)

// mostClusters is the most that a profile shows: those with the most rows.
const mostClusters = 30

// clusterProfile compares a map's clusters: its segments or, for k-means without any, its units.
type clusterProfile struct {
	// noun is "segment" or "unit", and source says what the values are taken from.
	noun, source string
	columns      []dataset.Column
	overall      describe.Summary
	// clusters leaves out those without rows. count is how many there were before any was cut for room.
	clusters []cluster
	count    int
}

type cluster struct {
	name string
	// index is its place in clusterNames.
	index    int
	share    float64
	summary  describe.Summary
	sentence string
	// typical indexes the data's rows.
	typical []int
}

func (s *survey) clusterNoun() string {
	if s.model.Segments() == nil {
		return "unit"
	}
	return "segment"
}

// clusterNames also returns each unit's index among them.
func (s *survey) clusterNames() (names []string, ofUnits []int) {
	names = s.model.Segments()
	indices := map[string]int{}
	for index, name := range names {
		indices[name] = index
	}
	for index, unit := range s.units {
		if unit.Segment == "" {
			names = append(names, strconv.Itoa(index))
			ofUnits = append(ofUnits, index)
		} else {
			ofUnits = append(ofUnits, indices[unit.Segment])
		}
	}
	return names, ofUnits
}

// numberedUnits gives the units of k-means the names and colours that its profile does. It is nil for any other map.
func (s *survey) numberedUnits() *layer {
	if !s.model.Clusters() || s.model.Segments() != nil || len(s.units) > mostClusters {
		return nil
	}
	names, _ := s.clusterNames()
	return namedLayer("Unit", "Each unit is one group of rows.", names, len(names), strconv.Itoa)
}

// clusterProfile describes the data's rows if there are any, and otherwise the prototypes.
func (s *survey) clusterProfile(ctx context.Context) (*clusterProfile, error) {
	if !s.model.Clusters() {
		return nil, errNoSegments
	}
	if s.data == nil {
		return s.profileOfPrototypes(), nil
	}
	profile, err := s.model.Profile(ctx, s.data, stm.ProfileOptions{BySegment: s.model.Segments() != nil, Detailed: true, Backend: s.device})
	if err != nil {
		return nil, err
	}
	if profile.Overall == nil {
		return nil, s.data.Errorf(-1, "every row lacks a value, so there is nothing to profile")
	}
	names, _ := s.clusterNames()
	p := &clusterProfile{noun: s.clusterNoun(), source: "the " + s.rowsName(), columns: profile.Columns, overall: summaryOf(*profile.Overall)}
	for _, group := range profile.Groups {
		index := group.Unit
		if index < 0 {
			index = slices.Index(names, group.Segment)
		}
		p.clusters = append(p.clusters, cluster{names[index], index, group.Share, summaryOf(group), group.Details.Summary, group.Details.TypicalRows})
	}
	p.keepLargest()
	return p, nil
}

func summaryOf(group stm.Group) describe.Summary {
	summary := describe.Summary{Weight: float64(group.Rows)}
	for j, value := range group.Values {
		summary.Columns = append(summary.Columns, describe.ColumnSummary{Typical: value, Shares: group.Details.Shares[j], Deviation: group.Details.Deviations[j]})
	}
	return summary
}

func (p *clusterProfile) keepLargest() {
	p.count = len(p.clusters)
	slices.SortStableFunc(p.clusters, func(a, b cluster) int { return cmp.Compare(b.share, a.share) })
	p.clusters = p.clusters[:min(p.count, mostClusters)]
	slices.SortFunc(p.clusters, func(a, b cluster) int { return a.index - b.index })
}

// cutWords is a further sentence if keepLargest left clusters out, and otherwise empty.
func (p *clusterProfile) cutWords() string {
	if len(p.clusters) == p.count {
		return ""
	}
	return fmt.Sprintf(" These are the %d largest of %s.", len(p.clusters), counted(p.count, p.noun))
}

func (p *clusterProfile) compare(c cluster) describe.Comparison {
	return describe.Comparison{Columns: p.columns, Group: c.summary, Overall: p.overall}
}
