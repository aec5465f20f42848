package smnn

import (
	"slices"

	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/internal/modelfile"
)

const (
	// Past mostDenseClasses, the training scores' confusion table is saved as a tensor of
	// the cells that have rows. As JSON it would take up to 32 MB, nearly all zeros.
	mostDenseClasses = 256
	confusionTensor  = "confusion"
	// A cell is a true class, a predicted class and a count.
	cellWidth = 3
)

// moveConfusion takes a large table out of a copy of a model's description, and adds it to the tensors.
func (d *description) moveConfusion(tensors map[string]modelfile.Tensor) {
	scored := d.Training.Classification
	if scored == nil || len(scored.Classes) <= mostDenseClasses {
		return
	}
	var cells []int64
	for class, counts := range scored.Confusion {
		for guess, count := range counts {
			if count > 0 {
				cells = append(cells, int64(class), int64(guess), int64(count))
			}
		}
	}
	tensors[confusionTensor] = modelfile.Matrix(cells, cellWidth)
	d.Training.Classification = new(*scored)
	d.Training.Confusion = nil
}

// readConfusion undoes moveConfusion.
func (d *description) readConfusion(file *modelfile.File) error {
	if !file.Has(confusionTensor) {
		return nil
	}
	cells, err := modelfile.Values[int64](file, confusionTensor, -1)
	if err != nil {
		return err
	}
	scored := d.Training.Classification
	if scored == nil || len(scored.Classes) > scoring.MostClasses+1 || len(cells)%cellWidth != 0 {
		return errInconsistent
	}
	classes := len(scored.Classes)
	scored.Confusion = scoring.NewConfusion(classes)
	for cell := range slices.Chunk(cells, cellWidth) {
		class, guess, count := cell[0], cell[1], cell[2]
		if min(class, guess) < 0 || max(class, guess) >= int64(classes) {
			return errInconsistent
		}
		scored.Confusion[class][guess] = int(count)
	}
	return nil
}
