package figure

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn"
)

// pageDetection is what page/threshold.js needs to tell one class from the rest at any threshold.
type pageDetection struct {
	Class string `json:"class"`
	// Source names the rows, of which Positives are of the class and Negatives are not.
	Source    string     `json:"source"`
	Positives int        `json:"positives"`
	Negatives int        `json:"negatives"`
	Steps     []pageStep `json:"steps"`
}

// pageStep counts the rows whose probability reaches a threshold: those of the class, and the false alarms.
type pageStep struct {
	Threshold float64 `json:"threshold"`
	Found     int     `json:"found"`
	Alarms    int     `json:"alarms"`
}

// sliderDetections has one for the positive class, or else for each of the first classes that have rows.
func (r scoredRows) sliderDetections() (all []pageDetection) {
	if r.data.Classes() == nil {
		return nil
	}
	positive := r.model.Positive()
	for class, name := range r.model.Classes() {
		if positive != "" && name != positive || len(all) == mostConfused {
			continue
		}
		if d := r.sliderDetection(class, name); d.Positives > 0 {
			all = append(all, d)
		}
	}
	return all
}

func (r scoredRows) sliderDetection(class int, name string) pageDetection {
	const hundredths = 100
	d := pageDetection{Class: name, Steps: make([]pageStep, hundredths-1)}
	for k := range d.Steps {
		d.Steps[k].Threshold = float64(k+1) / hundredths
	}
	for i, p := range r.predictions {
		if p.Skipped || r.data.Class(i) < 0 {
			continue
		}
		isPositive := r.data.Label(i) == name
		if isPositive {
			d.Positives++
		} else {
			d.Negatives++
		}
		for k := 0; k < len(d.Steps) && p.Probabilities[class] >= d.Steps[k].Threshold; k++ {
			if isPositive {
				d.Steps[k].Found++
			} else {
				d.Steps[k].Alarms++
			}
		}
	}
	d.Source = r.named(d.Positives + d.Negatives)
	return d
}

// trainingDetections recovers the counts at the few thresholds that a model of two classes saves.
func trainingDetections(model *smnn.Model) []pageDetection {
	trained := model.TrainingScores()
	if trained.Detection == nil || trained.Classification == nil || !model.ScoredHeldOutRows() {
		return nil
	}
	_, rows := answered(trained.Classification)
	d := pageDetection{Class: trained.Positive, Source: counted(rows, "cross-validated training row"), Positives: trained.PerClass[trained.Positive].Rows}
	d.Negatives = rows - d.Positives
	for _, t := range trained.Thresholds {
		found := int(math.Round(t.Recall * float64(d.Positives)))
		d.Steps = append(d.Steps, pageStep{t.Threshold, found, t.Flagged - found})
	}
	return []pageDetection{d}
}
