package figure_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

// shoppers has some who spend 10 to 12 in one town, and some who spend 100 to 102 in another.
func shoppers(small, large int) *dataset.Dataset {
	text := "id,spend,fee,town\n"
	for i := range small + large {
		if i < small {
			text += fmt.Sprintf("secret-%d,%d,5,Ely\n", i, 10+i%3)
		} else {
			text += fmt.Sprintf("secret-%d,%d,5,<b>Rye\n", i, 100+i%3)
		}
	}
	return table(text, read.Options{ID: "id", Categorical: []string{"town"}})
}

func shoppersModel(t *testing.T) *stm.Model {
	return must(stm.Fit(t.Context(), shoppers(30, 15), stm.Config{Kind: stm.KMeans, Units: 2}))
}

func TestTheProfileIsThePictureOfKMeans(t *testing.T) {
	for _, data := range []*dataset.Dataset{nil, shoppers(30, 15)} {
		var svg bytes.Buffer
		if err := must(figure.Plot(t.Context(), shoppersModel(t), figure.Options{Data: data})).Write(&svg, figure.SVG); err != nil {
			t.Fatal(err)
		}
		// The large spenders are √2 deviations above the mean, which is this red.
		wantIn(t, svg.String(), ">Profile of the k-means", ">66.7%<", ">spend<", ">11<", ">101<", ">41<", ">town = &lt;b&gt;Rye<", ">33%<", "fill:#CB6857")
		if strings.Contains(svg.String(), ">fee<") {
			t.Error("a constant column is drawn")
		}
	}
	som := must(stm.Fit(t.Context(), shoppers(30, 15), stm.Config{Grid: stm.Rect(2, 2)}))
	if _, err := figure.Plot(t.Context(), som, figure.Options{Kind: figure.Profile}); err == nil || !strings.Contains(err.Error(), "no segments") {
		t.Errorf("a SOM without segments gives %v", err)
	}
}

func TestAReportTellsClustersApartAndShowsTheDriftOfLaterRows(t *testing.T) {
	model := shoppersModel(t)
	page := report(t, model, figure.ReportOptions{Data: shoppers(30, 15)})
	wantIn(t, page, "33% of rows: ", "high spend (2.5 times the average)", "town is &lt;b&gt;Rye in 100% (33% overall)", "Typical: secret-31, ",
		"The rows fall into 2 clear groups.", "Stability is 1.00", "Profile of the k-means")
	if strings.Contains(page, `id="drift"`) {
		t.Error("the training rows have a drift")
	}
	wantIn(t, report(t, model, figure.ReportOptions{Data: shoppers(60, 33)}), "much as the training rows did")
	for _, redact := range []bool{false, true} {
		page = contentsOf(t, report(t, model, figure.ReportOptions{Data: shoppers(15, 45), Redact: redact})).text
		wantIn(t, page, "have drifted", "41.7% of them", "<td>75.0%</td><td>33.3%</td><td>+41.7</td>", "25% of rows: ", "low spend (0.14 times the average)")
		if strings.Contains(page, "secret") == redact || strings.Contains(page, "<td>78.5</td><td>41</td>") == redact {
			t.Errorf("redacted is %v, which is wrong for the ids or the columns' drift", redact)
		}
	}
}

// The mean of all rows, less those of the units that are shown, would give back the blank unit's.
func TestARedactedProfileLeavesASmallClusterOutOfTheOverallMean(t *testing.T) {
	page := contentsOf(t, report(t, shoppersModel(t), figure.ReportOptions{Data: shoppers(30, 3), Redact: true})).text
	wantIn(t, page, "91% of rows", ">11.0<")
	for _, leak := range []string{"9% of rows", ">19.2<", ">101", "<td>9.1%</td>"} {
		if strings.Contains(page, leak) {
			t.Errorf("the page holds %q", leak)
		}
	}
}

func TestAnExplanationSaysWhyARowIsNotInTheNextCluster(t *testing.T) {
	rows := shoppers(30, 15)
	model := must(shoppersModel(t).WithSegments([]string{"one", "other"}))
	own := must(model.Predict(t.Context(), rows, nil))[0].Segment
	next := map[string]string{"one": "other", "other": "one"}[own]
	wantIn(t, words(t, must(figure.Explanation(t.Context(), model, rows, 0))), "In segment "+next, "Speaks for segment "+own, "spend\n", "\n101\n")
	wantIn(t, words(t, must(figure.Explanation(t.Context(), shoppersModel(t), rows, 0))), "Speaks for unit ")
}

func TestAnExplanationShowsNoRoundingOfAPrototype(t *testing.T) {
	rows := table("year,spend\n2016,1\n2016,2\n2016,4\n2017,100\n2018,101\n2018,103\n", read.Options{})
	model := must(stm.Fit(t.Context(), rows, stm.Config{Kind: stm.KMeans, Units: 2}))
	wantIn(t, words(t, must(figure.Explanation(t.Context(), model, rows, 0))), "\n2017.7\n", "\n2.333\n")
}
