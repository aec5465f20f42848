package main

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
)

type modelInfo struct {
	summary
	Checksum string         `json:"checksum"`
	Features []string       `json:"features"`
	Classes  []string       `json:"classes"`
	Data     dataset.Schema `json:"data"`
}

func (a *app) infoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "info MODEL", Short: "Show a model's checksum and every resolved setting", Args: arguments("MODEL"),
		RunE: func(_ *cobra.Command, args []string) error {
			m, err := loadModel(args[0])
			if err != nil {
				return err
			}
			info := modelInfo{m.summary(), m.Checksum(), m.Features(), append([]string{}, m.Classes()...), m.Schema()}
			return a.print(info, info.describe)
		},
	}
}

func (info modelInfo) describe(p *page) {
	p.line("kind", info.Kind)
	p.line("checksum", info.Checksum)
	p.line("holds training rows", info.HoldsRows)
	if info.Updates > 0 {
		p.line("updates", info.Updates)
	}
	p.line("epochs run", info.Epochs)
	if info.Epochs > 0 {
		p.line("converged", info.Converged)
	}
	p.line()
	describeSchema(p, info.Data, info.Classes)
	p.line()
	describeSettings(p, reflect.ValueOf(info.Settings))
}

var spilloverWords = map[dataset.Spillover]string{
	dataset.SpilloverRemoved: "each FCS file is compensated by its own spillover matrix",
	dataset.SpilloverLeft:    "none, though the training files had a spillover matrix",
}

func describeSchema(p *page, schema dataset.Schema, classes []string) {
	var categorical []string
	for _, column := range schema.Columns {
		if column.Categories != nil {
			categorical = append(categorical, fmt.Sprintf("%s (%d)", column.Name, len(column.Categories)))
		}
	}
	for _, field := range [][2]string{
		{"columns", abridged(schema.Names())}, {"with categories", abridged(categorical)},
		{"image shape", strings.ReplaceAll(joined(schema.ImageShape, strconv.Itoa), ", ", "x")}, {"classes", abridged(classes)},
		{"label column", schema.LabelColumn}, {"target column", schema.TargetColumn},
		{"weight column", schema.WeightColumn}, {"group column", schema.GroupColumn},
		{"id column", schema.IDColumn}, {"missing values", string(schema.Missing)},
		{"compensation", spilloverWords[schema.Spillover]},
	} {
		if field[1] != "" {
			p.line(field[0], field[1])
		}
	}
}
