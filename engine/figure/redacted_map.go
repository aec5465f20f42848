package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// redactedMap is what a redacted page says of a map. With data it takes nothing
// from the prototypes: a unit's values are those of its rows, which can be counted.
type redactedMap struct {
	*survey
	columns []dataset.Column
	// values holds each unit's, and profiles each segment's, with NaN for a blank.
	values, profiles [][]float64
	// crowded marks the units that win enough training rows, and enough of the data's.
	crowded []bool
	// doubt, if any, is why a page without data shows no prototype.
	doubt string
}

func newRedactedMap(s *survey) *redactedMap {
	trained := s.model.Units()
	s.redaction = newRedaction(s.data)
	if countsClassRows(s.model) {
		s.redaction.admit(trainingClassRows(trained))
	}
	m := &redactedMap{survey: s}
	columns := s.model.Schema().Columns
	var tallies []*tally
	for unit := range s.units {
		m.crowded = append(m.crowded, m.countsRows() && min(trained[unit].Hits, s.units[unit].Hits) >= fewestUnredacted)
		tallies = append(tallies, newTally(columns))
	}
	if s.data != nil {
		m.tallyRows(tallies)
	} else {
		m.tallyPrototypes(tallies)
	}
	members := map[string][]int{}
	for unit, t := range tallies {
		values := blankRow(len(columns))
		if m.crowded[unit] {
			values = t.typical()
		}
		m.values = append(m.values, values)
		members[s.units[unit].Segment] = append(members[s.units[unit].Segment], unit)
	}
	for _, segment := range s.model.Segments() {
		m.profiles = append(m.profiles, pooled(columns, members[segment], tallies, m.values).typical())
	}
	m.columns = keepUsedCategories(columns, slices.Concat(m.values, m.profiles))
	m.blankClasses(m.rowsOfTheirClasses(trained))
	return m
}

// countsRows reports whether the units' hits are numbers of rows. In training, one heavy row can give a unit any number.
func (m *redactedMap) countsRows() bool { return m.data != nil || !m.model.WeighsRows() }

func (m *redactedMap) tallyRows(tallies []*tally) {
	var row []float64
	for i, p := range m.predictions {
		if !p.Skipped {
			row = m.data.Row(row, i)
			tallies[p.Unit].add(row, 1)
		}
	}
}

// tallyPrototypes lets a prototype that is a mean of enough rows stand for its
// unit's. The rows of a category cannot be counted, so no category does.
func (m *redactedMap) tallyPrototypes(tallies []*tally) {
	m.doubt = whyPrototypesMayBeRows(m.model)
	if m.doubt != "" {
		return
	}
	settings := m.model.Settings()
	for index, unit := range m.units {
		if !m.crowded[index] || rowsBehind(settings, unit) < fewestUnredacted {
			continue
		}
		tallies[index].add(m.prototypes[index], unit.Hits)
		clear(tallies[index].votes)
	}
}

// rowsOfTheirClasses counts the rows that are known to have each unit's label:
// among the data's if it has labels, and otherwise among the training rows.
func (m *redactedMap) rowsOfTheirClasses(trained []stm.Unit) []int {
	rows := make([]int, len(m.units))
	switch {
	case m.data != nil && m.data.Classes() != nil:
		for i, p := range m.predictions {
			if !p.Skipped && m.data.Class(i) >= 0 && m.data.Label(i) == m.units[p.Unit].Label {
				rows[p.Unit]++
			}
		}
	case countsClassRows(m.model):
		for index, unit := range trained {
			rows[index] = rowsOfItsClass(unit)
		}
	}
	return rows
}

// blankClasses takes the rare classes out of the survey, and the labels and
// purities that too few rows stand behind.
func (m *redactedMap) blankClasses(rowsBehind []int) {
	for index := range m.units {
		unit := &m.units[index]
		if !m.crowded[index] || m.redaction.hides(rowsBehind[index]) || !m.redaction.names(unit.Label) {
			unit.Label = ""
			unit.Purity = math.NaN()
		}
	}
	m.classes = m.redaction.named(m.classes)
}

func (m *redactedMap) page() *mapPage {
	schema := m.model.Schema()
	schema.Columns = m.columns
	page := newMapPage(m.survey, newPageSchema(schema, slices.Concat(m.values, m.profiles)...))
	page.Redacted = true
	page.showSeries(m.values)
	page.Typical = "Prototype"
	meaning := "The value in each unit's prototype, in the data's own units."
	if m.data != nil {
		page.Typical = "Typical row"
		meaning = "Each unit's mean or commonest value among the " + m.rowsName() + "."
	}
	page.Generator = newPlainGenerator(schema, m.values)
	page.Segments = m.segmentProfile(page.pageSchema)
	page.addUnitLayers(m.survey, m.distances(), m.hits())
	if page.Image != nil {
		return page
	}
	for _, j := range m.mostVaried(mostLayers) {
		page.addLayer("Columns", columnLayer(m.columns[j], meaning, m.each(func(unit int) float64 { return m.values[unit][j] })))
	}
	return page
}

func (m *redactedMap) hits() *layer {
	all := m.survey.hits()
	l := newLayer(all.Column, all.meaning, m.each(func(unit int) float64 {
		if !m.crowded[unit] {
			return math.NaN()
		}
		return all.values[unit]
	}))
	l.whole = true
	l.span = l.span.withZero()
	return l
}

// distances is the U-matrix among the units that have values. A few distances
// from those would be enough to work out the prototype of a blank one.
func (m *redactedMap) distances() *layer {
	scaled := m.model.ScaledPrototypes()
	metric := m.model.Settings().Metric
	norm := 2.0
	if metric == stm.Manhattan {
		norm = 1
	}
	heights := m.each(func(unit int) float64 {
		total, neighbours := 0.0, 0.0
		for _, other := range m.board.across[unit] {
			if other < 0 || isBlank(m.values[unit]) || isBlank(m.values[other]) {
				continue
			}
			distance := floats.Distance(scaled[unit], scaled[other], norm)
			if metric == stm.Cosine {
				distance *= distance / 2
			}
			total += distance
			neighbours++
		}
		return total / neighbours
	})
	return newLayer(dataset.Column{}, "Each unit's mean distance, in scaled space, to the prototypes beside it that are not blank. "+
		"Dark valleys are clusters, and light ridges the gaps between them.", heights)
}

// segmentProfile is nil for a map without segments, and if their rows cannot be counted.
func (m *redactedMap) segmentProfile(schema pageSchema) *pageProfile {
	if m.profiles == nil || !m.countsRows() {
		return nil
	}
	page := &pageProfile{Noun: "Segment", Columns: schema.Columns, Meaning: "Each column's mean among the prototypes that are not blank, weighted by their training rows."}
	if m.data != nil {
		page.Meaning = "Each column's mean or commonest value among the " + m.rowsName() + ". A segment's blank units count only if they have five rows between them."
	}
	rows := map[string]int{}
	for _, unit := range m.units {
		rows[unit.Segment] += unit.Hits
	}
	for index, segment := range m.model.Segments() {
		group := pageGroup{Name: segment, Colour: cssColour(categoryColour(index))}
		if !m.redaction.hides(rows[segment]) {
			group.Rows = rows[segment]
			group.Share = float64(group.Rows) / float64(rowsWon(m.units))
		}
		switch profile := m.profiles[index]; {
		case schema.images == nil:
			group.Values = profile
		case !isBlank(profile):
			group.Shades = schema.images.shades(profile)
		}
		page.Groups = append(page.Groups, group)
	}
	return page
}

// notice says what is blank, why, and how to see more.
func (m *redactedMap) notice() []string {
	blank := 0
	for _, values := range m.values {
		if isBlank(values) {
			blank++
		}
	}
	var words []string
	if m.data != nil {
		words = append(words, "A unit is shown by the mean of its rows, since a prototype can be a copy of one.")
	}
	switch {
	case m.doubt != "":
		words = append(words, "Because "+m.doubt+", any prototype may be a copy of one row, so none is shown.", "Give the report some data to see the units' values.")
	case blank > 0:
		words = append(words, "For "+count(blank)+" of the "+counted(len(m.units), "unit")+" the rows are too few. A map with fewer units would show more.")
	}
	if m.model.Schema().ImageShape != nil && blank < len(m.units) {
		words = append(words, "A mean of pictures of one person can still be recognised.")
	}
	hasCategories := slices.ContainsFunc(m.model.Schema().Columns, func(c dataset.Column) bool { return c.Categories != nil })
	if m.data == nil && hasCategories && m.doubt == "" {
		words = append(words, "Give the report some data to see the units' categories.")
	}
	return words
}
