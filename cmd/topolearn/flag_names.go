package main

import (
	"strings"

	"github.com/topolearn/topolearn/internal/option"
)

// asFlags words each option that the engine names as the flag that sets it.
var asFlags = strings.NewReplacer(
	option.Label, "--label",
	option.LabelsFile, "--labels",
	option.Target, "--target",
	option.RowWeights, "--weights",
	option.SplitBy, "--split-by",
	option.ClassWeights, "--class-weights",
	option.Positive, "--positive",
	option.Threshold, "--threshold",
	option.Coverage, "--coverage",
	option.ExactLabels, "--exact-labels",
	option.MergeLabels, "--merge-labels",
	option.ID, "--id",
	option.Columns, "--columns",
	option.Ignore, "--ignore",
	option.Categorical, "--categorical",
	option.AnchorColumns, "--anchor-columns",
	option.Keep, "--keep",
	option.ImageShape, "--image-shape",
	option.Missing, "--missing",
	option.MissingValues, "--missing-values",
	option.Separator, "--separator",
	option.Decimal, "--decimal",
	option.Header, "--header",
	option.Totals, "--totals",
	option.Notes, "--notes",
	option.SkipLines, "--skip-lines",
	option.Encoding, "--encoding",
	option.Sheet, "--sheet",
	option.Array, "--array",
	option.MaxMemory, "--max-memory",
	option.Ranks, "--mpi",
	option.Scale, "--scale",
	option.Transforms, "--transform",
	option.Weights, "--column-weights",
	option.Layers, "--layer",
	option.Components, "--pca",
	option.Grid, "--grid",
	option.Anchors, "--anchors",
	option.WinnerInClass, "--winner class",
	option.Support, "--support",
	option.Epochs, "--epochs",
	option.BatchSize, "--batch-size",
	option.Checkpoint, "--checkpoint",
	option.Resume, "--resume",
	option.Init, "--init",
	option.Forget, "--forget",
	option.ReasonSamples, "--reason-samples",
	option.Color, "--color",
)
