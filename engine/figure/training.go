package figure

import (
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/option"
)

func mapTraining(model *stm.Model) (*Picture, error) {
	return trainingPicture(mapName(model), "Quantization error", "The mean distance from a row to its winner, on a sample of the training rows", model.History().Errors)
}

func networkTraining(model *smnn.Model) (*Picture, error) {
	switch {
	case len(model.History().Errors) == 0:
		return nil, errors.New("this SMNN's weights were set directly, in no epochs, so it has no error by epoch to draw: draw decision or importance, or train it with " + option.Epochs)
	case model.Regresses():
		return trainingPicture("SMNN", "Squared error", "The mean squared error of the training rows", model.History().Errors)
	}
	return trainingPicture("SMNN", "Cross-entropy", "The mean cross-entropy of the training rows", model.History().Errors)
}

func trainingPicture(name, measure, meaning string, history []float64) (*Picture, error) {
	if len(history) == 0 {
		return nil, errors.New("the model was trained for no epochs, so it has no error to draw")
	}
	c := chart{
		axis{"Epoch", span{1, float64(len(history))}.widened(0.03), 520, 1},
		axis{measure, spanOf(history).widened(0.06), 280, 0},
	}
	caption := fmt.Sprintf("%s: %s after %s.", meaning, number(history[len(history)-1]), counted(len(history), "epoch"))
	return newPicture("Training of the "+name, caption, c.block(func(p pen) {
		var curve polygon
		for epoch, value := range history {
			curve = append(curve, c.toPage(float64(epoch+1), value))
			if len(history) <= 60 {
				p.fill(categoryColour(0), circle(curve[epoch], 2.5))
			}
		}
		p.stroke(categoryColour(0), 1.5, curve)
	})), nil
}
