//go:build release

package checks

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/fileout"
)

func publicFile(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("TOPOLEARN_DATA"), "../../../shared/data"), name)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

func readAndFit(t *testing.T, path string, options read.Options, config stm.Config) (*dataset.Dataset, *stm.Model) {
	t.Helper()
	data, err := read.File(path, options)
	if err != nil {
		t.Fatal(err)
	}
	model, err := stm.Fit(t.Context(), data, config)
	if err != nil {
		t.Fatal(err)
	}
	return data, model
}

func TestOtherToolsFilesTrain(t *testing.T) {
	for _, c := range []struct {
		name, labels           string
		rows, columns, classes int
	}{
		{"rgbs.txt", "", 28, 3, 0}, {"rgbs.svm", "", 28, 3, 0}, {"rgbs.lrn", "", 28, 3, 0},
		{"Atom.lrn", "Atom.cls", 800, 3, 2}, {"Chainlink.lrn", "Chainlink.cls", 1000, 3, 2},
		{"Hepta.lrn", "Hepta.cls", 212, 3, 7}, {"Target.lrn", "Target.cls", 770, 2, 6}, {"iris.data", "", 150, 4, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			var options read.Options
			if c.labels != "" {
				options.LabelsFile = publicFile(t, "formats/"+c.labels)
			}
			data, model := readAndFit(t, publicFile(t, "formats/"+c.name), options, stm.Config{})
			got, want := []int{data.Len(), len(model.Features()), len(model.Classes())}, []int{c.rows, c.columns, c.classes}
			if !slices.Equal(got, want) {
				t.Errorf("rows, columns and classes are %v, want %v", got, want)
			}
		})
	}
}

func TestIrisPredictsTheSameHoweverItIsSaved(t *testing.T) {
	path, config := publicFile(t, "tables/iris.csv"), stm.Config{Grid: stm.Rect(6, 6)}
	clean, model := readAndFit(t, path, read.Options{Label: "class"}, config)
	want, err := model.Predict(t.Context(), clean, nil)
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files, folder := irisAsTables(string(text)), t.TempDir()
	files["xlsx"], files["Parquet"] = irisAsWorkbook(t, clean), irisAsParquet(t, clean)
	files["npy"], files["npz"] = irisAsArrays(t, clean)
	files["labels"] = linesOf(clean, "%[5]s")
	files["libsvm"] = linesOf(clean, "%[5]s 1:%[1]v 2:%v 3:%v 4:%v")
	files["Somoclu sparse"] = linesOf(clean, "0:%[1]v 1:%v 2:%v 3:%[4]v")
	files["Somoclu dense"] = "%150\n%4\n" + linesOf(clean, "%[1]v %v %v %[4]v")
	files["lrn"] = "% 150\n% 5\n% 9 1 1 1 1\n% Key " + strings.Join(clean.Schema().Names(), " ") + "\n" + linesOf(clean, "%[6]d\t%[1]v\t%v\t%v\t%v")
	files["SOM Toolbox"] = "4\n#n " + strings.Join(clean.Schema().Names(), " ") + "\n" + linesOf(clean, "%[1]v %v %v %v %s")
	for name, contents := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	delete(files, "labels")
	for name := range files {
		t.Run(name, func(t *testing.T) {
			path, options := filepath.Join(folder, name), read.Options{Label: "last"}
			switch name {
			case "npy", "npz", "lrn", "Somoclu sparse", "Somoclu dense":
				options = read.Options{LabelsFile: filepath.Join(folder, "labels")}
			case "libsvm", "SOM Toolbox":
				options = read.Options{}
			}
			data, own := readAndFit(t, path, options, config)
			if got, err := own.Predict(t.Context(), data, nil); err != nil || !slices.Equal(got, want) {
				t.Errorf("a model trained on this file predicts otherwise: %v", err)
			}
			data, err := read.File(path, read.Options{Like: new(model.Schema())})
			if err != nil {
				t.Fatal(err)
			}
			if got, err := model.Predict(t.Context(), data, nil); err != nil || !slices.Equal(got, want) {
				t.Errorf("the clean file's model predicts otherwise: %v", err)
			}
		})
	}
}

func irisAsTables(text string) map[string]string {
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	header, body, _ := strings.Cut(text, "\n")
	indexed := func(corner, index string) string {
		table := corner + header + "\n"
		for i, line := range slices.Collect(strings.Lines(body)) {
			table += fmt.Sprintf(index, i) + line
		}
		return table
	}
	return map[string]string{
		"semicolons": replaced(",", ";"), "tabs": replaced(",", "\t"), "spaces": replaced(",", "   "),
		"decimal commas": replaced(",", ";", ".", ","), "no header": body,
		"title": "Irises of the Gaspé\n\n" + text, "comments": "# Fisher, 1936\n# cm\n" + text,
		"byte-order mark": "\ufeff" + text, "CRLF": replaced("\n", "\r\n"), "CR": replaced("\n", "\r"),
		"empty rows": replaced("\n", "\n\n,,,,\n"), "trailing separator": replaced("\n", ",\n"), "spaces round cells": replaced(",", " , "),
		"pandas index": indexed(",", "%d,"), "R index": indexed(`"",`, `"%d",`),
	}
}

// linesOf formats each row's four values, its label and its number.
func linesOf(iris *dataset.Dataset, format string) string {
	var text strings.Builder
	for i := range iris.Len() {
		row := iris.Row(nil, i)
		fmt.Fprintf(&text, format+"\n", row[0], row[1], row[2], row[3], iris.Label(i), i+1)
	}
	return text.String()
}

func irisAsWorkbook(t *testing.T, iris *dataset.Dataset) string {
	t.Helper()
	book := excelize.NewFile()
	err := book.SetSheetRow("Sheet1", "A1", new(append(iris.Schema().Names(), "class")))
	for i := range iris.Len() {
		row := iris.Row(nil, i)
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{row[0], row[1], row[2], row[3], iris.Label(i)}))
	}
	var file strings.Builder
	if err := errors.Join(err, book.Write(&file), book.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func irisAsParquet(t *testing.T, iris *dataset.Dataset) string {
	t.Helper()
	type flower struct {
		SepalLength float64 `parquet:"sepal_length"`
		SepalWidth  float64 `parquet:"sepal_width"`
		PetalLength float64 `parquet:"petal_length"`
		PetalWidth  float64 `parquet:"petal_width"`
		Class       string  `parquet:"class"`
	}
	var flowers []flower
	for i := range iris.Len() {
		row := iris.Row(nil, i)
		flowers = append(flowers, flower{row[0], row[1], row[2], row[3], iris.Label(i)})
	}
	var file strings.Builder
	if err := parquet.Write(&file, flowers); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func irisAsArrays(t *testing.T, iris *dataset.Dataset) (npy, npz string) {
	t.Helper()
	var values []float64
	for i := range iris.Len() {
		values = append(values, iris.Row(nil, i)...)
	}
	var array, archive bytes.Buffer
	w := zip.NewWriter(&archive)
	member, err := w.Create("X.npy")
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(fileout.NPY(&array, values, iris.Len(), 4), fileout.NPY(member, values, iris.Len(), 4), w.Close()); err != nil {
		t.Fatal(err)
	}
	return array.String(), archive.String()
}
