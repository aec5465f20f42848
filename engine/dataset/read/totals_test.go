package read_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

const shops = "shop,sales,visits,age\na,10,5,3\nb,11,6,9\nc,50,30,4\nd,51,31,8\n"

func TestALastRowOfTotalsIsLeftOut(t *testing.T) {
	for _, totals := range []string{
		"Total,122,72,24", "TOTAL:,122,72,", "Grand total,122,18,6", "Gesamt,122.4,,", "合计,122,n.a.,-", ",122,72,24", "all,122,72,6", "Total,122,72,24\n,,,\n# source\n",
	} {
		data := fromText(t, shops+totals, read.Options{Label: "shop"}).hasLabels("a", "b", "c", "d").says("left out for holding totals", option.Totals+" no")
		equal(t, "classes", data.Classes(), []string{"a", "b", "c", "d"})
	}
	data := fromText(t, shops+"Total,122,72,24\n", read.Options{Categorical: []string{"shop"}, Keep: []string{"age"}})
	equal(t, "categories", data.Schema().Columns[0].Categories, []string{"a", "b", "c", "d"})
	equal(t, "kept", data.Kept()[0].Values, []float64{3, 9, 4, 8})
	fromText(t, "year,profit\n2020,100\n2021,-80\n2022,30\nTotal,50\n", read.Options{}).hasRows([]float64{2020, 100}, []float64{2021, -80}, []float64{2022, 30})
}

func TestARowOfTotalsDoesNotHideAnID(t *testing.T) {
	for _, cell := range []string{"Total", "", "20", "210"} {
		text := withFirstColumn(20, countFrom(1)) + cell + ",67,45,\n"
		data := fromText(t, text, labelLast).hasNames("x2", "x3")
		equal(t, "rows", data.Len(), 20)
	}
}

func TestARealLastRowStays(t *testing.T) {
	doubling := "a,b\n"
	for power := range 20 {
		doubling += fmt.Sprintf("%d,%d\n", 1<<power, 3<<power)
	}
	for _, text := range []string{
		"a,b\n1,2\n2,1\n3,3\n",
		"a,b\n1,2\n2,1\n1,3\n4,6\n",
		"a,b,c\n1,0,0\n0,1,0\n0,0,1\n1,1,1\n",
		"a,b,kind\n1,0,part\n0,1,part\n0,0,none\n1,1,total\n",
		"a,b\n-5,2\n5,-2\n0,0\n",
		"a\n10\n20\n30\n40\n100\n",
		"firm,sales\nShell,380\nBP,240\nEni,130\nTotal,260\n",
		"a,b,c,d\n10,10,1,7\n11,11,2,8\n12,12,3,9\n33,33,4,6\n",
		doubling,
	} {
		equal(t, text, fromText(t, text, read.Options{}).Len(), strings.Count(text, "\n")-1)
	}
	fromText(t, "a\n10\n20\n30\n40\n100\n", read.Options{}).says("warning", option.Totals+" yes")
}

func TestSmallRandomTablesKeepTheirLastRow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		rows := 2 + random.IntN(5)
		columns := 1 + random.IntN(3)
		levels := 2 + random.IntN(9)
		text := ""
		for range rows {
			for range columns {
				text += fmt.Sprint(random.IntN(levels), ";")
			}
			text += "\n"
		}
		equal(t, text, fromText(t, text, read.Options{Header: "no", Separator: ";"}).Len(), rows)
	}
}

func TestTheOptionSettlesWhetherThereAreTotals(t *testing.T) {
	equal(t, "rows", fromText(t, shops+"Total,122,72,24\n", read.Options{Totals: "no"}).Len(), 5)
	equal(t, "rows", fromText(t, shops+"Mean,30.5,,6\n", read.Options{Totals: "yes"}).Len(), 4)
	refused(t, "a,b\n1,2\n", read.Options{Totals: "yes"}, "no rows")
}

func TestTotalsAreFoundAlikeHoweverTheRowsAreRead(t *testing.T) {
	const rows = 30
	type record struct {
		Shop   string
		Sales  float64
		Visits *int64
	}
	var records []record
	for i := range int64(rows) {
		records = append(records, record{fmt.Sprint("s", i%3), float64(i) + 0.5, &i})
	}
	records = append(records, record{Shop: "Total", Sales: 450})
	text := "Shop,Sales,Visits\n"
	cells := map[string]any{"A1": "Shop", "B1": "Sales", "C1": "Visits"}
	for i, r := range records {
		visits := ""
		if r.Visits != nil {
			visits = fmt.Sprint(*r.Visits)
		}
		text += fmt.Sprintf("%s,%g,%s\n", r.Shop, r.Sales, visits)
		for j, value := range []any{r.Shop, r.Sales, visits} {
			cells[fmt.Sprintf("%c%d", 'A'+j, i+2)] = value
		}
	}
	folder := t.TempDir()
	data := loadedAlike(t, read.Options{Label: "Shop"},
		save(t, folder, "text", text), save(t, folder, "xlsx", workbook(t, cells)), save(t, folder, "Parquet", parquetOf(t, records, parquet.MaxRowsPerRowGroup(7))))
	equal(t, "rows", data.Len(), 3*rows)
	equal(t, "classes", data.Classes(), []string{"s0", "s1", "s2"})

	labelled := loadedAlike(t, read.Options{LabelsFile: save(t, folder, "labels", counting(rows, 1, false))}, save(t, folder, "text", text))
	equal(t, "last label", labelled.Label(rows-1), "290")
	_, err := gathered(source(t, read.Options{LabelsFile: save(t, folder, "labels", counting(rows+2, 1, false))}, save(t, folder, "text", text)).Parts(1))
	contains(t, fmt.Sprint(err), "30 rows", "32 labels")
}

func TestAModelAnswersForTheTotalsIfItCan(t *testing.T) {
	like := fromText(t, shops, read.Options{Missing: dataset.MissingRefuse}).like()
	equal(t, "rows", fromText(t, shops+"Total,122,72,24\n", like).says("holds totals").Len(), 5)
	equal(t, "rows", fromText(t, shops+"Total,122,72,\n", like).says("left out").Len(), 4)
	like.Missing = dataset.MissingMean
	equal(t, "rows", fromText(t, shops+"Total,122,72,\n", like).Len(), 5)
	like.Totals = "auto"
	equal(t, "rows", fromText(t, shops+"Total,122,72,24\n", like).Len(), 4)
}
