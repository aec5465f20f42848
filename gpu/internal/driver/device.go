//go:build gpu && cgo

package driver

import (
	"errors"
	"runtime"

	"gorgonia.org/cu"
)

var errClosed = errors.New("the CUDA device is closed")

// Device is an open card, safe for concurrent use. A CUDA context is bound to
// an operating-system thread, so one locked goroutine makes all its calls.
type Device struct {
	calls  chan func()
	closed chan struct{}
	// These do not change once the card is open.
	memory    int64
	functions map[string]cu.Function

	// Only the device's own goroutine touches these.
	card   cu.Device
	module cu.Module
	// uploads carries copies that overlap the kernels on the default stream.
	uploads cu.Stream
}

// Open starts the card with the given number, and loads the named kernels of a module.
func Open(number int, module string, kernels []string) (*Device, error) {
	if err := checkUsable(number); err != nil {
		return nil, err
	}
	d := &Device{calls: make(chan func()), closed: make(chan struct{}), functions: map[string]cu.Function{}}
	started := make(chan error)
	go func() {
		// Never unlocked, so the thread ends with the goroutine.
		runtime.LockOSThread()
		err := d.start(number, module, kernels)
		started <- err
		if err == nil {
			d.serve()
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return d, nil
}

// start uses the card's primary context, which other CUDA libraries in the
// process share, and which the driver frees after its last user.
func (d *Device) start(number int, module string, kernels []string) (err error) {
	if d.card, err = cu.GetDevice(number); err != nil {
		return explain("finding the card", err)
	}
	if d.memory, err = d.card.TotalMem(); err != nil {
		return explain("querying the card", err)
	}
	primary, err := d.card.RetainPrimaryCtx()
	if err != nil {
		return explain("starting the card", err)
	}
	if err = cu.SetCurrentContext(primary); err == nil {
		d.module, err = cu.LoadData(module)
	}
	if err != nil {
		return errors.Join(explain("loading the kernels", err), d.release())
	}
	if err = d.loadFunctions(kernels); err == nil {
		d.uploads, err = cu.MakeStream(cu.NonBlocking)
	}
	if err != nil {
		return errors.Join(explain("loading the kernels", err), d.module.Unload(), d.release())
	}
	return nil
}

// loadFunctions asks for every kernel at once. Since CUDA 12.2 a driver loads a
// kernel only when asked, which in mid-training could find the memory full.
func (d *Device) loadFunctions(kernels []string) (err error) {
	for _, name := range kernels {
		if d.functions[name], err = d.module.Function(name); err != nil {
			return err
		}
	}
	return nil
}

// Memory returns the bytes that the card has in all.
func (d *Device) Memory() int { return int(d.memory) }

func (d *Device) release() error {
	// Releasing a context does not unbind it from the thread.
	unbound := cu.SetCurrentContext(cu.CUContext{})
	return explain("releasing the card", errors.Join(unbound, d.card.ReleasePrimaryCtx()))
}

func (d *Device) serve() {
	for {
		call := <-d.calls
		call()
		select {
		case <-d.closed:
			return
		default:
		}
	}
}

// do runs a call on the device's thread and waits for it.
func (d *Device) do(call func() error) error {
	result := make(chan error, 1)
	select {
	case d.calls <- func() { result <- call() }:
		return <-result
	case <-d.closed:
		return errClosed
	}
}

// Close frees the card. Close its queues first. A second call does nothing.
func (d *Device) Close() error {
	err := d.do(func() error {
		close(d.closed)
		return errors.Join(explain("unloading the kernels", errors.Join(d.uploads.Destroy(), d.module.Unload())), d.release())
	})
	if errors.Is(err, errClosed) {
		return nil
	}
	return err
}
