package main

import "github.com/spf13/cobra"

func (a *app) evalCommand() *cobra.Command {
	var flags dataFlags
	command := &cobra.Command{
		Use: "eval MODEL DATA...", Short: "Score a model on some rows", Args: arguments("MODEL", "DATA..."),
		RunE: func(command *cobra.Command, args []string) error {
			m, err := loadModel(args[0])
			if err != nil {
				return err
			}
			device, err := a.device()
			if err != nil {
				return err
			}
			source, err := flags.open(a, args[1:], new(m.Schema()))
			if err != nil {
				return err
			}
			scores, err := m.EvaluateParts(command.Context(), source.Parts(flags.maxMemory.partBytes()), nil, device)
			if err != nil {
				return err
			}
			if m.Classes() != nil && source.Schema().Classes == nil {
				a.notice("the rows have no labels, so there is no accuracy: give them with --label or --labels")
			}
			return a.print(scores, func(p *page) {
				describeScores(p, []string{"score"}, scores)
				if scores.Classification != nil {
					p.line()
					describeClasses(p, *scores.Classification)
				}
			})
		},
	}
	flags.register(command.Flags())
	return command
}
