package read_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

// tableOf writes a table whose lines are parted by " / ".
func tableOf(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

// cellsOf reads every column as text, and returns the table with its names on top.
func cellsOf(t *testing.T, text string) string {
	t.Helper()
	data := fromText(t, text, read.Options{Categorical: []string{"1..last"}})
	schema := data.Schema()
	table := strings.Join(schema.Names(), "|")
	for i := range data.Len() {
		var cells []string
		for k, value := range data.Row(nil, i) {
			cells = append(cells, schema.Columns[k].Categories[int(value)])
		}
		table += " / " + strings.Join(cells, "|")
	}
	return table
}

func TestAHeaderOfNumbersIsFound(t *testing.T) {
	for text, names := range map[string]string{
		"sample,400.5,410.5 / s1,0.1,0.2 / s2,0.3,0.4":                      "400.5 410.5",
		"Probe;400,5;410,5 / s1;0,1;0,2 / s2;0,3;0,4":                       "400,5 410,5",
		"country,2021,2020 / AT,82.9,83.5 / BE,82.3,83.6":                   "2021 2020",
		"2010,2015,2017 / 5,7,3 / 4,4,9":                                    "2010 2015 2017",
		"gene,0,2,4,8,24 / abc,5,3,10,7,0 / def,1,9,4,4,2":                  "0 2 4 8 24",
		"ORF,0,2,4,8,24 / YAL1,0.5,0.3,1.1,0.7,0.1 / YAL2,1.2,.9,.4,.4,2.5": "0 2 4 8 24",
		"400.5,410.5,420.5 / 0.1,0.3,0.2 / 0.3,0.2,0.4":                     "400.5 410.5 420.5",
		"400,450,500,550,600,650 / 512,380,940,77,610,505 / 9,8,700,3,4,5":  "400 450 500 550 600 650",
		",0.5,1,5 / a,700,800,650 / b,900,300,400":                          "",
	} {
		if names == "" {
			refused(t, tableOf(text), read.Options{}, "line 1", option.Header)
			continue
		}
		trained := fromText(t, tableOf(text), read.Options{}).hasNames(strings.Fields(names)...).says(option.Header + " no")
		equal(t, text, trained.Len(), 2)
		_, body, _ := strings.Cut(tableOf(text), "\n")
		for _, later := range []string{tableOf(text), body} {
			fromText(t, later, trained.like()).hasRows(trained.Row(nil, 0), trained.Row(nil, 1))
		}
	}
}

func TestNumbersThatMayBeAHeaderAreAskedAbout(t *testing.T) {
	for _, text := range []string{
		"400.5,410.5 / 0.1,0.2 / 0.3,0.4",
		"530,410,680 / 0.1,0.2,0.5 / 0.3,0.4,0.1",
		"probe,0,2,4,8,24 / P1,5,3,10,7,0 / P2,1,9,4,4,2",
		"name,2020 / Ann,5 / Bob,7",
		",0 / 0,1.5 / 1,2.5",
	} {
		refused(t, tableOf(text), read.Options{}, "line 1", option.Header+" yes")
		equal(t, text, fromText(t, tableOf(text), read.Options{Header: "yes"}).Len(), 2)
	}
}

func TestOrdinaryFirstRowsAreNotTakenForHeaders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		rows, columns, places := 2+trial%40, 2+trial%7, trial%3
		var text strings.Builder
		for range rows {
			for j := range columns {
				fmt.Fprintf(&text, "%.*f,", places, float64(20*(j%3))+30*random.Float64())
			}
			text.WriteString("\n")
		}
		equal(t, text.String(), fromText(t, text.String(), read.Options{}).Len(), rows)
	}
	for _, text := range []string{"0,0,0 / 100,200,300 / 110,190,310", "1,2 / 10,20 / 11,21", "A1,0.49,0.29 / B2,0.07,0.4 / C3,0.5,0.4", "1.5,True / 2.5,False / 3,False"} {
		equal(t, text, fromText(t, tableOf(text), read.Options{}).Len(), 3)
	}
}

func TestAnOutlierMayOpenAFileOfNewRows(t *testing.T) {
	model := fromText(t, tableOf("1,2 / 2,1"), read.Options{}).like()
	fromText(t, tableOf("900,950 / 1,2 / 2,1"), model).hasRows([]float64{900, 950}, []float64{1, 2}, []float64{2, 1})
}

func TestTablesOfOnlyText(t *testing.T) {
	for text, want := range map[string]string{
		"colour,size / red,big / red,small / blue,big":                           "colour|size / red|big / red|small / blue|big",
		"puce,big,old / red,big,old / red,small,new / red,big,old":               "x1|x2|x3 / puce|big|old / red|big|old / red|small|new / red|big|old",
		"Ann,red / Bob,blue / Cy,red":                                            "x1|x2 / Ann|red / Bob|blue / Cy|red",
		"home town,room / New York,Type 1 / Rome,Type 2":                         "home town|room / New York|Type 1 / Rome|Type 2",
		"red,Type 1 / blue,Type 2 / red,Type 1 / red,Type 2 / blue,Type 1":       "x1|x2 / red|Type 1 / blue|Type 2 / red|Type 1 / red|Type 2 / blue|Type 1",
		"colour,size / red;blue,big / red,small / blue,big":                      "colour|size / red;blue|big / red|small / blue|big",
		"town;size / Rome, Italy;big / Bern;small":                               "town|size / Rome, Italy|big / Bern|small",
		"colour size age / red big old / blue small new":                         "colour|size|age / red|big|old / blue|small|new",
		"town / New York / Rome / San Jose":                                      "town / New York / Rome / San Jose",
		"code,name / #ff0000,red / #00ff00,green":                                "code|name / #ff0000|red / #00ff00|green",
		"Survey,2020,, / a,b,c,d / p,q,r,s / p,q,r,t / u,v,w,s / u,v,w,t":        "a|b|c|d / p|q|r|s / p|q|r|t / u|v|w|s / u|v|w|t",
		"12 €,4% / 13 €,5% / 14 €,6%":                                            "x1|x2 / 12 €|4% / 13 €|5% / 14 €|6%",
		"price;rate / 12,50 €;3,5 % / 13,10 €;4,5 %":                             "price|rate / 12,50 €|3,5 % / 13,10 €|4,5 %",
		"True,red / False,red / False,blue":                                      "x1|x2 / True|red / False|red / False|blue",
		"a,b / p,q / p,r / a,b / s,q / s,r / Source: a survey / Taken in spring": "a|b / p|q / p|r / s|q / s|r",
	} {
		equal(t, text, cellsOf(t, tableOf(text)), want)
	}
	refused(t, tableOf("red,big / red,big / blue,small"), read.Options{}, "line 1", option.Header)
	refused(t, tableOf("low,more,high / low,more,high / low,2,med / med,4,high"), read.Options{}, "line 1", option.Header)
	fromText(t, tableOf("Ann,red / Bob,blue"), read.Options{Categorical: []string{"2"}}).says("took line 1", option.Header+" no")

	model := fromText(t, tableOf("red,big / red,small / blue,big"), read.Options{Categorical: []string{"1", "2"}}).like()
	fromText(t, "red,small\n", model).hasRows([]float64{1, 1})
	fromText(t, tableOf("red,small / blue,big"), model).hasRows([]float64{1, 1}, []float64{0, 0})
}

func TestAColumnCalledHashIsAnID(t *testing.T) {
	for _, text := range []string{
		"#,Name,Type 1,HP / 1,Bulba,Grass,45 / 2,Ivy,Grass,60",
		"Name,#,HP / Bulba,1,45 / Ivy,2,60",
		"Name,HP,# / Bulba,45,1 / Ivy,60,2",
		"# HP / 1 45 / 2 60",
		"# a comment / #\tHP / 1\t45 / #\tHP / 2\t60",
	} {
		data := fromText(t, tableOf(text), read.Options{}).hasNames("HP").hasRows([]float64{45}, []float64{60})
		equal(t, text, data.IDs(), []string{"1", "2"})
	}
	fromText(t, tableOf("#,2019,2020 / 1,5,6 / 2,7,8"), read.Options{}).hasNames("2019", "2020")
	fromText(t, tableOf("#,made,today / a,b,c / 1,2,3"), read.Options{}).hasNames("a", "b", "c")
	equal(t, "text", cellsOf(t, tableOf("#,Name,Type / a1,Bulba,Grass / a2,Ivy,Fire")), "#|Name|Type / a1|Bulba|Grass / a2|Ivy|Fire")
}

func TestUnnamedRowNamesAreIDs(t *testing.T) {
	for text, ids := range map[string]string{
		",v / Ann,5 / Bob,7":                     "Ann Bob",
		",v / 17,5 / 3,7":                        "17 3",
		`"","v" / "Mazda",5 / "Fiat",7`:          "Mazda Fiat",
		`"v" / "17" 5 / "3" 7`:                   "17 3",
		`"v" "w" / "Mazda RX4" 5 a / "Fiat" 7 b`: "Mazda RX4 Fiat",
		"v\tw / Ann\t5\ta / Bob\t7\tb":           "Ann Bob",
		",Unnamed: 0.1,v / 4,8,5 / 2,9,7":        "4 2",
	} {
		data := fromText(t, tableOf(text), read.Options{}).hasNames("v").hasRows([]float64{5}, []float64{7})
		equal(t, text, strings.Join(data.IDs(), " "), ids)
	}
}
