package prepare_test

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
)

func TestAPipelineThatIsReusedOnCompensatedEventsRemembersThat(t *testing.T) {
	earlier := fit(t, dataset.Schema{}, dataset.Preparation{}, column(1, 2)...)
	events := fit(t, dataset.Schema{Spillover: dataset.SpilloverRemoved}, dataset.Preparation{}, column(3, 4)...)
	reused, err := prepare.FitOrReuse(t.Context(), events.data.Large(), earlier.Pipeline, dataset.Preparation{}, prepare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The first release would read later events as they are.
	if reused.Schema().Spillover != dataset.SpilloverRemoved || reused.FormatVersion() != 2 || earlier.FormatVersion() != 1 {
		t.Errorf("the spillover is %q in format %d, after format %d", reused.Schema().Spillover, reused.FormatVersion(), earlier.FormatVersion())
	}
}
