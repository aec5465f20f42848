package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/mpi"
)

// app is what all commands share: the global flags, the device and the streams.
type app struct {
	out io.Writer
	log *errorLog

	json          bool
	deviceName    string
	deviceOptions engine.Options

	// started is set once the command line has been parsed, so an error before that is a wrong call.
	started bool
	opened  backend.Backend
	// owesCheckpoint makes a signal wait for training to save its last epoch, however long that takes.
	owesCheckpoint atomic.Bool
	// locating says that a pass through the rows has a progress bar of its own.
	locating bool
	// job is set under --mpi, where all ranks but the first are quiet.
	job   *mpi.Job
	quiet bool
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "topolearn",
		Short: "Topological maps and simplicial map neural networks",
		Long: "Topological maps (k-means, SOM, LVQ, STM) and simplicial map neural networks (SMNN).\n" +
			"Start with 'topolearn demo', then 'topolearn train --help'.",
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetFlagErrorFunc(nameCommandsWithFlag)
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print JSON: one object, or one a line for each row")
	flags.StringVar(&a.deviceName, "device", "auto", "`where` to compute: auto, cpu, cuda, cuda:N or cuda:0,1")
	flags.IntVar(&a.deviceOptions.CPU.Threads, "threads", 0, "CPU threads (default: one for each core)")
	flags.StringVar(&a.deviceOptions.CPU.Kernels, "kernels", "auto", "CPU `kernels`, as 'devices' names them, or portable; they change only the time, and a deep map's last digits")
	root.AddCommand(
		a.demoCommand(),
		a.trainCommand(),
		a.updateCommand(),
		a.predictCommand(),
		a.transformCommand(),
		a.evalCommand(),
		a.explainCommand(),
		a.generateCommand(),
		a.segmentCommand(),
		a.profileCommand(),
		a.exportCommand(),
		a.plotCommand(),
		a.reportCommand(),
		a.infoCommand(),
		a.devicesCommand(),
		a.benchCommand(),
		a.versionCommand(),
	)
	return root
}

// arguments checks a call against the names in capitals that open a command's
// Use. The last may repeat if it ends in "...".
func arguments(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch repeats := len(names) > 0 && strings.HasSuffix(names[len(names)-1], "..."); {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing: the call is '%s'", strings.TrimSuffix(names[len(args)], "..."), command.UseLine())
		case len(args) > len(names) && !repeats:
			return fmt.Errorf("%q is one argument too many: the call is '%s'", args[len(names)], command.UseLine())
		}
		return nil
	}
}

// device opens the chosen device on first use.
func (a *app) device() (backend.Backend, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	if err := a.checkThreads(); err != nil {
		return nil, err
	}
	a.deviceOptions.Notice = a.notice
	device, err := engine.Open(a.deviceName, a.deviceOptions)
	if errors.Is(err, engine.ErrDeviceName) {
		return nil, wrongCall{err}
	} else if err != nil {
		return nil, err
	}
	a.opened = device
	if a.deviceName == "auto" {
		a.noticef("device: %s", device.Name())
	}
	return device, nil
}

func (a *app) checkThreads() error {
	if threads := a.deviceOptions.CPU.Threads; threads < 0 {
		return wrongCallf("--threads is %d: give 1 or more", threads)
	}
	return nil
}

func (a *app) close() error {
	a.log.clearBar()
	if a.opened == nil {
		return nil
	}
	return a.opened.Close()
}

func (a *app) notice(text string) {
	if !a.quiet {
		a.log.line(text)
	}
}

func (a *app) noticef(format string, args ...any) { a.notice(fmt.Sprintf(format, args...)) }

// print writes a result: as JSON if that was asked for, else as text describes it.
func (a *app) print(result any, text func(*page)) error {
	a.log.clearBar()
	if large, ok := result.(largeJSON); ok && a.json {
		return large.writeJSON(a.out)
	}
	if a.json {
		return json.NewEncoder(a.out).Encode(result)
	}
	p := newPage(a.out)
	text(p)
	return p.flush()
}
