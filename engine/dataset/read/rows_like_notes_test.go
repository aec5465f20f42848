package read_test

import (
	"fmt"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

func TestRowsThatLookLikeNotesStay(t *testing.T) {
	markers := read.Options{MissingValues: []string{"unknown", "not measured"}}
	schooling := fromText(t, tableOf("edu,x,y / PhD,1,2 / high school,2,3 / PhD,3,1 / high school,4,4"), auto).like()
	prices := fromText(t, tableOf("name,price,rate / A,$10,4% / B,$25,6%"), read.Options{}).like()
	for _, c := range []struct {
		text    string
		options read.Options
		rows    int
	}{
		{"comment,x,y / ok,1,2 / ok,3,5 / Note: late,4,4", read.Options{}, 3},
		{"comment,x,y / ok,1,2 / Note: late,4,4 / ok,3,5", read.Options{}, 3},
		{"x,y,edu / 1,2,PhD / ,,high school", read.Options{}, 2},
		{"x,y / unknown,not measured / 1,2 / 3,4 / not measured,", markers, 4},
		{"price / $10 / $25 / $37 / $70", read.Options{}, 4},
		{"1991,2010,cat / 2004,1995,dog / 1999,2001,cat", read.Options{}, 3},
		{"PhD,, / PhD,1,2 / PhD,3,4", read.Options{}, 3},
		{"edu,x,y / PhD,1,2 / PhD,2,2 / high school,, / some college,, / Isle of Man,,", schooling, 5},
		{"high school,, / PhD,1,2", schooling, 2},
		{"A,$10,5%", prices, 1},
		{"name,x / Ann,1 / Bo,2 / taken in the spring,", read.Options{Notes: "no"}, 3},
	} {
		t.Run(c.text, func(t *testing.T) { equal(t, "rows", fromText(t, tableOf(c.text), c.options).Len(), c.rows) })
	}
}

func TestAFooterOfFiguresAfterAnEmptyLineIsNotes(t *testing.T) {
	fromText(t, "x,y,k\n1,2,a\n3,4,b\n\nn = 2,,\nMean,3,4.9\n", read.Options{Label: "k"}).hasRows([]float64{1, 2}, []float64{3, 4}).hasLabels("a", "b")
	refused(t, "x,y,k\n1,2,a\n3,4,b\nnot measured,3,a\n", read.Options{Label: "k"}, "line 4", "not a number")
}

func TestASheetOfAmountsOrCategoriesIsNotNotes(t *testing.T) {
	for _, cell := range []func(i int) string{
		func(i int) string { return fmt.Sprint("$", i) },
		func(i int) string { return []string{"red", "blue"}[i%2] },
	} {
		table := lines("name,mail,value", 20, func(i int) string { return fmt.Sprintf("Person %d,box%[1]d,%s", i, cell(i)) })
		fromText(t, bookOf(t, typedSheet{"People", table, nil}, typedSheet{"Other", "n\n1\n2", nil}), auto).hasNames("value")
	}
}
