package prepare_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/internal/prepare"
)

func TestRowsThatLackAValueAreDroppedOnEveryRank(t *testing.T) {
	for _, placing := range collectivetest.Placings {
		usableOf := func(values ...float64) error {
			data, err := dataset.New(values, 1, dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingDrop}})
			if err != nil {
				t.Fatal(err)
			}
			return placing.Run(t.Context(), data, func(ctx context.Context, large *dataset.Large) error {
				usable, err := prepare.Usable(ctx, large)
				if err != nil {
					return err
				}
				defer usable.Close()
				first, err := usable.Fetch(ctx, []int{0})
				if err == nil && (usable.Len() != 1 || first.Position(0) != 4) {
					err = fmt.Errorf("%d rows are left, the first from position %d", usable.Len(), first.Position(0))
				}
				return err
			})
		}
		if err := usableOf(nan, nan, nan, nan, 7, nan); err != nil {
			t.Errorf("%+v: %v", placing, err)
		}
		if err := usableOf(slices.Repeat([]float64{nan}, 6)...); err == nil || !strings.Contains(err.Error(), "every row lacks a value") {
			t.Errorf("%+v: got %v", placing, err)
		}
	}
}
