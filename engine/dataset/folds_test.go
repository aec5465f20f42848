package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
)

// described returns rows that hold their own numbers. Each function may be nil.
func described(t *testing.T, rows int, label func(int) string, target, group func(int) float64) *dataset.Dataset {
	t.Helper()
	var values []float64
	var d dataset.Description
	for i := range rows {
		values = append(values, float64(i))
		d.IDs = append(d.IDs, strconv.Itoa(i))
		if label != nil {
			d.Labels = append(d.Labels, label(i))
		}
		if target != nil {
			d.TargetValues = append(d.TargetValues, target(i))
		}
		if group != nil {
			d.Groups = append(d.Groups, group(i))
		}
	}
	data, err := dataset.New(values, 1, d)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func rareTenth(i int) string {
	if i < 20 {
		return "rare"
	}
	return "common"
}

func ownNumber(i int) float64 { return float64(i) }

func inFours(i int) float64 { return float64(i / 4) }

// heldRows returns each fold's rows, having checked that every row is in one.
func heldRows(t *testing.T, data *dataset.Dataset, count int, seed uint64) (held []*dataset.Dataset) {
	t.Helper()
	folds, err := data.Large().Folds(t.Context(), count, seed)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for fold := range folds.Len() {
		train, out, err := folds.Split(t.Context(), fold)
		if err != nil || train.Len()+out.Len() != data.Len() {
			t.Fatalf("fold %d: %v", fold, err)
		}
		checkApart(t, train.Whole(), out.Whole())
		held = append(held, out.Whole())
		all = append(all, out.Whole().IDs()...)
	}
	slices.Sort(all)
	if len(all) != data.Len() || len(slices.Compact(all)) != data.Len() {
		t.Fatalf("the folds hold %q", all)
	}
	return held
}

func checkApart(t *testing.T, train, held *dataset.Dataset) {
	t.Helper()
	for _, group := range held.Groups() {
		if slices.Contains(train.Groups(), group) {
			t.Fatalf("group %g is on both sides", group)
		}
	}
}

func countOf(data *dataset.Dataset, label string) (count int) {
	for i := range data.Len() {
		if data.Label(i) == label {
			count++
		}
	}
	return count
}

func TestEachFoldHasItsShareOfEveryClass(t *testing.T) {
	for _, group := range []func(int) float64{nil, inFours} {
		data := described(t, 200, rareTenth, nil, group)
		folds := heldRows(t, data, 5, 1)
		for _, held := range folds {
			if held.Len() != 40 || countOf(held, "rare") != 4 {
				t.Errorf("got %d rare rows of %d, want 4 of 40", countOf(held, "rare"), held.Len())
			}
		}
		if !slices.Equal(folds[0].IDs(), heldRows(t, data, 5, 1)[0].IDs()) || slices.Equal(folds[0].IDs(), heldRows(t, data, 5, 2)[0].IDs()) {
			t.Error("the folds do not follow the seed")
		}
	}
}

func TestEachFoldHasLowAndHighTargets(t *testing.T) {
	for _, group := range []func(int) float64{nil, inFours} {
		for _, held := range heldRows(t, described(t, 200, nil, ownNumber, group), 5, 1) {
			var tenths [10]int
			for _, target := range held.TargetValues() {
				tenths[int(target)/20]++
			}
			if tenths != [10]int{4, 4, 4, 4, 4, 4, 4, 4, 4, 4} {
				t.Errorf("got %v rows in the tenths of the target", tenths)
			}
		}
	}
}

func TestAHoldoutTakesWholeGroups(t *testing.T) {
	train, held, err := described(t, 200, rareTenth, nil, inFours).Split(0.2, 3)
	if err != nil || held.Len() != 40 || countOf(held, "rare") != 4 {
		t.Fatalf("got %v, %v", held, err)
	}
	checkApart(t, train, held)
	// Both groups are larger than the fraction, so the smaller is taken.
	_, held, err = described(t, 100, nil, nil, func(i int) float64 { return float64(i / 70) }).Split(0.1, 3)
	if err != nil || held.Len() != 30 {
		t.Fatalf("got %v, %v", held, err)
	}
}

func TestFoldsAndGroupsAreTheSameWhereverTheRowsAre(t *testing.T) {
	scattered := func(i int) float64 { return float64(i * i % 37) }
	for _, data := range []*dataset.Dataset{
		described(t, 150, rareTenth, nil, nil), described(t, 150, rareTenth, nil, scattered),
		described(t, 150, nil, ownNumber, nil), described(t, 150, nil, ownNumber, scattered),
	} {
		want := heldRows(t, data, 3, 7)[1]
		for _, placing := range []collectivetest.Placing{{Ranks: 1, MaxMemory: 3000}, {Ranks: 3, Ranged: true}, {Ranks: 2, MaxMemory: 3000}} {
			err := placing.Run(t.Context(), data, func(ctx context.Context, large *dataset.Large) error {
				folds, err := large.Folds(ctx, 3, 7)
				if err != nil {
					return err
				}
				train, held, err := folds.Split(ctx, 1)
				if err != nil {
					return err
				}
				defer train.Close()
				defer held.Close()
				return sameRows(ctx, held, want)
			})
			if err := errors.Join(err, splitsAlike(t.Context(), placing, data, 0.3, 7)); err != nil {
				t.Errorf("%+v: %v", placing, err)
			}
		}
	}
}

func TestSplitsThatCannotBeMadeSayWhy(t *testing.T) {
	folds := func(count int, group func(int) float64) error {
		_, err := described(t, 8, nil, nil, group).Large().Folds(t.Context(), count, 0)
		return err
	}
	_, _, oneClassEach := described(t, 40, rareTenth, nil, func(i int) float64 { return float64(i / 20) }).Split(0.5, 0)
	for want, err := range map[string]error{
		"2 or more":                  folds(1, nil),
		"9 folds but only 8 rows":    folds(9, nil),
		"3 folds but only 2 groups":  folds(3, inFours),
		"only one group":             folds(2, func(int) float64 { return 1 }),
		"all the rows of some class": oneClassEach,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLabelsThatAreMeasurementsAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		rows     int
		label    func(int) string
		measured bool
	}{
		"prices":             {500, func(i int) string { return fmt.Sprint(1000 * (i % 400)) }, true},
		"amounts":            {500, func(i int) string { return fmt.Sprint("$", i%50) }, true},
		"fractions":          {500, func(i int) string { return fmt.Sprint(float64(i%50) / 10) }, true},
		"decimal commas":     {500, func(i int) string { return fmt.Sprint(i%50, ",5") }, true},
		"counts with a tail": {5000, func(i int) string { return fmt.Sprint(max(i%200, i-4780)) }, true},
		"a short table":      {12, func(i int) string { return fmt.Sprint(i * 37) }, true},
		"grades":             {500, func(i int) string { return fmt.Sprint(3 + i%6) }, false},
		"half stars":         {500, func(i int) string { return fmt.Sprint(float64(i%10) / 2) }, false},
		"one of each digit":  {10, strconv.Itoa, false},
		"100 classes":        {300, func(i int) string { return fmt.Sprint(i % 100) }, false},
		"postcodes":          {500, func(i int) string { return fmt.Sprint(10000 + i%50*731) }, false},
		"names":              {100, func(i int) string { return fmt.Sprint("s", i) }, false},
	} {
		data := described(t, c.rows, c.label, nil, nil)
		if err := data.Large().CheckLabels(t.Context()); (err != nil) != c.measured {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
