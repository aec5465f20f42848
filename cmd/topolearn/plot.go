package main

import (
	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
)

const plotHelp = `Draw a model as PNG, SVG or PDF. With DATA, counts and scores are of its rows, not the training rows.

Kinds, for a map:
  prototypes   each unit as an image, or as a small profile of its columns
  umatrix      each unit's distance to its neighbours: valleys are clusters
  components   a small map for each column
  hits         the rows that each unit wins
  classes      the classes' regions and anchors, and each unit's purity
  segments     the groups that 'segment' made
  profile      a heat map of the segments, or the units of k-means, by the columns
for an SMNN:
  roc          recall against false alarms, at every threshold; needs DATA
  calibration  how often the probabilities come true; needs DATA
  residuals    the errors of a predicted number; needs DATA
  decision     regions, triangulation and support in two dimensions; in more, a projection
  importance   how far each column moves the answers
for both:
  training     the error by epoch
  confusion    rows by true and predicted class; a map needs DATA`

func (a *app) plotCommand() *cobra.Command {
	var path string
	var flags dataFlags
	var decision decisionFlags
	var options figure.Options
	command := &cobra.Command{
		Use: "plot MODEL [DATA...] -o FILE", Short: "Draw a model", Long: plotHelp, Args: modelThenData,
		Example: "  topolearn plot iris.topo --kind umatrix -o umatrix.svg\n  topolearn plot shops.topo shops.csv --color region -o region.png",
		RunE: func(command *cobra.Command, args []string) error {
			if err := options.Validate(); err != nil {
				return wrongCall{err}
			}
			if err := checkPicture(path, flags.inputs(args)...); err != nil {
				return err
			}
			mayProfile := options.Kind == figure.Profile || options.Kind == ""
			m, data, err := flags.readToShow(a, args, func(s dataset.Schema) bool {
				return options.Color != "" && (s.ImageShape == nil || !s.Unnamed) || mayProfile && s.ImageShape == nil
			})
			if err != nil {
				return err
			}
			if m, err = decision.applyToPicture(m, options.Kind); err != nil {
				return err
			}
			options.Data = data
			if data != nil || options.Kind == figure.Importance {
				if options.Backend, err = a.device(); err != nil {
					return err
				}
			}
			picture, err := figure.Plot(command.Context(), m, options)
			if err != nil {
				return err
			}
			return picture.Save(path)
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "the `file` to write: .png, .svg or .pdf")
	command.Flags().StringVar((*string)(&options.Kind), "kind", "", "the `kind` of picture (default: the most telling one for the model)")
	command.Flags().StringVar(&options.Color, "color", "", "paint this `column` on a map, alone or under prototypes or hits; with DATA, any of its columns")
	decision.registerPositive(command.Flags())
	flags.register(command.Flags())
	return command
}
