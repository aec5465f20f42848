package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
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
	for _, field := range [][2]string{
		{"columns", abridged(info.Data.Names())}, {"classes", abridged(info.Classes)},
		{"label column", info.Data.LabelColumn}, {"target column", info.Data.TargetColumn},
		{"weight column", info.Data.WeightColumn}, {"group column", info.Data.GroupColumn},
		{"id column", info.Data.IDColumn}, {"missing values", string(info.Data.Missing)},
	} {
		if field[1] != "" {
			p.line(field[0], field[1])
		}
	}
	// The settings are listed by their JSON names. They were read from JSON, so marshalling cannot fail.
	var settings map[string]json.RawMessage
	text, _ := json.Marshal(info.Settings)
	_ = json.Unmarshal(text, &settings)
	plain := strings.NewReplacer(`":`, " ", `,"`, ", ", `"`, "", "{", "", "}", "")
	delete(settings, "kind")
	if string(settings["epochs"]) == strconv.Itoa(stm.NoEpochs) {
		// This is how the flag asks for none.
		settings["epochs"] = []byte("0")
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		p.line(strings.ReplaceAll(name, "_", " "), plain.Replace(string(settings[name])))
	}
}
