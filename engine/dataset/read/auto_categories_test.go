package read_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

var auto = read.Options{Categorical: []string{read.Auto}}

func TestTextWhoseValuesRepeatIsCategorical(t *testing.T) {
	text := lines("name,age,town,day,time,month,band,doors,note", 60, func(i int) string {
		return fmt.Sprintf("Ren\xe9 %d,%d,%s,2024-01-0%d,0%d:30,%d Mar 2021,%s,%s,seen %d times", i, 20+i%9, []string{"Ely", "Rye", ""}[i%3],
			1+i%3, i%4, 1+i%2, []string{"10-19", "20-29"}[i%2], []string{"2", "4", "more"}[i%3], i%45)
	})
	data := fromText(t, text, auto).hasNames("age", "town", "band", "doors")
	data.says(`categories: "town", "band", "doors"`, `free text: "name", "day", "time", "month", "note"`)
	equal(t, "third row", data.Row(nil, 2), []float64{22, gap, 0, 2})
	equal(t, "doors", data.Schema().Columns[3].Categories, []string{"2", "4", "more"})

	fromText(t, text, read.Options{}).hasNames("age").says(option.Categorical + " auto")
	fromText(t, text, read.Options{Categorical: []string{"none"}}).hasNames("age")
	fromText(t, text, read.Options{Categorical: []string{"day", read.Auto}, Ignore: []string{"band"}}).hasNames("age", "town", "day", "doors")
	fromText(t, text, read.Options{Categorical: []string{read.Auto}, Columns: []string{"town"}}).hasNames("town")
	refused(t, "x,town\n1,K\xf6ln\n2,K\xf6ln\n", auto, "column 2", option.Encoding)
}

func TestWordsThatBeginFarDownStillMakeCategories(t *testing.T) {
	text := lines("x,doors", 1500, func(i int) string {
		return fmt.Sprintf("%d.5,%s", i%7, []string{"02", "04", "04", "04", "more"}[i/300])
	})
	data := fromPath(t, save(t, t.TempDir(), "in.csv", text), auto)
	equal(t, "doors", data.Schema().Columns[1].Categories, []string{"02", "04", "more"})
	refused(t, text, auto, `"doors" begin too far down`, option.Categorical)
}

// towns has three common ones, each in a fifth of the rows, and no other twice.
func towns(rows int) string {
	return lines("x,town", rows, func(i int) string {
		if i%5 < 3 {
			return fmt.Sprintf("%d.5,%s", i%11, []string{"Ely", "Rye", "Ayr"}[i%5])
		}
		return fmt.Sprintf("%d.5,t%d", i%11, i)
	})
}

func TestRareValuesOfVeryManyArePooled(t *testing.T) {
	want := dataset.Column{Name: "town", Categories: []string{"Ayr", "Ely", "Rye", dataset.OtherCategory}, Pooled: true}
	data := fromText(t, towns(300), auto).says("keeps its 3 commonest values")
	equal(t, "column", data.Schema().Columns[1], want)
	equal(t, "a rare one", data.Row(nil, 3), []float64{3.5, 3})
	later := fromText(t, "x,town\n1,Hove\n2,RYE\n", data.like()).hasRows([]float64{1, 3}, []float64{2, 2})
	equal(t, "notices", later.notices, "")
	row, _ := data.Schema().RowOf(map[string]string{"x": "1", "town": "Hove"})
	equal(t, "record", row, []float64{1, 3})

	equal(t, "past the limit", fromText(t, towns(30_000), auto).Schema().Columns[1], want)
	equal(t, "named", len(fromText(t, towns(300), read.Options{Categorical: []string{"town"}}).Schema().Columns[1].Categories), 123)
}

func TestPoolsDoNotDependOnTheParts(t *testing.T) {
	path := save(t, t.TempDir(), "in.csv", towns(2000))
	s := source(t, auto, path)
	joined, _ := joinedParts(t, s, s.Parts(9000))
	whole := fromPath(t, path, auto)
	equal(t, "parts", spelledOut(joined), spelledOut(whole.Dataset))
	large, err := dataset.LoadLarge(t.Context(), s, dataset.LargeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "one part", spelledOut(large.Whole()), spelledOut(whole.Dataset))
}

func TestOnlyTheCommonestOfManyRepeatedValuesAreKept(t *testing.T) {
	shops := func(rows, count int) []string {
		text := lines("x,shop", rows, func(i int) string { return fmt.Sprintf("%d.5,s%d", i%7, i%count) })
		return fromText(t, text, auto).Schema().Columns[1].Categories
	}
	equal(t, "a few past 100, in a small table", len(shops(1000, 120)), 120)
	equal(t, "many, in a small table", len(shops(5000, 1000)), 301)
	equal(t, "many, in a large table", len(shops(50_000, 1000)), 84)
	equal(t, "common ones, in a large table", len(shops(50_000, 150)), 150)
}

func TestAllTheRowsSettleTheCategories(t *testing.T) {
	const header = "x,name,region,late,shop"
	row := func(i int) string {
		region, late := "NA", ""
		if i >= 20 {
			region, late = []string{"EU", "APAC"}[i%2], []string{"p", "q"}[i%2]
		}
		// The shops repeat only in the first rows.
		return fmt.Sprintf("%d.5,Person %[1]d,%s,%s,s%d", i, region, late, max(0, i-19))
	}
	folder := t.TempDir()
	first := save(t, folder, "first.csv", lines(header, 20, row))
	second := save(t, folder, "second.csv", lines(header, 40, func(i int) string { return row(20 + i) }))
	data := loadedAlike(t, auto, first, second).hasNames("x", "region", "late")
	equal(t, "regions", data.Schema().Columns[1].Categories, []string{"APAC", "EU", "NA"})
	equal(t, "first row", data.Row(nil, 0), []float64{0.5, 2, gap})
	equal(t, "times said", strings.Count(data.notices, "taken as categories"), 1)
}

func TestCodesAreNotDates(t *testing.T) {
	for _, pair := range [][2]string{{"Market 12", "Market 14"}, {"60:40", "70:30"}, {"20-20-20", "15-15-15"}, {"May", "June"}} {
		fromText(t, lines("x,code", 6, func(i int) string { return fmt.Sprintf("%d.5,%s", i, pair[i%2]) }), auto).hasNames("x", "code")
	}
}

func labelled(labels ...string) string {
	return lines("x,y", len(labels), func(i int) string { return fmt.Sprintf("%d.5,%s", i, labels[i]) })
}

func TestShortLabelsWithTwoCommonCasesAreInDoubt(t *testing.T) {
	genotypes := labelled(slices.Repeat([]string{"AA", "Aa", "aa"}, 4)...)
	refused(t, genotypes, read.Options{Label: "y"}, `"AA", "Aa", "aa" differ only in letter case`, option.ExactLabels, option.MergeLabels)
	equal(t, "apart", len(fromText(t, genotypes, read.Options{Label: "y", ExactLabels: true}).Classes()), 3)
	equal(t, "merged", len(fromText(t, genotypes, read.Options{Label: "y", MergeLabels: true}).Classes()), 1)
	equal(t, "as categories", fromText(t, genotypes, auto).Schema().Columns[1].Categories, []string{"AA", "Aa", "aa"})

	for _, careless := range []string{strings.Repeat("A B ", 20) + "a a", strings.Repeat("Yes No no ", 3), strings.Repeat("OK ok Fail FAIL ", 3)} {
		equal(t, careless, len(fromText(t, labelled(strings.Fields(careless)...), read.Options{Label: "y"}).Classes()), 2)
	}
}

func TestCodesThatUseCaseOnPurposeStayApart(t *testing.T) {
	data := fromText(t, labelled(slices.Repeat([]string{"hid", "hId", "had", "hAd"}, 2)...), read.Options{Label: "y"}).says("letter case tells")
	equal(t, "classes", data.Classes(), []string{"hAd", "hId", "had", "hid"})
	fromText(t, labelled("hId", "hid", "hid"), data.like()).hasLabels("hId", "hid", "hid")
}
