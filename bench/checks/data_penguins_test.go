//go:build release

package checks

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

func penguinOptions() read.Options {
	return read.Options{Label: "Species", Missing: dataset.MissingDrop, Columns: []string{"Culmen*", "Flipper*", "Body Mass (g)"}}
}

func TestPenguinsTrainOnTheirBodyMeasures(t *testing.T) {
	data, model := readAndFit(t, publicFile(t, "tables/penguins_raw.csv"), penguinOptions(), stm.Config{})
	scores, err := model.Evaluate(t.Context(), data, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := []int{data.Len(), scores.Rows, len(model.Features()), len(model.Classes())}
	if want := []int{344, 342, 4, 3}; !slices.Equal(got, want) {
		t.Errorf("rows, complete rows, columns and classes are %v, want %v", got, want)
	}
}

func TestPenguinPrototypesNameAnIslandAndGiveGrams(t *testing.T) {
	options := penguinOptions()
	options.Categorical = []string{"Island", "Sex"}
	logMass := []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"Body Mass (g)"}}}
	_, model := readAndFit(t, publicFile(t, "tables/penguins_raw.csv"), options, stm.Config{Preparation: dataset.Preparation{Transforms: logMass}})
	schema, units := model.Schema(), model.Units()
	mass, island := slices.Index(schema.Names(), "Body Mass (g)"), slices.Index(schema.Names(), "Island")
	var islands []string
	for unit, prototype := range model.Prototypes() {
		name := schema.Columns[island].Category(prototype[island])
		islands = append(islands, name)
		// The lightest and the heaviest bird weigh these, and Gentoos live only on Biscoe.
		if grams := prototype[mass]; !(grams >= 2700 && grams <= 6300) || units[unit].Hits > 0 && units[unit].Label == "Gentoo penguin (Pygoscelis papua)" && name != "Biscoe" {
			t.Errorf("unit %d, %s, is of %v g on %q", unit, units[unit].Label, grams, name)
		}
	}
	slices.Sort(islands)
	if !slices.Equal(slices.Compact(islands), []string{"Biscoe", "Dream", "Torgersen"}) {
		t.Errorf("the islands are %q", islands)
	}
}
