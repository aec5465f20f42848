package score

// Baseline scores the same rows for an answer that ignores their columns: the commonest
// training class, with the training shares as probabilities, or the training mean.
// A score is nil where the model's own is.
type Baseline struct {
	// Label or Prediction is that answer.
	Label      string   `json:"label,omitempty"`
	Prediction *float64 `json:"prediction,omitempty"`

	Accuracy         *float64 `json:"accuracy,omitempty"`
	BalancedAccuracy *float64 `json:"balanced_accuracy,omitempty"`
	LogLoss          *float64 `json:"log_loss,omitempty"`
	ROCAUC           *float64 `json:"roc_auc,omitempty"`
	AveragePrecision *float64 `json:"average_precision,omitempty"`
	Brier            *float64 `json:"brier,omitempty"`
	CalibrationError *float64 `json:"calibration_error,omitempty"`
	R2               *float64 `json:"r2,omitempty"`
	RMSE             *float64 `json:"rmse,omitempty"`
	MAE              *float64 `json:"mae,omitempty"`
}
