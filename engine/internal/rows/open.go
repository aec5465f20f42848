package rows

import (
	"context"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// Host returns the CPU, with the device's threads and kernels.
func (d Device) Host() (*cpu.Backend, error) {
	return cpu.New(cpu.Options{Threads: d.Threads, Kernels: d.Kernels.Name})
}

// supports reports whether the backend can open a spec.
func (d Device) supports(spec backend.MapSpec) bool {
	return spec.IsPlain() || backend.CapabilitiesOf(d.Backend).MeasuresMaps
}

// openMap opens a session on the backend or, if that lacks something that the spec needs, on the CPU.
func (d Device) openMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if d.supports(spec) {
		return d.Backend.OpenMap(ctx, spec)
	}
	host, err := d.Host()
	if err != nil {
		return nil, err
	}
	return host.OpenMap(ctx, spec)
}
