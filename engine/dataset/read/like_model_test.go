package read_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
)

func TestAModelsColumnsMatchByNameInAnyOrder(t *testing.T) {
	like := fromText(t, flowers, read.Options{Label: "class"}).like()
	fromText(t, "note,WIDTH,class,length\nx,2,a,1\n", like).hasRows([]float64{1, 2}).hasLabels("a").hasNames("length", "width")
	fromText(t, "unit,length,width\n0,1,2\n", like).hasRows([]float64{1, 2}).hasLabels("")
	refused(t, "length,breadth\n1,2\n", like, `no column "width"`, `"breadth"`)
	refused(t, "length,width,width\n1,2,3\n", like, `both called "width"`)
	refused(t, "length,width\n1,wide\n", like, `line 2, column 2 ("width")`)

	like.Label = "kind"
	fromText(t, "length,width,class,kind\n1,2,a,b\n", like).hasLabels("b")
}

func TestAModelsColumnsMatchByPositionWithoutAHeader(t *testing.T) {
	like := fromText(t, "class,length,width\na,1,2\n", read.Options{Label: "class"}).like()
	fromText(t, "3,4\n", like).hasRows([]float64{3, 4}).hasNames("length", "width")
	fromText(t, "b,3,4\n", like).hasRows([]float64{3, 4}).hasLabels("b")
	refused(t, "1,2,3,4\n", like, "4 columns", "trained on 2")

	like.Ignore = []string{"1", "last"}
	fromText(t, "1,2,3,4\n", like).hasRows([]float64{2, 3})
}

func TestAModelTrainedWithoutAHeaderTakesAnyFileOfItsWidth(t *testing.T) {
	like := fromText(t, "a,1,2\nb,3,4\n", read.Options{Label: "1"}).like()
	fromText(t, "b,5,6\n", like).hasRows([]float64{5, 6}).hasLabels("b")
	fromText(t, "5,6\n", like).hasRows([]float64{5, 6})
	fromText(t, "p,q\n5,6\n", like).hasRows([]float64{5, 6})
	fromText(t, "kind,p,q\nb,5,6\n", like).hasRows([]float64{5, 6}).hasLabels("b")
	fromText(t, "unit,x2,x3\n0,5,6\n", like).hasRows([]float64{5, 6}).hasLabels("")
}

func TestNumbersAsNamesAreKnownFromTheModel(t *testing.T) {
	like := fromText(t, "410,530\n1,2\n", read.Options{Header: "yes"}).like()
	fromText(t, "530,410\n3,4\n", like).hasRows([]float64{4, 3})
	fromText(t, "3,4\n", like).hasRows([]float64{3, 4})
}

func TestOurOwnOutputReadsBackUnchanged(t *testing.T) {
	text := rapid.StringMatching(`[-=+@'"a1#%]([-=+@'"a1,; \n]{0,4}[-=+@'"a1])?`)
	rapid.Check(t, func(t *rapid.T) {
		name := "=" + text.Draw(t, "name")
		id := text.Draw(t, "id")
		label := text.Draw(t, "label")
		value := rapid.Float64Range(-dataset.LargestValue, dataset.LargestValue).Draw(t, "value")
		var file bytes.Buffer
		w := fileout.NewCSV(&file)
		for _, cell := range []string{name, "id", "label"} {
			w.Text(cell)
		}
		w.EndRow()
		w.Float(value)
		w.Text(id)
		w.Text(label)
		w.EndRow()
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		written := file.String()
		data, err := read.From(&file, "out.csv", read.Options{ID: "id", Label: "label"})
		if err != nil {
			t.Fatalf("%q: %v", written, err)
		}
		if data.Schema().Names()[0] != name || data.IDs()[0] != id || data.Label(0) != label || data.Row(nil, 0)[0] != value {
			t.Fatalf("%q read back as %q, %q, %q, %v", written, data.Schema().Names(), data.IDs(), data.Label(0), data.Row(nil, 0))
		}
	})
}
