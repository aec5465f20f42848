package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
)

// numbered returns rows that hold their own numbers, and have them as ids.
func numbered(labels []string) *dataset.Dataset {
	values, ids := make([]float32, len(labels)), make([]string, len(labels))
	for i := range values {
		values[i], ids[i] = float32(i), strconv.Itoa(i)
	}
	data, err := dataset.New(values, 1, dataset.Description{Labels: labels, IDs: ids})
	if err != nil {
		panic(err)
	}
	return data
}

func describeRow(data *dataset.Dataset, i int) string {
	return fmt.Sprint(data.Row(nil, i), data.Label(i), data.IDs()[i], data.Position(i))
}

// sameRows compares a rank's share, and rows fetched from all ranks, with a dataset.
func sameRows(ctx context.Context, got *dataset.Large, want *dataset.Dataset) error {
	if got.Len() != want.Len() || !slices.Equal(got.Outline().Classes(), want.Classes()) {
		return fmt.Errorf("got %d rows of %q, want %d of %q", got.Len(), got.Outline().Classes(), want.Len(), want.Classes())
	}
	index := 0
	for part, err := range got.Parts() {
		if err != nil {
			return err
		}
		for i := range part.Len() {
			number := got.Number(index)
			if back, _ := got.Index(number); back != index || describeRow(part, i) != describeRow(want, number) || part.Class(i) != want.Class(number) {
				return fmt.Errorf("row %d is %s, want %s", number, describeRow(part, i), describeRow(want, number))
			}
			index++
		}
	}
	numbers := []int{want.Len() - 1, 0, want.Len() / 2, 0}
	fetched, err := got.Fetch(ctx, numbers)
	for at := 0; err == nil && at < len(numbers); at++ {
		if describeRow(fetched, at) != describeRow(want, numbers[at]) {
			return fmt.Errorf("fetched %s, want %s", describeRow(fetched, at), describeRow(want, numbers[at]))
		}
	}
	return err
}

// splitsAlike compares a placing of the data, and both sides of its split, with the dataset's own.
func splitsAlike(ctx context.Context, placing collectivetest.Placing, data *dataset.Dataset, fraction float64, seed uint64) error {
	wantTrain, wantHeld, err := data.Split(fraction, seed)
	if err != nil {
		return err
	}
	return placing.Run(ctx, data, func(ctx context.Context, large *dataset.Large) error {
		train, held, err := large.Split(ctx, fraction, seed)
		if err != nil {
			return err
		}
		defer train.Close()
		defer held.Close()
		return errors.Join(sameRows(ctx, large, data), sameRows(ctx, train, wantTrain), sameRows(ctx, held, wantHeld))
	})
}

func TestALargeSplitsAsADatasetDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := numbered(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "a", "b", "c", ""}), 30, 400).Draw(t, "labels"))
		fraction, seed := rapid.Float64Range(0.1, 0.9).Draw(t, "fraction"), rapid.Uint64().Draw(t, "seed")
		placing := collectivetest.Placing{
			Ranks: rapid.IntRange(1, 4).Draw(t, "ranks"), Ranged: rapid.Bool().Draw(t, "ranged"),
			MaxMemory: rapid.SampledFrom([]int64{0, 3000, 20_000}).Draw(t, "memory"),
		}
		if err := splitsAlike(t.Context(), placing, data, fraction, seed); err != nil {
			t.Fatal(err)
		}
	})
}

func TestRowsPastTheLimitGoToAFileThatIsRemoved(t *testing.T) {
	folder, source := t.TempDir(), collectivetest.Source{Dataset: numbered(make([]string, 1000))}
	t.Setenv("TMPDIR", folder)
	large, err := dataset.LoadLarge(t.Context(), source, dataset.LargeOptions{MaxMemory: 9000})
	if err != nil || large.Whole() != nil {
		t.Fatalf("got %v, or the rows are in memory", err)
	}
	large.Close()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("%v is left: %v", left, err)
	}
	if _, err := dataset.LoadLarge(t.Context(), source, dataset.LargeOptions{MaxMemory: 9000, NoFile: true}); !errors.Is(err, dataset.ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}
