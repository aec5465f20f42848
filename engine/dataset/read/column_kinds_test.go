package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

// lines joins what a function gives for each of so many rows, under a header.
func lines(header string, rows int, row func(i int) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range rows {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func TestBooleansAreZeroAndOne(t *testing.T) {
	fromText(t, "age,smoker\n30,True\n41,false\n52,TRUE\n63,\n", read.Options{}).
		hasRows([]float64{30, 1}, []float64{41, 0}, []float64{52, 1}, []float64{63, gap})
	fromText(t, "true,guess\n1,0\n0,0\n", read.Options{}).hasNames("true", "guess")
	fromText(t, "age,smoker\n30,True\n41,False\n", read.Options{Label: "smoker"}).hasLabels("True", "False")
}

func TestAColumnWithOneSignThroughoutIsNumbers(t *testing.T) {
	for cells, want := range map[[2]string][2]float64{
		{"12 €", "1,5 €"}: {12, 1.5}, {"4%", "-0.5 %"}: {4, -0.5}, {"$1,200", "-$3.50"}: {1200, -3.5},
		{"$ (5.00)", "$ -"}: {-5, 0}, {"R$ 1.234,50", "R$ 7"}: {1234.5, 7}, {"(£2)", "£1,000,000"}: {-2, 1e6},
	} {
		fromText(t, "n\tsum\n7\t"+cells[0]+"\n3\t"+cells[1]+"\n", read.Options{}).hasRows([]float64{7, want[0]}, []float64{3, want[1]})
	}
	fromText(t, "n,sum\n7,$1\n3,€2\n5,$4\n", read.Options{}).hasNames("n").says("do not all have the sign")
	refused(t, "n,sum\n7,4%\n3,0.5\n5,6%\n", read.Options{}, `line 3, column 2 ("sum"): "0.5" lacks the "%"`)
	refused(t, "n,sum\n7,4\n3,5%\n5,6\n", read.Options{}, `line 3, column 2 ("sum"): "5%" has a sign`)
}

func TestAModelRemembersAColumnsSign(t *testing.T) {
	signed := fromText(t, "cost,rate\n$1,4%\n$2,5%\n", read.Options{})
	fromText(t, "cost,rate\n3,0.04\n", signed.like()).hasRows([]float64{3, 0.04}).says(`warning: column "rate" had a percent sign`)
	refused(t, "cost,rate\n€3,4%\n", signed.like(), `"€3" has a sign`)
	plain := fromText(t, "cost,rate\n1,0.04\n2,0.05\n", read.Options{})
	fromText(t, "cost,rate\n$3,0.04\n", plain.like()).hasRows([]float64{3, 0.04})
	refused(t, "cost,rate\n3,4%\n", plain.like(), `"4%" has a sign`)

	row, err := signed.Schema().RowOf(map[string]string{"cost": "$1,500", "rate": "True"})
	equal(t, "record", []any{row, err}, []any{[]float64{1500, 1}, nil})
	_, err = plain.Schema().RowOf(map[string]string{"cost": "1", "rate": "4%"})
	contains(t, fmt.Sprint(err), `"4%" has a sign`)
}

func TestOverOneWordInTwentyMakesAColumnText(t *testing.T) {
	withWords := func(words int) string {
		return lines("x,code", 100, func(i int) string {
			if i >= 100-words {
				return fmt.Sprintf("%d.5,<LOD", i)
			}
			return fmt.Sprintf("%d.5,%[1]d", i)
		})
	}
	refused(t, withWords(5), read.Options{}, `line 97, column 2 ("code")`)
	fromText(t, withWords(6), read.Options{}).hasNames("x").says(`6 of its cells are words such as "<LOD"`, option.MissingValues)
	fromText(t, withWords(40), auto).hasNames("x")
	fromText(t, withWords(40), read.Options{MissingValues: []string{"<lod"}}).hasNames("x", "code")
	fromText(t, "x,Ticket\n1.5,A/5 21171\n2.5,113803\n3.5,PC 17599\n", read.Options{}).hasNames("x")
}

func TestAnAccountantsNegativeIsNotCalledAGap(t *testing.T) {
	for _, negative := range []string{"(1.5)", "1.5-"} {
		text := "size,profit\n1,2.5\n2," + negative + "\n3,4.5\n4," + negative + "\n5,1\n"
		fromText(t, text, read.Options{}).hasNames("size").says(negative, "minus sign")
	}
}
