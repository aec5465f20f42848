package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"
)

func (a *app) exportCommand() *cobra.Command {
	var path string
	var scaled bool
	parts := []string{"prototypes", "units", "umatrix", "support", "simplices"}
	command := &cobra.Command{
		Use: "export MODEL PART", Short: "Write a part of a model as CSV or .npy", Args: arguments("MODEL", "PART"),
		Long: "Write a part of a model as CSV or .npy.\n\nA map has prototypes, units and umatrix; an SMNN has support and simplices.",
		RunE: func(command *cobra.Command, args []string) error {
			part := args[1]
			if !slices.Contains(parts, part) {
				return wrongCallf("there is no part called %q: give the model, then %s", part, orList(parts))
			}
			if scaled && part != "prototypes" && part != "support" {
				return wrongCallf("--scaled changes only prototypes and support: drop it")
			}
			if err := checkOutput(path, args[0]); err != nil {
				return err
			}
			m, err := loadModel(args[0])
			if err != nil {
				return err
			}
			if part == "prototypes" && extension(path) == ".wts" || part == "umatrix" && extension(path) == ".umx" {
				return a.output(path, func(w io.Writer) error { return writeSomocluPart(w, m, part, scaled) })
			}
			t, err := m.export(command.Context(), part, scaled)
			if err != nil {
				return err
			}
			return a.writeTable(path, t)
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "the `file` to write: .csv, .npy, or Somoclu's .wts and .umx (default: standard output)")
	command.Flags().BoolVar(&scaled, "scaled", false, "give prototypes or support in the scaled space, where distances are measured")
	return command
}
