//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// resident is a kmeans.py that stays for many fits. Importing a peer takes far
// longer than most cells of the sweep.
type resident struct {
	process *exec.Cmd
	jobs    *json.Encoder
	reports *json.Decoder
}

// askResident starts the peer if need be, and has it do one job.
func (b *bench) askResident(peer string, job []any) (report, error) {
	if b.residents[peer] == nil {
		started, err := b.startResident(peer)
		if err != nil {
			return report{}, err
		}
		b.residents[peer] = started
	}
	r, err := b.residents[peer].do(job)
	if err != nil {
		b.residents[peer].end()
		delete(b.residents, peer)
		return r, fmt.Errorf("it gave no report: %w", err)
	}
	return r, nil
}

func (b *bench) startResident(peer string) (*resident, error) {
	process := exec.Command(b.python, b.script("kmeans.py"), peer)
	process.Env = b.environment()
	process.Stderr = os.Stderr
	// A stopped process would not see its input close if this program were killed.
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	return &resident{process, json.NewEncoder(input), json.NewDecoder(output)}, process.Start()
}

// do keeps the peer stopped between jobs, so that its idle threads cannot spin in another side's time.
func (p *resident) do(job []any) (r report, err error) {
	if err := p.process.Process.Signal(syscall.SIGCONT); err != nil {
		return r, err
	}
	if err := p.jobs.Encode(words(job)); err != nil {
		return r, err
	}
	if err := p.reports.Decode(&r); err != nil {
		return r, err
	}
	return r, p.process.Process.Signal(syscall.SIGSTOP)
}

func (p *resident) end() {
	// Both report only that the process is dead.
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}

func (b *bench) endResidents() {
	for _, p := range b.residents {
		p.end()
	}
}
