package main

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/internal/modelfile"
)

// version is set by the linker in an archive's build. Other builds carry Go's own stamp.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Show the version", Args: arguments(),
		RunE: func(*cobra.Command, []string) error {
			name, platform := version, runtime.GOOS+"/"+runtime.GOARCH
			if build, ok := debug.ReadBuildInfo(); ok {
				name = cmp.Or(name, build.Main.Version)
			}
			result := map[string]any{"version": name, "model_format": modelfile.Version, "go": runtime.Version(), "platform": platform}
			return a.print(result, func(p *page) {
				p.linef("topolearn %s (model format %d, %s, %s)", name, modelfile.Version, runtime.Version(), platform)
			})
		},
	}
}
