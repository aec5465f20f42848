package main

import (
	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/stm"
)

func (a *app) profileCommand() *cobra.Command {
	var path string
	var flags dataFlags
	var options stm.ProfileOptions
	command := &cobra.Command{
		Use: "profile MODEL DATA...", Short: "Describe the rows of each unit or segment", Args: arguments("MODEL", "DATA..."),
		Long: "Describe the rows of each unit or segment, as CSV: their count and share, and every column's mean or\n" +
			"commonest value, with the columns that the map was not trained on.",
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
			if m.Schema().ImageShape == nil || options.Within != "" {
				flags.Keep = []string{"all"}
			}
			data, err := flags.readFor(a, args[1:], m.Schema())
			if err != nil {
				return err
			}
			profile, err := m.Profile(command.Context(), data, options)
			if err != nil {
				return err
			}
			return a.writeTable(path, profileTable(profile, options))
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "the CSV `file` to write (default: standard output)")
	switchFlag(command.Flags(), &options.BySegment, "by", "unit", "segment", "`unit` or segment (default: segment, if the map has any)")
	command.Flags().StringVar(&options.Within, "group", "", "profile each value of this `column` apart, such as each sample; shares then sum to 1 within it")
	flags.register(command.Flags())
	return command
}

func profileTable(profile stm.Profile, options stm.ProfileOptions) table {
	fields := []string{"unit", "rows", "share"}
	if options.BySegment {
		fields[0] = "segment"
	}
	header := withColumns(fields, profile.Columns)
	if options.Within != "" {
		header = append([]string{unusedName(header, profile.Within)}, header...)
	}
	return table{header: header, write: func(w rowWriter) {
		for _, group := range profile.Groups {
			if options.Within != "" {
				w.Text(group.Within)
			}
			if options.BySegment {
				w.Text(group.Segment)
			} else {
				w.Int(group.Unit)
			}
			w.Int(group.Rows)
			w.Float(group.Share)
			writeValues(w, profile.Columns, group.Values)
			w.EndRow()
		}
	}}
}
