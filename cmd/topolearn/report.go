package main

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
)

func (a *app) reportCommand() *cobra.Command {
	var path string
	var flags dataFlags
	var options figure.ReportOptions
	command := &cobra.Command{
		Use: "report MODEL [DATA...] -o FILE.html", Short: "Write a page for exploring a model in a browser", Args: modelThenData,
		Long: "Write one HTML file that works offline. On a map, switch layers, point at units and drag a marker to generate.\n" +
			"For an SMNN, read the scores, move a threshold, and find a row of DATA to see its explanation. The page holds DATA's\n" +
			"rows, and an SMNN's holds training rows too: share it only as you would them, or use --redact.",
		Example: "  topolearn report iris.topo iris.csv -o iris.html",
		RunE: func(command *cobra.Command, args []string) (err error) {
			if extension(path) != ".html" && extension(path) != ".htm" {
				return wrongCallf("name the page to write with -o, ending in .html")
			}
			if err := checkOutput(path, flags.inputs(args)...); err != nil {
				return err
			}
			var m figure.Model
			others := func(dataset.Schema) bool { return !options.Redact }
			if m, options.Data, err = flags.readToShow(a, args, others); err != nil {
				return err
			}
			options.ModelFile = fileInCommands(args[0])
			if options.Backend, err = a.device(); err != nil {
				return err
			}
			return a.output(path, func(w io.Writer) error { return figure.Report(command.Context(), w, m, options) })
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "the `file` to write")
	command.Flags().BoolVar(&options.Redact, "redact", false, "name no file or row, and blank whatever fewer than five rows stand behind")
	flags.register(command.Flags())
	return command
}

// fileInCommands keeps a path within the working folder. Any other could give away a user's name, so only its last part stays.
func fileInCommands(path string) string {
	if filepath.IsLocal(path) {
		return filepath.ToSlash(path)
	}
	return filepath.Base(path)
}
