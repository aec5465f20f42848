//go:build release

package checks

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
)

// mixedScores also returns the mean number of training rows in an answer.
func mixedScores(t *testing.T, table string, options read.Options) (scores smnn.Scores, vertices float64) {
	t.Helper()
	options.Categorical = []string{read.Auto}
	train, held := everyFourth(t, "mixed/"+table+".csv.gz", options)
	model, err := smnn.Fit(t.Context(), train, smnn.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if scores, err = model.Evaluate(t.Context(), held, nil); err != nil {
		t.Fatal(err)
	}
	explanations, err := model.ExplainAll(t.Context(), held, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range explanations {
		vertices += float64(len(e.Vertices)) / float64(held.Len())
	}
	return scores, vertices
}

func TestSMNNOnMixedTablesWithClasses(t *testing.T) {
	tables := []string{"attrition", "cells", "credit", "dna", "hpc", "mlc_churn", "pima", "remote", "sonar", "soybean", "titanic", "vehicle", "vowel"}
	count := float64(len(tables))
	var accuracy, loss, vertices float64
	for _, table := range tables {
		scores, own := mixedScores(t, table, read.Options{Label: "class"})
		accuracy += scores.Accuracy / count
		loss += *scores.LogLoss / count
		vertices += own / count
	}
	smnnReaches(t, "mean accuracy", accuracy, 0.872)
	smnnReaches(t, "minus the mean log loss", -loss, -0.310)
	smnnReaches(t, "minus the rows in an answer", -vertices, -10)
}

func TestSMNNOnMixedTablesWithTargets(t *testing.T) {
	tables := []string{"ames", "biomass", "concrete", "deliveries", "ozone"}
	count := float64(len(tables))
	var r2, coverage, vertices float64
	for _, table := range tables {
		scores, own := mixedScores(t, table, read.Options{Target: "target"})
		r2 += *scores.R2 / count
		coverage += *scores.Coverage / count
		vertices += own / count
	}
	smnnReaches(t, "mean R²", r2, 0.866)
	smnnReaches(t, "mean coverage", coverage, 0.87)
	smnnReaches(t, "minus the mean coverage", -coverage, -0.93)
	smnnReaches(t, "minus the rows in an answer", -vertices, -10)
}
