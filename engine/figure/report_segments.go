package figure

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// pageProfile is the table of every column by cluster, which the script draws.
type pageProfile struct {
	Meaning string `json:"meaning"`
	// Noun is "Segment" or "Unit".
	Noun    string           `json:"noun"`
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

// clusterSection is what page/segments.html shows.
type clusterSection struct {
	Noun string
	// Trust is the sentences on silhouette and stability.
	Trust    []string
	Lines    []clusterLine
	Pictures []embeddedPicture
	// Table is nil on a redacted page of k-means, where the map shows the same values.
	Table *pageProfile
	// Drift is nil unless the data are other than the training rows.
	Drift *driftSection
}

// clusterLine says what one cluster is. Typical names some of its rows.
type clusterLine struct{ Name, Colour, Sentence, Typical string }

// describeClusters adds the section on a map's segments, or on the units of k-means. redacted is nil for a whole page.
func (r *report) describeClusters(ctx context.Context, s *survey, redacted *redactedMap) (err error) {
	if !s.model.Clusters() || rowsWon(s.units) == 0 {
		return nil
	}
	var profile *clusterProfile
	if redacted != nil {
		profile = redacted.clusterProfile()
	} else {
		profile, err = s.clusterProfile(ctx)
		if err != nil {
			return err
		}
		r.Map.Segments = profile.table(r.Map.pageSchema, len(s.model.Schema().Columns))
	}
	section := &clusterSection{Noun: capitalised(profile.noun), Table: r.Map.Segments}
	r.Clusters = section
	// One pixel says nothing of an image: the table has each cluster's mean.
	if s.model.Schema().ImageShape == nil {
		for _, c := range profile.clusters {
			section.Lines = append(section.Lines, clusterLine{c.name, cssColour(categoryColour(c.index)), c.sentence, s.rowNames(c.typical)})
		}
		if err := embedIn(&section.Pictures, profile.picture(r.Title), SVG); err != nil {
			return err
		}
	}
	if section.Trust, err = s.trustWords(ctx, profile.count); err != nil {
		return err
	}
	section.Drift, err = s.driftSection(ctx)
	return err
}

// table shows the model's own columns, unless they are pixels, and any others that have few enough categories.
func (p *clusterProfile) table(schema pageSchema, own int) *pageProfile {
	page := &pageProfile{Noun: capitalised(p.noun), Meaning: "Each column's mean or commonest value among " + p.source + "." + p.cutWords()}
	var shown []int
	for j, column := range p.columns {
		if j < own && schema.images == nil || j >= own && len(column.Categories) <= mostInLegend {
			shown = append(shown, j)
			page.Columns = append(page.Columns, column)
		}
	}
	for _, c := range p.clusters {
		g := pageGroup{Name: c.name, Colour: cssColour(categoryColour(c.index)), Rows: int(math.Round(c.summary.Weight)), Share: c.share}
		values := c.summary.Typical()
		for _, j := range shown {
			g.Values = append(g.Values, values[j])
		}
		if schema.images != nil {
			g.Shades = schema.images.shades(values[:own])
		}
		page.Groups = append(page.Groups, g)
	}
	return page
}

// rowNames lists some of the data's rows by id, or else by number.
func (s *survey) rowNames(rows []int) string {
	var names []string
	for _, i := range rows {
		name := numberedRow(s.data, i)
		if s.data.IDs() != nil {
			name = s.data.IDs()[i]
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// trustWords says how far some number of clusters can be trusted. Very many are not worth their refits.
func (s *survey) trustWords(ctx context.Context, clusters int) ([]string, error) {
	const mostAssessed = 100
	switch {
	case s.data == nil:
		return []string{"Give the report some data to see how well parted and how stable they are."}, nil
	case clusters > mostAssessed || s.redaction.hides(rowsWon(s.units)):
		return nil, nil
	}
	a, err := s.model.Assess(ctx, s.data.Large(), stm.SegmentOptions{Backend: s.device})
	if err != nil {
		return nil, err
	}
	words := []string{a.Verdict()}
	if a.Stability != nil {
		words = append(words, fmt.Sprintf("Stability is %.2f, where 1 means that five refits, each on four fifths of these rows, all agree.", *a.Stability))
	}
	if a.Silhouette != nil {
		words = append(words, fmt.Sprintf("The silhouette is %.2f, where 0 means that rows are as near to the next group as to their own, and 1 that groups are far apart.", *a.Silhouette))
	}
	return words, nil
}
