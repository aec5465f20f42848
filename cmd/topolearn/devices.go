package main

import (
	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine"
)

func (a *app) devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "devices", Short: "List what can compute here, and why not", Args: arguments(),
		RunE: func(*cobra.Command, []string) error {
			if err := a.checkThreads(); err != nil {
				return err
			}
			devices, err := engine.DevicesWith(a.deviceOptions.CPU)
			if err != nil {
				return err
			}
			return a.print(map[string]any{"devices": devices}, func(p *page) {
				for _, d := range devices {
					if d.Usable {
						p.line(d.Name, "usable", d.Description)
					} else {
						p.line(d.Name, "not usable", d.Description+": "+d.Reason)
					}
				}
			})
		},
	}
}
