package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// request is the JSON that starts a job. Settings are the engine's own types, so a new
// field of those needs no change here.
type request struct {
	// Do names one of the operations, and Options is the type that its function takes.
	Do      string
	Options json.RawMessage
	Rows    *rows
	Read    read.Options
	// Device is as [engine.Open] takes it, and Threads is 0 for every core.
	Device  string
	Threads int
}

type operation func(*call) (result any, err error)

var operations = map[string]operation{
	"fit":        withOptions((*call).fit),
	"load":       withOptions((*call).load),
	"update":     onModel((*call).update),
	"save":       onModel((*call).save),
	"describe":   onModel((*call).describe),
	"prototypes": onModel((*call).prototypes),
	"units":      onModel((*call).units),
	"predict":    onModel((*call).predict),
	"distances":  onModel((*call).distances),
	"features":   onModel((*call).features),
	"place":      onModel((*call).place),
	"evaluate":   onModel((*call).evaluate),
	"truths":     onModel((*call).truths),
	"explain":    onModel((*call).explain),
	"voters":     onModel((*call).voters),
	"profile":    onModel((*call).profile),
	"generate":   onModel((*call).generate),
	"plot":       onModel((*call).plot),
	"report":     onModel((*call).report),
}

// noOptions is the options of an operation that has none.
type noOptions struct{}

func withOptions[Options any](do func(*call, Options) (any, error)) operation {
	return func(c *call) (any, error) {
		var options Options
		if c.Options != nil {
			if err := decode(strings.NewReader(string(c.Options)), &options); err != nil {
				return nil, err
			}
		}
		return do(c, options)
	}
}

func onModel[Options any](do func(*call, Options) (any, error)) operation {
	return withOptions(func(c *call, options Options) (any, error) {
		if c.model == nil {
			return nil, fmt.Errorf("%s needs a model: give the handle of one that has not been freed", c.Do)
		}
		return do(c, options)
	})
}

// decode refuses a field that it does not know, so that a misspelt setting is not ignored.
func decode(text io.Reader, into any) error {
	decoder := json.NewDecoder(text)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("the request cannot be read: %w", err)
	}
	return nil
}

// call is what an operation works with.
type call struct {
	request
	ctx             context.Context
	model, made     model.Model
	device          backend.Backend
	inputs, outputs [][]byte
	news            news
}

func (c *call) answer(text string) (result any, err error) {
	if err := decode(strings.NewReader(text), &c.request); err != nil {
		return nil, err
	}
	do, known := operations[c.Do]
	if !known {
		return nil, fmt.Errorf("unknown operation %q: use one of %v", c.Do, slices.Sorted(maps.Keys(operations)))
	}
	c.device, err = engine.Open(cmp.Or(c.Device, "auto"), engine.Options{CPU: cpu.Options{Threads: c.Threads}, Notice: c.news.notice})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.device.Close()) }()
	return do(c)
}

func (c *call) asMap() (*stm.Model, error) {
	m, isMap := c.model.Unwrap().(*stm.Model)
	if !isMap {
		return nil, fmt.Errorf("%s is for maps, and this is an SMNN", c.Do)
	}
	return m, nil
}

func (c *call) asNetwork() (*smnn.Model, error) {
	m, isNetwork := c.model.Unwrap().(*smnn.Model)
	if !isNetwork {
		return nil, fmt.Errorf("%s is for an SMNN, and this is a map", c.Do)
	}
	return m, nil
}
