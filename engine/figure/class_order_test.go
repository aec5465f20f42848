package figure_test

import (
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestATieBetweenNumbersGoesToTheSmaller(t *testing.T) {
	model := must(stm.Fit(t.Context(), table("v\n0\n1\n", read.Options{}), stm.Config{Kind: stm.KMeans, Units: 1}))
	data := table("v,class\n0,1000\n1,777\n", read.Options{Label: "class"})
	text := words(t, must(figure.Plot(t.Context(), model, figure.Options{Kind: figure.Classes, Data: data})))
	if !strings.Contains(text, "777") || strings.Contains(text, "1000") {
		t.Errorf("want the unit in class 777:\n%s", text)
	}
}

func TestClassesAreMatchedByNameAndNotByPlace(t *testing.T) {
	model := must(stm.Fit(t.Context(), table("v,class\n0,2\n1,2\n9,10\n10,10\n", read.Options{Label: "class"}), stm.Config{Kind: stm.KMeans}))
	// Here 10 is the first class, and in the model the second.
	data := table("v,class\n9,10\n10,10\n", read.Options{Label: "class"})
	wantIn(t, report(t, model, figure.ReportOptions{Data: data}), "2 of the 2 labelled rows", `"categories":["2","10"]`, `"low":100,"high":100`)
}
