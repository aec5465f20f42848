package figure

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

const (
	// A page holds every prototype, so these are the limits on a map.
	mostPageUnits, mostPageValues = 40_000, 1 << 24
	// mostLayers is the most columns of the model, and the most others, that become layers.
	mostLayers = 100
)

// mapPage is what page/map.js works on.
type mapPage struct {
	pageSchema
	Grid      stm.Grid      `json:"grid"`
	Board     pageBoard     `json:"board"`
	Ramp      []string      `json:"ramp"`
	Layers    []pageLayer   `json:"layers"`
	Anchors   numbers       `json:"anchors"`
	Generator pageGenerator `json:"generator"`
	// Rows holds a sample for each unit.
	Rows     [][]pageRow  `json:"rows"`
	Segments *pageProfile `json:"segments"`
}

// pageBoard is a board, with each list of points flattened.
type pageBoard struct {
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Centres numbers `json:"centres"`
	Outline numbers `json:"outline"`
	Across  [][]int `json:"across"`
}

func flattened(points []point) numbers {
	values := numbers{}
	for _, at := range points {
		values = append(values, at.x, at.y)
	}
	return values
}

type pageLayer struct {
	dataset.Column
	// Group is "Map" for what describes a unit, and otherwise says where the column is from.
	Group   string          `json:"group"`
	Meaning string          `json:"meaning"`
	Values  numbers         `json:"values"`
	Low     float64         `json:"low"`
	High    float64         `json:"high"`
	Colours []string        `json:"colours"`
	Plates  []pageNameplate `json:"plates"`
	// Anchored says that the anchors are drawn on it.
	Anchored bool `json:"anchored"`
}

type pageNameplate struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Room float64 `json:"room"`
}

func (r *report) describeMap(ctx context.Context, model *stm.Model, options ReportOptions) error {
	if units, width := model.Settings().Units, len(model.Schema().Columns); units > mostPageUnits || units*width > mostPageValues {
		return fmt.Errorf("a map of %s and %s is past a report's limit of %s units or %s values: draw it with plot",
			counted(units, "unit"), counted(width, "column"), count(mostPageUnits), count(mostPageValues))
	}
	s, err := newSurvey(ctx, model, options.Data, options.Backend)
	if err != nil {
		return err
	}
	b := s.board
	page := &mapPage{
		pageSchema: newPageSchema(model.Schema(), options.Redact, s.prototypes...), Grid: b.grid,
		Board: pageBoard{b.width, b.height, flattened(b.centres), flattened(b.outline), b.across},
		Ramp:  cssColours(65, func(step int) color.RGBA { return ramp(float64(step) / 64) }),
	}
	var anchors []point
	for _, class := range model.Classes() {
		if at, ok := model.Settings().Anchors[class]; ok {
			anchors = append(anchors, view{b, point{1, 1}}.place(at))
		}
	}
	page.Anchors = flattened(anchors)
	if page.Generator, err = newPageGenerator(model); err != nil {
		return err
	}
	if err := page.addLayers(ctx, s); err != nil {
		return err
	}
	if page.Segments, err = s.segmentProfile(ctx, page.pageSchema); err != nil {
		return err
	}
	r.Map, r.Title, r.Sampled = page, mapName(model), page.sampleRows(s)
	r.Data, r.Settings = dataWords(model.Schema(), s.data, model.Classes(), trainingRows(model)), mapWords(model)
	return r.scoreMap(ctx, s)
}

func trainingRows(model *stm.Model) (rows int) {
	for _, unit := range model.Units() {
		rows += unit.Hits
	}
	return rows
}

func (r *report) scoreMap(ctx context.Context, s *survey) error {
	if s.data != nil {
		scores, err := s.model.Evaluate(ctx, s.data, s.device)
		if err != nil {
			return err
		}
		r.Scores = mapScoreWords(scores, sourceName(s.data))
		// Without labels there is no such picture, as there is none below without epochs.
		confusion, _ := confusionPicture(r.Title, "rows of "+sourceName(s.data), scores.Classification)
		if err := r.embed(confusion, SVG); err != nil {
			return err
		}
	}
	training, _ := mapTraining(s.model)
	return r.embed(training, SVG)
}

func (page *mapPage) addLayers(ctx context.Context, s *survey) error {
	add := func(group string, l *layer) {
		if l == nil {
			return
		}
		shown := pageLayer{l.Column, group, l.meaning, l.values, l.span.low, l.span.high, cssColours(len(l.Categories), categoryColour), nil, false}
		if l.Categories != nil {
			for _, plate := range s.board.nameplates(l) {
				shown.Plates = append(shown.Plates, pageNameplate{plate.name, plate.at.x, plate.at.y, plate.room})
			}
		}
		page.Layers = append(page.Layers, shown)
	}
	add("Map", s.segments())
	if add("Map", s.labels()); s.classes != nil {
		page.Layers[len(page.Layers)-1].Anchored = len(page.Anchors) > 0
		add("Map", newLayer(dataset.Column{Name: "Purity (%)"}, "The share of each unit's rows that are in its class.",
			s.each(func(unit int) float64 { return 100 * s.units[unit].Purity })))
	}
	if distances, err := s.distances(); err == nil {
		distances.Name = "Distance to neighbours (U-matrix)"
		add("Map", distances)
	}
	add("Map", s.hits())
	if page.Image != nil {
		return nil
	}
	for _, j := range s.mostVaried(mostLayers) {
		add("Columns of the prototypes", s.component(j, page.Columns[j]))
	}
	if s.data == nil || page.redact {
		return nil
	}
	profile, err := s.model.Profile(ctx, s.data, stm.ProfileOptions{Backend: s.device})
	for j := len(page.Columns); j < min(len(profile.Columns), len(page.Columns)+mostLayers); j++ {
		if column := profile.Columns[j]; len(column.Categories) <= mostInLegend && column.Name != s.model.Schema().LabelColumn {
			add("Other columns of the data", s.typical(profile, j))
		}
	}
	return err
}

// sampleRows gives each unit an allowance of rows, equal to within one, and says what it took.
func (page *mapPage) sampleRows(s *survey) string {
	const mostRows, mostBytes, mostInAUnit = 2000, 2 << 20, 24
	page.Rows = make([][]pageRow, len(s.units))
	switch {
	case s.data == nil:
		return "Give the report some data to see each unit's rows."
	case page.redact:
		return ""
	}
	members := make([][]int, len(s.units))
	for i, p := range s.predictions {
		if !p.Skipped {
			members[p.Unit] = append(members[p.Unit], i)
		}
	}
	rowsAt := func(allowance int) (rows int) {
		for _, won := range members {
			rows += min(len(won), allowance)
		}
		return rows
	}
	// More data means longer row numbers and counts. A hundredth of the room for each digit pays for them.
	room := min(mostRows, mostBytes/encodedSize(page.dataRow(s.data, 0))) * (100 - len(strconv.Itoa(s.data.Len()))) / 100
	allowance := mostInAUnit
	for allowance > 1 && rowsAt(allowance-1) >= room {
		allowance--
	}
	taken, excess := 0, rowsAt(allowance)-room
	for unit, won := range members {
		slices.SortStableFunc(won, func(a, b int) int { return cmp.Compare(s.predictions[a].Distance, s.predictions[b].Distance) })
		take := min(len(won), allowance)
		if take == allowance && excess > 0 {
			take, excess = take-1, excess-1
		}
		for k := range take {
			page.Rows[unit] = append(page.Rows[unit], page.dataRow(s.data, won[k*(len(won)-1)/max(1, take-1)]))
		}
		taken += take
	}
	if taken == rowsAt(s.data.Len()) {
		return "The page holds all " + s.rowsName() + ". A unit lists its own from the nearest to the farthest."
	}
	return fmt.Sprintf("The page holds a sample of %s of the %s: up to %d for a unit, evenly spaced from its nearest row to its farthest. Counts and scores use every row.",
		count(taken), s.rowsName(), allowance)
}
