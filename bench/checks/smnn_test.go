//go:build release

package checks

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
)

var smnnTables = []string{
	"iris.csv", "wine.csv", "breast_cancer.csv", "banknote.csv", "digits.csv", "pendigits_train.csv", "magic.csv.gz", "letter.csv",
}

// smnnHeldOut trains on a table but for rows 3, 7, 11 and so on, and scores those.
func smnnHeldOut(t *testing.T, table string, config smnn.Config) smnn.Scores {
	t.Helper()
	train, held := everyFourth(t, "tables/"+table, read.Options{Label: "class"})
	return smnnScores(t, table, train, held, config)
}

func everyFourth(t *testing.T, file string, options read.Options) (train, held *dataset.Dataset) {
	t.Helper()
	data, err := read.File(publicFile(t, file), options)
	if err != nil {
		t.Fatal(err)
	}
	var rows [2][]int
	for i := range data.Len() {
		rows[i%4/3] = append(rows[i%4/3], i)
	}
	var parts [2]*dataset.Dataset
	for k := range parts {
		if parts[k], err = data.Subset(rows[k]); err != nil {
			t.Fatal(err)
		}
	}
	return parts[0], parts[1]
}

func smnnScores(t *testing.T, name string, train, test *dataset.Dataset, config smnn.Config) smnn.Scores {
	t.Helper()
	model, err := smnn.Fit(t.Context(), train, config)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := model.Evaluate(t.Context(), test, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%-20s accuracy %.4f, log loss %.4f, %d vertices", name, scores.Accuracy, *scores.LogLoss, model.Vertices())
	return scores
}

func smnnReaches(t *testing.T, what string, got, floor float64) {
	t.Helper()
	t.Logf("%s: %.4f, against %.4f", what, got, floor)
	if !(got >= floor) {
		t.Fail()
	}
}

func TestSMNNOnTheEightTables(t *testing.T) {
	scores := map[string]smnn.Scores{}
	all := 0.0
	medoids := 0.0
	for _, table := range smnnTables {
		scores[table] = smnnHeldOut(t, table, smnn.Config{})
		all += scores[table].Accuracy / 8
	}
	for _, table := range smnnTables {
		medoids += smnnHeldOut(t, table, smnn.Config{Support: smnn.Support{Rule: smnn.SupportMedoids, Share: 0.1}}).Accuracy / 8
	}
	smnnReaches(t, "mean accuracy", all, 0.966)
	smnnReaches(t, "letter", scores["letter.csv"].Accuracy, 0.974)
	smnnReaches(t, "magic", scores["magic.csv.gz"].Accuracy, 0.85)
	smnnReaches(t, "minus the log loss on letter", -*scores["letter.csv"].LogLoss, -0.17)
	smnnReaches(t, "mean accuracy with a tenth as medoids", medoids, all-0.03)
}

func TestSMNNOfThePaperOnIris(t *testing.T) {
	smnnReaches(t, "iris", smnnHeldOut(t, "iris.csv", smnn.Config{Method: smnn.Paper}).Accuracy, 0.90)
}

func TestSMNNOfThePaperOnHardTables(t *testing.T) {
	fit := func(table string) (model *smnn.Model, notices string) {
		data, err := read.File(publicFile(t, "tables/"+table), read.Options{Label: "class"})
		if err != nil {
			t.Fatal(err)
		}
		config := smnn.Config{Method: smnn.Paper, Epochs: smnn.NoEpochs, Notice: func(notice string) { notices += notice + "\n" }}
		if model, err = smnn.Fit(t.Context(), data, config); err != nil {
			t.Fatal(err)
		}
		return model, notices
	}
	if _, notices := fit("skin.csv.gz"); !strings.Contains(notices, "different labels at 11 points") {
		t.Errorf("skin's notices are %q", notices)
	}
	wide, _ := fit("breast_cancer.csv")
	if _, err := wide.Simplices(t.Context()); err == nil || !strings.Contains(err.Error(), "569 points in 30 dimensions") {
		t.Errorf("triangulating breast_cancer gives the error %v", err)
	}
}

func TestSMNNOnFiftyComponentsOfMNIST(t *testing.T) {
	var parts [2]*dataset.Dataset
	for k, part := range []string{"mnist/train", "mnist/t10k"} {
		var err error
		if parts[k], err = read.File(publicFile(t, part+"-images-idx3-ubyte.gz"), read.Options{LabelsFile: publicFile(t, part+"-labels-idx1-ubyte.gz")}); err != nil {
			t.Fatal(err)
		}
	}
	smnnReaches(t, "MNIST", smnnScores(t, "MNIST", parts[0], parts[1], smnn.Config{Preparation: dataset.Preparation{Components: 50}}).Accuracy, 0.982)
}

// The test runs again in a process of its own, so that the memory is all its own.
func TestSMNNOnSkinInLittleMemory(t *testing.T) {
	const alone = "TOPOLEARN_ALONE"
	publicFile(t, "tables/skin.csv.gz")
	if os.Getenv(alone) == "" {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), alone+"=1")
		output, err := again.CombinedOutput()
		t.Logf("%s", output)
		if err != nil {
			t.Fatal(err)
		}
		return
	}
	smnnReaches(t, "skin", smnnHeldOut(t, "skin.csv.gz", smnn.Config{}).Accuracy, 0.999)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	smnnReaches(t, "minus the megabytes ever taken from the system", -float64(memory.Sys)/1e6, -500)
}
