package main

import (
	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/stm"
)

func (a *app) profileCommand() *cobra.Command {
	var path string
	var flags dataFlags
	var options stm.ProfileOptions
	var plain, wide bool
	command := &cobra.Command{
		Use: "profile MODEL DATA...", Short: "Describe the rows of each unit or segment", Args: arguments("MODEL", "DATA..."),
		Long: "Describe the rows of each unit or segment, as CSV: their count and share, and every column's mean or\n" +
			"commonest value, with the columns that the map was not trained on. Then come a summary of what sets the group\n" +
			"apart, its typical rows, the medians and each category's share. A last line, all, describes all the rows.",
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.checkTableEnding(path, ".npy"); err != nil {
				return err
			}
			if err := checkOutput(path, flags.inputs(args)...); err != nil {
				return err
			}
			m, err := stm.Load(args[0])
			if err != nil {
				return err
			}
			if !command.Flags().Changed("by") {
				options.BySegment = m.Segments() != nil
			}
			if options.Backend, err = a.device(); err != nil {
				return err
			}
			flags.LikeWeights = true
			if wide {
				return a.writeWideProfile(command.Context(), m, flags, args[1:], options, path)
			}
			options.Detailed = !plain && m.Schema().ImageShape == nil && extension(path) != ".npy"
			if m.Schema().ImageShape == nil || options.Within != "" {
				flags.keepForProfile(options.Within, m.Schema())
			}
			data, err := flags.readFor(a, args[1:], m.Schema())
			if err != nil {
				return err
			}
			profile, err := m.Profile(command.Context(), data, options)
			if err != nil {
				return err
			}
			if profile.LeftOut != nil {
				a.noticef("left out as ids, dates or free text: %s", abridged(profile.LeftOut))
			}
			lines := profileLines{Profile: profile, bySegment: options.BySegment, data: data}
			// Many units of a grid, or many values of --group, are for a program to read.
			lines.isShort = options.Within == "" && (options.BySegment || m.Settings().Kind == stm.KMeans)
			if err := a.writeTable(path, lines.table(a.json)); err != nil {
				return err
			}
			a.noticeSummaries(lines)
			return nil
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "the CSV `file` to write (default: standard output)")
	switchFlag(command.Flags(), &options.BySegment, "by", "unit", "segment", "`unit` or segment (default: segment, if the map has any)")
	command.Flags().StringVar(&options.Within, "group", "", "profile each value of this `column` apart, or with file each file; shares then sum to 1 within it")
	command.Flags().BoolVar(&plain, "plain", false, "write only the groups' counts, shares, means and commonest values")
	command.Flags().BoolVar(&wide, "wide", false, "write a line for each value of --group, with its share in each segment or unit")
	flags.register(command.Flags())
	flags.registerWeights(command.Flags())
	return command
}

// noticeSummaries puts the groups' sentences where a person sees them, since the table is wide.
func (a *app) noticeSummaries(lines profileLines) {
	const most = 30
	if a.json || !lines.isShort || lines.Overall == nil || len(lines.Groups) > most {
		return
	}
	for _, group := range lines.Groups {
		a.noticef("%s %s, %s", lines.field(), lines.name(group), group.Details.Summary)
	}
}
