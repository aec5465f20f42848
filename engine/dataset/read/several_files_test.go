package read_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

func severalFiles(t *testing.T, options read.Options, contents ...string) (*dataset.Dataset, error) {
	t.Helper()
	folder := t.TempDir()
	for k, text := range contents {
		save(t, folder, fmt.Sprintf("part-%d", k), text)
	}
	return source(t, options, filepath.Join(folder, "part-*")).All()
}

func fromSeveral(t *testing.T, options read.Options, contents ...string) outcome {
	t.Helper()
	return collect(t, options, func(o read.Options) (*dataset.Dataset, error) { return severalFiles(t, o, contents...) })
}

func TestSeveralFilesAreOneDataSet(t *testing.T) {
	data := fromSeveral(t, read.Options{Label: "last"},
		"length,note,width,class\n5.1,fine,3.5,setosa\n",
		"CLASS;extra;Width;length\nsetosa;1;-3;4,9\nversicolor;2;0,25;6,4\n",
		"7,poor,3.2,versicolor\n",
	).hasFlowers().hasNames("length", "width")
	var places []string
	for i := range data.Len() {
		places = append(places, fmt.Sprint(filepath.Base(data.File(i)), ":", data.Position(i)))
	}
	equal(t, "places", places, []string{"part-0:0", "part-1:0", "part-1:1", "part-2:0"})
	last, err := data.Subset([]int{2})
	if err != nil {
		t.Fatal(err)
	}
	contains(t, last.Errorf(0, "wrong").Error(), "part-1, row 1: wrong")
}

func TestSeveralFilesShareTheirCategories(t *testing.T) {
	files := []string{"size,kind\n1,pear\n", "size,kind\n2,apple\n3,Pear\n4,Pear\n"}
	data := fromSeveral(t, read.Options{Categorical: []string{"kind"}}, files...)
	data.hasRows([]float64{1, 0}, []float64{2, 1}, []float64{3, 0}, []float64{4, 0})
	equal(t, "categories", data.Schema().Columns[1].Categories, []string{"Pear", "apple"})

	fromSeveral(t, data.like(), "size,kind\n1,fig\n", "kind,size\nplum,2\napple,3\n").
		hasRows([]float64{1, 2}, []float64{2, 3}, []float64{3, 1}).says(`"fig"`)
}

func TestFilesOfOtherFormatsAndTypesJoin(t *testing.T) {
	bytes := "\x00\x00\x08\x02\x00\x00\x00\x01\x00\x00\x00\x02\x07\x08"
	fromSeveral(t, read.Options{}, bytes, counting(1, 2, false)).hasRows([]float64{7, 8}, []float64{0, 1})
	equal(t, "bytes", fromSeveral(t, read.Options{}, bytes, bytes).Bytes(), []uint8{7, 8, 7, 8})
	fromSeveral(t, read.Options{}, "a 1:1 3:3\n", "b 2:2\n").hasRows([]float64{1, 0, 3}, []float64{0, 2, 0}).hasLabels("a", "b")
}

func TestFilesThatDisagreeAreRefusedByName(t *testing.T) {
	for want, files := range map[string][]string{
		`part-1: there is no one column called "width"`: {flowers, "length,breadth,class\n1,2,a\n"},
		`part-1: there is no one column called "class"`: {flowers, "length,width\n1,2\n"},
		"part-1: the columns cannot be matched":         {flowers, "1,2\n"},
		`part-1, line 3, column 1 ("width")`:            {flowers, "width,length,class\n1,2,a\nx,2,a\n"},
		"part-1: the indices go beyond":                 {"a 1:1 2:1\n", "b 3:1\n"},
	} {
		_, err := severalFiles(t, read.Options{Label: "last"}, files...)
		contains(t, fmt.Sprint(err), want)
	}
	_, err := read.NewSource([]string{filepath.Join(t.TempDir(), "*.csv")}, read.Options{})
	contains(t, fmt.Sprint(err), "no file matches")
	_, err = read.NewSource([]string{"testdata/flowers.np?"}, read.Options{LabelsFile: "labels"})
	contains(t, fmt.Sprint(err), option.Label)
}
