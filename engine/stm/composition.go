package stm

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/engine/internal/weights"
)

// WithinFile is the ProfileOptions.Within that keeps the rows of each file apart. A kept column of that name comes first.
const WithinFile = "file"

// Composition is a table of samples by segments, or by units.
type Composition struct {
	// Within names the column whose values are the Samples.
	Within  string
	Samples []string
	// Groups names every segment or numbers every unit, even those that win no row.
	Groups []string
	// Rows[s][g] counts the rows of sample s in group g, each for its weight.
	Rows [][]float64
}

// Composition counts the rows that each sample has in each group, by the Within, BySegment and
// Backend of the options. It holds one part at a time, so the rows may be any number.
func (m *Model) Composition(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], options ProfileOptions) (Composition, error) {
	var c Composition
	groupOf := countTo(len(m.hits))
	if options.BySegment {
		c.Groups = m.Segments()
		if c.Groups == nil {
			return c, errNoSegments
		}
		groupOf = m.groupOfUnits()
	} else {
		for _, unit := range groupOf {
			c.Groups = append(c.Groups, strconv.Itoa(unit))
		}
	}
	counts := map[string][]float64{}
	for part, err := range parts {
		if err != nil {
			return Composition{}, err
		}
		within, err := withinColumn(part, options.Within)
		if err != nil {
			return Composition{}, err
		}
		a, err := m.assign(ctx, part, options.Backend, false)
		if err != nil {
			return Composition{}, err
		}
		c.Within = within.Name
		for i, sample := range within.Cells {
			own := counts[sample]
			if own == nil {
				own = make([]float64, len(c.Groups))
				counts[sample] = own
			}
			if !a.skipped[i] {
				own[groupOf[a.Winners[i]]] += weights.Of(part, i)
			}
		}
	}
	c.Samples = spelling.Sorted(maps.Keys(counts))
	for _, sample := range c.Samples {
		c.Rows = append(c.Rows, counts[sample])
	}
	return c, nil
}

// withinColumn returns the column that ProfileOptions.Within names.
func withinColumn(data *dataset.Dataset, name string) (dataset.TextColumn, error) {
	isKept := slices.ContainsFunc(data.Kept(), func(column dataset.TextColumn) bool { return strings.EqualFold(column.Name, name) })
	if name != WithinFile || isKept {
		return keptColumn(data, name)
	}
	files := dataset.TextColumn{Name: WithinFile, Cells: make([]string, data.Len())}
	for i := range files.Cells {
		files.Cells[i] = data.File(i)
	}
	return files, nil
}
