package model

import (
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// Prediction is any model's answer for a row.
type Prediction struct {
	// Skipped marks a row that lacks a value; the other fields then mean nothing.
	Skipped bool
	// Label is empty if the model has no classes.
	Label string
	// Value is the number that a model with a target predicts.
	Value float64
	// Percentile, from 0 to 100, says how far out the row lies among new rows.
	Percentile float64
	// Unless the row was skipped, one of these is set, and has the whole answer.
	Map     *stm.Prediction
	Network *smnn.Prediction
}

// Explanation has one of its fields set.
type Explanation struct {
	Map     *stm.Explanation
	Network *smnn.Explanation
}

// Scores has the fields of [stm.Scores] and [smnn.Scores], with nil for those that
// do not apply. Its JSON form is what the command line's eval prints.
type Scores struct {
	Rows        int `json:"rows"`
	SkippedRows int `json:"skipped_rows"`
	*score.Classification
	LogLoss *float64 `json:"log_loss,omitempty"`
	ROCAUC  *float64 `json:"roc_auc,omitempty"`
	*score.Detection
	QuantizationError *float64        `json:"quantization_error,omitempty"`
	Inertia           *float64        `json:"inertia,omitempty"`
	TopographicError  *float64        `json:"topographic_error,omitempty"`
	Silhouette        *float64        `json:"silhouette,omitempty"`
	SegmentAgreement  *float64        `json:"segment_agreement,omitempty"`
	AnchorAccuracy    *float64        `json:"anchor_accuracy,omitempty"`
	AnchorDistance    *float64        `json:"anchor_distance,omitempty"`
	R2                *float64        `json:"r2,omitempty"`
	RMSE              *float64        `json:"rmse,omitempty"`
	MAE               *float64        `json:"mae,omitempty"`
	Coverage          *float64        `json:"coverage,omitempty"`
	Baseline          *score.Baseline `json:"baseline,omitempty"`
	// SeenRows counts the rows that are known for training rows. A map knows them only if they are just those.
	SeenRows int `json:"-"`
}

func predictionsOf[P any](own []P, general func(*P) Prediction) []Prediction {
	predictions := make([]Prediction, len(own))
	for i := range own {
		predictions[i] = general(&own[i])
	}
	return predictions
}
