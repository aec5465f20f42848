package figure

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// pageProfile describes each segment.
type pageProfile struct {
	Meaning string           `json:"meaning"`
	Columns []dataset.Column `json:"columns"`
	Groups  []pageGroup      `json:"groups"`
}

// pageGroup has no Rows if they are redacted.
type pageGroup struct {
	Name   string  `json:"name"`
	Colour string  `json:"colour"`
	Rows   int     `json:"rows"`
	Share  float64 `json:"share"`
	Values numbers `json:"values"`
	Shades []byte  `json:"shades,omitempty"`
}

// segmentProfile is nil for a map without segments.
func (s *survey) segmentProfile(ctx context.Context, schema pageSchema) (page *pageProfile, err error) {
	segments := s.model.Segments()
	if segments == nil {
		return nil, nil
	}
	var profile stm.Profile
	page = &pageProfile{Meaning: "Each column's mean or commonest value among the " + s.rowsName() + "."}
	if s.data == nil {
		profile, page.Meaning = s.prototypeProfile(), "Each column's mean or commonest value among the prototypes, weighted by their training rows."
	} else if profile, err = s.model.Profile(ctx, s.data, stm.ProfileOptions{BySegment: true, Backend: s.device}); err != nil {
		return nil, err
	}
	own := len(s.model.Schema().Columns)
	var shown []int
	for j, column := range profile.Columns {
		if j < own && schema.images == nil || j >= own && len(column.Categories) <= mostInLegend {
			shown, page.Columns = append(shown, j), append(page.Columns, column)
		}
	}
	for _, group := range profile.Groups {
		g := pageGroup{Name: group.Segment, Colour: cssColour(categoryColour(slices.Index(segments, group.Segment))), Rows: group.Rows, Share: group.Share}
		for _, j := range shown {
			g.Values = append(g.Values, group.Values[j])
		}
		if schema.images != nil {
			g.Shades = schema.images.shades(group.Values[:own])
		}
		page.Groups = append(page.Groups, g)
	}
	return page, nil
}

// prototypeProfile stands in for the training rows' profile, which a model does not keep.
func (s *survey) prototypeProfile() stm.Profile {
	profile := stm.Profile{Columns: s.model.Schema().Columns}
	members := map[string][]int{}
	total := rowsWon(s.units)
	for index, unit := range s.units {
		members[unit.Segment] = append(members[unit.Segment], index)
	}
	for _, segment := range s.model.Segments() {
		group, hits := stm.Group{Segment: segment}, []float64{}
		for _, unit := range members[segment] {
			group.Rows, hits = group.Rows+s.units[unit].Hits, append(hits, float64(s.units[unit].Hits))
		}
		group.Share = float64(group.Rows) / float64(total)
		if group.Rows == 0 {
			continue
		}
		for j, column := range profile.Columns {
			mean, votes := 0.0, make([]float64, len(column.Categories))
			for k, unit := range members[segment] {
				value := s.prototypes[unit][j]
				mean += hits[k] * value / float64(group.Rows)
				if column.Category(value) != "" {
					votes[int(value)] += hits[k]
				}
			}
			if column.Categories != nil {
				mean = float64(slices.Index(votes, slices.Max(votes)))
			}
			group.Values = append(group.Values, mean)
		}
		profile.Groups = append(profile.Groups, group)
	}
	return profile
}
