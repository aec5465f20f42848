package figure

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/smnn"
)

// networkRedaction finds the classes that a redacted page may name.
func networkRedaction(network *smnn.Model, data *dataset.Dataset) *redaction {
	redaction := newRedaction(data)
	if trained := network.TrainingScores().Classification; trained != nil {
		rows := map[string]int{}
		for name, class := range trained.PerClass {
			rows[name] = fewestRowsBehind(network, class.Rows)
		}
		redaction.admit(rows)
	}
	if network.Settings().Method == smnn.Fixed {
		// This is the network's own word, and no row's label.
		redaction.common[smnn.Unknown] = true
	}
	return redaction
}

// mayCountCopies reports whether a network's training scores may count a row several times, as they do for a small whole weight.
func mayCountCopies(network *smnn.Model) bool {
	settings := network.Settings()
	hasWeights := network.Schema().WeightColumn != "" || len(settings.ClassWeights) > 0 || settings.Balanced
	// Weights that a program gave may have no column's name.
	return hasWeights || network.TrainingScores().Rows > network.TrainingRows()
}

// fewestRowsBehind is the least number of rows that can make a count in a network's training scores.
func fewestRowsBehind(network *smnn.Model, count int) int {
	if mayCountCopies(network) {
		return (count + weights.MostCopies - 1) / weights.MostCopies
	}
	return count
}

// fewestScored counts the rows behind the training scores, without their copies.
func fewestScored(network *smnn.Model) int {
	return min(network.TrainingRows(), network.TrainingScores().Rows)
}
