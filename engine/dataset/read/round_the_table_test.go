package read_test

import (
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

const (
	shopsHeader = "shop,sales,staff\n"
	shopsBody   = "North,120,30\nSouth,150,45\nEast,170,25\n"
	shopsTable  = shopsHeader + shopsBody
)

var keepingGaps = read.Options{Missing: dataset.MissingMean}

func (o outcome) hasShops() outcome {
	o.t.Helper()
	return o.hasNames("sales", "staff").hasRows([]float64{120, 30}, []float64{150, 45}, []float64{170, 25})
}

func TestARowOfUnitsIsPassedOver(t *testing.T) {
	for _, units := range []string{",kg,%", ",(mm),[s]", "-,mg/dL,", "text,€,m s-1", ",thousands,people", ",°C,°C", ",kg,h\n,Avg,Max"} {
		fromText(t, shopsHeader+units+"\n"+shopsBody, keepingGaps).hasShops().says("line 2", "units")
	}
	fromText(t, tableOf("fat,mass / %,kg / 1,2"), keepingGaps).hasNames("fat", "mass").hasRows([]float64{1, 2})
	fromText(t, tableOf("length / cm / 1 / 2"), keepingGaps).hasNames("length").hasRows([]float64{1}, []float64{2})
	fromText(t, tableOf("shop sales staff / [kg] [h] / a 1 2 / b 3 4"), keepingGaps).hasNames("sales", "staff")
	fromText(t, tableOf("A title / m,s / 1,2"), keepingGaps).hasNames("m", "s")
}

func TestAFirstRowWithoutNumbersIsNotUnits(t *testing.T) {
	for _, row := range []string{"West,NA,", ",NA,?", "West,1o,NA", "West,oops,", ",unknown,unknown", "West,n.d.,absent", ",<5,<2", "West,kg,4"} {
		data := fromText(t, shopsHeader+row+"\n"+shopsBody, read.Options{Categorical: []string{"1..3"}, Missing: dataset.MissingMean})
		equal(t, row, data.Len(), 4)
	}
}

var footnotes = []string{
	"Source: a survey",
	"Source: a survey,,",
	"Source:,World Bank,",
	"Source: Smith, Jones, 2020",
	"Source: Smith, Jones, and Lee, 2020, page 4",
	`"Source: Smith, 2020",,`,
	"Taken by Smith, 2020",
	"Figures are provisional,,",
	"* estimated\n** rounded",
	"(3 rows)",
	"```",
	"\nSurvey",
	",,\nNotes,,\n1) Sales in euros,,\nNA,not available,\n,,\n,,",
	"\n\nData from database: Indicators,,\nLast Updated: 12/01/2020,,",
	strings.Repeat("One more line of notes; it is long, too\n", 12),
}

func TestFootnotesArePassedOver(t *testing.T) {
	for _, notes := range footnotes {
		t.Run(notes, func(t *testing.T) {
			fromText(t, shopsTable+notes, keepingGaps).hasShops().says("passed over the notes")
			fromText(t, shopsTable+"Total,440,100\n"+notes, keepingGaps).hasShops().says("passed over the notes", "totals")
			for _, s := range []string{";", "\t"} {
				text := strings.NewReplacer(", ", ", ", ",", s).Replace(shopsTable + notes)
				fromText(t, text, keepingGaps).hasShops()
			}
		})
	}
	for _, text := range []string{"a,b / 1,2 / 3,5 / Source: a survey", "a,b / 1,2 / 3,5 / Source: a survey, 2020", "a b / 1 2 / 3 5 / Data from 2020 survey"} {
		fromText(t, tableOf(text), keepingGaps).hasRows([]float64{1, 2}, []float64{3, 5}).says("line 4")
	}
	fromText(t, tableOf("a / 1 / 3 / Source: a survey, 2020"), keepingGaps).hasRows([]float64{1}, []float64{3})
	sheet := workbook(t, map[string]any{"B1": "a", "C1": "b", "B2": "cm", "C2": "kg", "B3": 1, "C3": 2, "B5": "Measured by Ann"})
	fromText(t, sheet, keepingGaps).hasNames("a", "b").hasRows([]float64{1, 2}).says("units", "line 5")
}

func TestWhatIsNotAFootnoteIsARowOrAnError(t *testing.T) {
	for _, row := range []string{"West", "West,1", "New York", "Papua New Gui", "the far west,1"} {
		refused(t, shopsTable+row, keepingGaps, "line 5", "3 columns")
	}
	for _, note := range []string{"Source: a survey", "Source: a survey,,", "Source: Smith, Jones, 2020"} {
		refused(t, shopsTable+note+"\n"+shopsBody, keepingGaps, "line 5")
	}
	refused(t, shopsTable+"Source: us, 2020,\n"+shopsBody, keepingGaps, "line 5", "note")
	refused(t, tableOf("a,b / 1,2 / Taken in the spring, / 3,4"), keepingGaps, "line 3", "note")

	gappy := shopsTable + "West,,3\n"
	for _, row := range []string{"Centre,,", "Bosnia and Herzegovina,,", "Saint Vincent and the Grenadines,NA,NA", "Alien: Covenant,7,2", "Far away, 3, 4", "Source,1,2"} {
		equal(t, row, fromText(t, gappy+row, keepingGaps).Len(), 5)
	}
	for _, note := range []string{"Source: a survey,,", "Source: us, 2020,", "Source:,2020,"} {
		equal(t, note, fromText(t, gappy+"Centre,,\n"+note, keepingGaps).Len(), 5)
	}
}

func TestARepeatedHeaderIsPassedOver(t *testing.T) {
	first, rest, _ := strings.Cut(shopsBody, "\n")
	for _, top := range []string{shopsHeader, "\ufeff" + shopsHeader, "\ufeff\"shop\",\"sales\",\"staff\"\r\n", "Shops\n" + shopsHeader + ",kg,h\n"} {
		fromText(t, top+first+"\n"+top+rest+top, keepingGaps).hasShops().says("repeat of the header")
	}
	fromText(t, shopsHeader+first+"\n\f"+shopsHeader+rest, keepingGaps).hasShops()
	fromText(t, "\ufeff1,2\n\ufeff3,4\n", keepingGaps).hasRows([]float64{1, 2}, []float64{3, 4})
	fromText(t, tableOf("0,1 / 0.5,0.25 / 0,1 / 1.5,2.5"), keepingGaps).hasRows([]float64{0.5, 0.25}, []float64{1.5, 2.5})
	fromText(t, tableOf(`"a" "b" / "1" 5 6 / "2" 7 8 / "a" "b" / "1" 9 9`), keepingGaps).hasRows([]float64{5, 6}, []float64{7, 8}, []float64{9, 9})

	// Here a copy of the header is as likely a row.
	fromText(t, tableOf("0,1 / 1,1 / 0,1"), read.Options{Header: "yes"}).hasRows([]float64{1, 1}, []float64{0, 1})
	refused(t, shopsTable+"shop,staff,sales\nWest,20,130\n", keepingGaps, "line 5", "another order")
}

func TestDoubledTabsAreReadAsOne(t *testing.T) {
	for _, text := range []string{
		"shop\tsales\tstaff / North End\t120\t30 / South\t\t150\t45 / East\t170\t\t\t25",
		"shop\t\tsales\tstaff / North End\t120\t30 / South\t\t150\t45 / East\t\t170\t25",
		"shop\tsales\tstaff / North\t\t120\t30 / South\t\t150\t45 / East\t\t170\t25",
	} {
		fromText(t, tableOf(text), keepingGaps).hasShops().says("doubled tabs")
	}
	nan := math.NaN()
	fromText(t, tableOf("a\tb\tc / 1\t\t3 / \t5\t6 / 7\t8\t"), keepingGaps).hasRows([]float64{1, nan, 3}, []float64{nan, 5, 6}, []float64{7, 8, nan})
	fromText(t, tableOf("1\t\t3 / \t5\t6 / 7\t8\t"), keepingGaps).hasRows([]float64{1, nan, 3}, []float64{nan, 5, 6}, []float64{7, 8, nan})
	refused(t, tableOf("a\tb\tc / 1\t\t3 / 4\t5\t6 / 7\t\t8\t9"), keepingGaps, "line 4", "3 columns")
}

func TestFarBelowTheSampleAndInParts(t *testing.T) {
	const pages = 500
	body := strings.Repeat(shopsBody, pages)
	names := strings.Repeat("West,,\n", 700)
	for text, rows := range map[string]int{
		shopsHeader + body + shopsHeader + body + footnotes[len(footnotes)-1]:                    6 * pages,
		shopsHeader + body + "Total,220000,50000\n" + strings.Repeat(",,\n", 900) + "Survey,,\n": 3 * pages,
		shopsHeader + body + names + body + names + "Source: a survey,,\n":                       6*pages + 1400,
		strings.ReplaceAll(shopsHeader+body+"West,,1,2\nSource: us\n", ",", "\t"):                3*pages + 1,
	} {
		path := save(t, t.TempDir(), "in.csv", text)
		whole := fromPath(t, path, keepingGaps).says("passed over the notes")
		equal(t, "rows", whole.Len(), rows)
		for _, size := range []int{300, 5000} {
			s := source(t, keepingGaps, path)
			joined, _ := joinedParts(t, s, s.Parts(size))
			equal(t, "rows in parts", joined.Len(), rows)
			equal(t, "last row", joined.Row(nil, rows-1), whole.Row(nil, rows-1))
		}
	}
	refused(t, shopsHeader+body+"Source: a survey,,\n"+body, keepingGaps, "line 1502", "note")
}

func FuzzRoundTheTable(f *testing.F) {
	seeds := []string{
		shopsHeader + ",kg,%\n" + shopsBody + "\ufeff" + shopsTable,
		"\n\t\t#",
		"a\tb\n1\t2\n\t#3\n",
		"gene,0,2,4,8,24\ng1,0.5,3,1,7,0\n",
		"#\ta\tb\n1\t\t2\t3\n2\t4\t5\n",
		"code,name\n#f00,red\n#0f0,green\n",
		"\"v\"\n\"1\" 5\n\"2\" 7\n",
	}
	for _, notes := range footnotes {
		seeds = append(seeds, shopsTable+notes)
	}
	fuzz(f, seeds...)
}
