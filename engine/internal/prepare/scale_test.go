package prepare_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/option"
)

func TestStandardisingAConstantColumn(t *testing.T) {
	f := fit(t, dataset.Schema{}, dataset.Preparation{}, []float64{1, 5}, []float64{3, 5})
	f.maps(t, []float64{1, 5}, -1, 0)
	f.maps(t, []float64{3, 5}, 1, 0)
	f.inverts(t, []float64{1, 0}, 3, 5)
}

func TestScales(t *testing.T) {
	scaled := func(scale dataset.Scale, values ...float64) fitted {
		return fit(t, dataset.Schema{}, dataset.Preparation{Scale: scale}, column(values...)...)
	}
	scaled(dataset.ScaleMinMax, 2, 10).maps(t, []float64{4}, 0.25)
	scaled(dataset.ScaleStandard, 1e-200, 3e-200).maps(t, []float64{4e-200}, 2)
	// The quartiles of these are 1.75, 3 and 253, as NumPy interpolates them.
	scaled(dataset.ScaleRobust, 1, 2, 4, 1000).maps(t, []float64{254.25}, 1)
	// These have equal quartiles, and deviation 4.
	scaled(dataset.ScaleRobust, 0, 0, 0, 0, 10).maps(t, []float64{10}, 2.5)
}

func TestAutoTellsImagesFromTables(t *testing.T) {
	image := dataset.Schema{ImageShape: []int{1, 2}}
	pixels := fit(t, image, dataset.Preparation{}, []float64{0, 51})
	pixels.maps(t, []float64{255, 51}, 1, 0.2)
	mentions(t, fmt.Sprint(pixels.Divisor()), "255 true")
	fit(t, image, dataset.Preparation{}, []float64{0, 0.5}).maps(t, []float64{3, 4}, 3, 4)
	mentions(t, fit(t, dataset.Schema{}, dataset.Preparation{}, make([]float64, 64)).notices, option.ImageShape+" 8x8")
}

func TestOnlyAValueThatFlattensOthersDrawsAWarning(t *testing.T) {
	notices := func(lone float64, others ...float64) string {
		return fit(t, dataset.Schema{}, dataset.Preparation{Scale: dataset.ScaleStandard}, column(append(slices.Repeat(others, 60/len(others)), lone)...)...).notices
	}
	for _, lone := range []float64{9999, -9999, 1e30} {
		mentions(t, notices(lone, -5, 5), "warning: row 60 alone")
	}
	for _, quiet := range []string{notices(20, -5, 5), notices(1, 0), notices(1e6+1.3, 1e6+0.1)} {
		if strings.Contains(quiet, "warning") {
			t.Error(quiet)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	values := make([]float64, 2*7000)
	for i := range values {
		values[i] = math.Tan(float64(i))
	}
	data, err := dataset.New(values, 2, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	saved := map[string]bool{}
	for threads := 1; threads <= 3; threads++ {
		pipeline, err := prepare.Fit(t.Context(), data.Large(), dataset.Preparation{}, prepare.Options{Threads: threads})
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(pipeline)
		if err != nil {
			t.Fatal(err)
		}
		saved[string(text)] = true
	}
	if len(saved) != 1 {
		t.Errorf("got %v", saved)
	}
}
