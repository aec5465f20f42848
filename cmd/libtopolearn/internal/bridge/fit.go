package bridge

import (
	"errors"
	"runtime/debug"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// fitOptions has the settings of a map or of an SMNN.
type fitOptions struct {
	Map  *stm.Config
	SMNN *smnn.Config
	// Start gives a map its first prototypes.
	Start *rows
	// AllowEmptyUnits is as in a [stm.Config], whose JSON leaves it out.
	AllowEmptyUnits bool
}

// placement is a [stm.Placement]. It lacks a last row of totals that the reader left out.
type placement struct {
	Units   array   `json:"units"`
	Inertia float64 `json:"inertia"`
}

// fittedMap has an Assessment, and its Verdict, if the number of units or of segments was chosen.
type fittedMap struct {
	placement
	Assessment *stm.Assessment `json:"assessment,omitempty"`
	Verdict    string          `json:"verdict,omitempty"`
}

func (c *call) fit(o fitOptions) (any, error) {
	if (o.Map == nil) == (o.SMNN == nil) {
		return nil, errors.New("fit needs the settings of one model: give map or smnn")
	}
	data, err := c.read(c.Rows, c.Read)
	if err != nil {
		return nil, err
	}
	if err := data.Large().CheckLabels(c.ctx); err != nil {
		return nil, err
	}
	if o.SMNN != nil {
		return nil, c.fitNetwork(data, *o.SMNN)
	}
	o.Map.AllowEmptyUnits = o.AllowEmptyUnits
	return c.fitMap(data, *o.Map, o.Start)
}

func (c *call) fitMap(data *dataset.Dataset, config stm.Config, start *rows) (_ any, err error) {
	if start != nil {
		config.Prototypes, err = c.read(start, read.Options{Like: new(data.Schema()), Totals: "no", Missing: dataset.MissingRefuse})
		if err != nil {
			return nil, err
		}
	}
	config.Backend = c.device
	config.Notice = c.news.notice
	config.StepProgress = c.news.step
	config.Progress = c.showEpoch
	config.Trainer = layer.Trainer{}
	// Other fits make garbage all the time, so collecting it eagerly would slow them.
	if c.isLarge() && c.Rows.Matrix != nil && config.NeedsMemory() == "" && config.Segments == 0 && config.Units != stm.Auto {
		// The prepared rows go back to the system before the caller copies the winners.
		defer debug.FreeOSMemory()
		defer collectEagerlyPast(c.inputBytes() / 2)()
	}
	var result fittedMap
	if config.Units == stm.Auto || config.Segments == stm.Auto {
		config.Assessed = func(found stm.Assessment) {
			result.Assessment = &found
			result.Verdict = found.Verdict()
		}
	}
	m, placed, err := stm.FitAndPlace(c.ctx, data, config)
	if err != nil {
		return nil, err
	}
	c.made = model.Of(m)
	result.placement = placement{send(c, placed.Units), placed.Inertia}
	return result, nil
}

func (c *call) showEpoch(p stm.Progress) { c.news.step("epoch", p.Epoch, p.Epochs) }

func (c *call) fitNetwork(data *dataset.Dataset, config smnn.Config) error {
	config.Backend = c.device
	config.Notice = c.news.notice
	config.StepProgress = c.news.step
	config.Progress = func(p smnn.Progress) {
		if p.Epoch > 0 {
			c.news.step("epoch", p.Epoch, p.Epochs)
		} else {
			c.news.step("finding simplices", p.Located, p.Rows)
		}
	}
	m, err := smnn.Fit(c.ctx, data, config)
	if err != nil {
		return err
	}
	c.made = model.Of(m)
	return nil
}

type updateOptions struct{ Forget float64 }

func (c *call) update(o updateOptions) (any, error) {
	earlier, err := c.asMap()
	if err != nil {
		return nil, err
	}
	data, err := c.modelRows()
	if err != nil {
		return nil, err
	}
	m, err := earlier.Update(c.ctx, data, stm.UpdateOptions{
		Forget: o.Forget, Backend: c.device, Notice: c.news.notice, StepProgress: c.news.step, Progress: c.showEpoch,
	})
	if err != nil {
		return nil, err
	}
	c.made = model.Of(m)
	placed, err := m.Place(c.ctx, data, c.device)
	return placement{send(c, placed.Units), placed.Inertia}, err
}
