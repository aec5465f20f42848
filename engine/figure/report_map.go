package figure

import (
	"context"
	"fmt"
	"image/color"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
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
	// Typical is what a unit's values are called.
	Typical  string `json:"typical"`
	Redacted bool   `json:"redacted"`
	// ModelFile is empty if the page shows no command.
	ModelFile string `json:"modelFile,omitempty"`

	// HasRows says that there are rows to find.
	HasRows bool `json:"-"`

	board *board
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
	r.Title = mapName(model)
	var redacted *redactedMap
	if options.Redact {
		redacted = newRedactedMap(s)
		r.exploreRedactedMap(redacted)
	} else if err := r.exploreMap(ctx, s, options); err != nil {
		return err
	}
	if err := r.describeClusters(ctx, s, redacted); err != nil {
		return err
	}
	r.Data = dataWords(model.Schema(), options, model.Classes(), mapTrainingRows(model), s.redaction)
	r.Data = append(r.Data, s.weightWords()...)
	r.Settings = mapWords(model)
	if err := r.scoreMap(ctx, s, options); err != nil || s.redaction.hides(rowsWon(model.Units())) {
		return err
	}
	// Without epochs there is no such picture.
	training, _ := mapTraining(model)
	return r.embed(training, SVG)
}

func (r *report) exploreRedactedMap(m *redactedMap) {
	r.Map = m.page()
	r.Redacted = append([]string{redactedWords}, m.notice()...)
}

func (r *report) exploreMap(ctx context.Context, s *survey, options ReportOptions) (err error) {
	page := newMapPage(s, newPageSchema(s.model.Schema(), s.prototypes...))
	page.Typical = "Prototype"
	page.ModelFile = options.ModelFile
	page.showSeries(s.prototypes)
	page.Generator = newPageGenerator(s.model)
	if err := page.addLayers(ctx, s); err != nil {
		return err
	}
	r.Map = page
	r.Sampled, err = page.sampleRows(s)
	return err
}

// newMapPage lays out the units and the anchors, and says nothing of any row.
func newMapPage(s *survey, schema pageSchema) *mapPage {
	b := s.board
	var anchors []point
	given := s.model.Settings().Anchors
	for _, class := range s.redaction.named(s.model.Classes()) {
		if at, ok := given[class]; ok {
			anchors = append(anchors, view{b, point{1, 1}}.toPage(at))
		}
	}
	return &mapPage{
		pageSchema: schema, board: b, Grid: b.grid, Anchors: flattened(anchors), Rows: make([][]pageRow, len(s.units)),
		Board: pageBoard{b.width, b.height, flattened(b.centres), flattened(b.outline), b.across},
		Ramp:  cssColours(65, func(step int) color.RGBA { return ramp(float64(step) / 64) }),
	}
}

func (r *report) scoreMap(ctx context.Context, s *survey, options ReportOptions) error {
	if s.data == nil {
		return nil
	}
	scores, err := model.Of(s.model).Evaluate(ctx, s.data, s.device)
	if err != nil {
		return err
	}
	if s.redaction.hides(scores.Rows) {
		r.Scores = []string{tooFewToScore}
		return nil
	}
	options.Data = s.data
	r.ScoreTable = newScoreTable(r.scoreData(scores, options, s.redaction), s.redaction)
	scores.Classification = s.redaction.scores(scores.Classification)
	if scores.Classification == nil {
		scores.AnchorAccuracy = nil
	}
	r.Scores = append(r.Scores, mapScoreWords(scores)...)
	// Without labels or targets, these pictures are just left out.
	if s.model.Regresses() && s.redaction == nil {
		residuals, _ := s.residualsPicture()
		return r.embedScores(residuals, PNG)
	}
	confusion, _ := confusionPicture(r.Title, "rows of "+s.redaction.source(s.data), scores.Classification, s.redaction)
	return r.embedScores(confusion, SVG)
}

// showSeries has rows that are curves drawn as such.
func (page *mapPage) showSeries(rows [][]float64) {
	if page.Image == nil && isSeries(page.Columns, rows) {
		common := spanOf(rows...)
		page.Series = numbers{common.low, common.high}
	}
}

// addLayer passes over a nil layer, and on a redacted page over one that is all
// blank, but for the counts: the script needs a layer to start with.
func (page *mapPage) addLayer(group string, l *layer) {
	if l == nil || page.Redacted && isBlank(l.values) && !l.whole {
		return
	}
	shown := pageLayer{l.Column, group, l.meaning, l.values, l.span.low, l.span.high, cssColours(len(l.Categories), categoryColour), nil, false}
	if l.Categories != nil {
		for _, plate := range page.board.nameplates(l) {
			shown.Plates = append(shown.Plates, pageNameplate{plate.name, plate.at.x, plate.at.y, plate.room})
		}
	}
	page.Layers = append(page.Layers, shown)
}

// addUnitLayers adds the layers that describe the units. distances counts only on a grid.
func (page *mapPage) addUnitLayers(s *survey, distances, hits *layer) {
	page.addLayer("Map", s.segments())
	if labels := s.labels(); labels != nil && !isBlank(labels.values) {
		page.addLayer("Map", labels)
		page.Layers[len(page.Layers)-1].Anchored = len(page.Anchors) > 0
		page.addLayer("Map", newLayer(dataset.Column{Name: "Purity (%)"}, "The share of each unit's rows that are in its class.",
			s.each(func(unit int) float64 { return 100 * s.units[unit].Purity })))
	}
	page.addLayer("Map", s.numberedUnits())
	if s.board.onGrid() {
		distances.Name = "Distance to neighbours (U-matrix)"
		page.addLayer("Map", distances)
	}
	page.addLayer("Map", hits)
}

func (page *mapPage) addLayers(ctx context.Context, s *survey) error {
	// The only error is for a map without a grid.
	distances, _ := s.distances()
	if s.model.Regresses() {
		page.addLayer("Map", columnLayer(dataset.Column{Name: "Predicted " + targetName(s.model)}, "The number that each unit predicts for its rows.",
			s.each(func(unit int) float64 { return s.units[unit].Value })))
	}
	page.addUnitLayers(s, distances, s.hits())
	if page.Image != nil {
		return nil
	}
	for _, j := range s.mostVaried(mostLayers) {
		page.addLayer("Columns of the prototypes", s.component(j, page.Columns[j]))
	}
	if s.data == nil {
		return nil
	}
	profile, err := s.model.Profile(ctx, s.data, stm.ProfileOptions{Backend: s.device})
	for j := len(page.Columns); j < min(len(profile.Columns), len(page.Columns)+mostLayers); j++ {
		l := s.typical(profile, j)
		if len(l.Categories) <= mostInLegend && l.Name != s.model.Schema().LabelColumn && (!l.span.isPoint() || len(profile.Groups) == 1) {
			page.addLayer("Other columns of the data", l)
		}
	}
	return err
}
