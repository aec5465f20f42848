package digits_test

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/internal/digits"
)

func TestValuesSideBySideDifferUnlessOnlyByRounding(t *testing.T) {
	for want, pair := range map[string][2]float64{
		"2016.4 2016.1":         {2016.41, 2016.12},
		"2016.31 2016.33":       {2016.312, 2016.334},
		"2016 2009":             {2016.4, 2009.1},
		"150 150":               {150, 149.999993},
		"78.54 41":              {78.5432, 41},
		"0 0":                   {0, 0},
		"NaN 1.235":             {math.NaN(), 1.23456},
		"1700000001 1700000002": {1700000001, 1700000002},
	} {
		count := digits.ToCompare(pair[:]...)
		if got := digits.Text(pair[0], count) + " " + digits.Text(pair[1], count); got != want {
			t.Errorf("%v is shown as %s, want %s", pair, got, want)
		}
	}
}
