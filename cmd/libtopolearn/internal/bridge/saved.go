package bridge

import (
	"bytes"

	"github.com/topolearn/topolearn/engine/model"
)

// loadOptions gives a model's file by its Path, or else as Bytes.
type loadOptions struct {
	Path  string
	Bytes *array
}

func (c *call) load(o loadOptions) (_ any, err error) {
	if o.Bytes == nil {
		c.made, err = model.Load(o.Path)
		return nil, err
	}
	file, err := received[uint8](c, o.Bytes)
	if err != nil {
		return nil, err
	}
	c.made, err = model.Read(bytes.NewReader(file))
	return nil, err
}

// saveOptions has no Path if the file is to be the result.
type saveOptions struct{ Path *string }

func (c *call) save(o saveOptions) (any, error) {
	if o.Path != nil {
		return nil, c.model.Save(*o.Path)
	}
	var file bytes.Buffer
	_, err := c.model.WriteTo(&file)
	return send(c, file.Bytes()), err
}
