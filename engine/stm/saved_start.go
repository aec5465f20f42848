package stm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// resolveInit turns Config.Init into the settings that it stands for.
func (c *Config) resolveInit(data *dataset.Dataset) (err error) {
	if c.Init == nil {
		return nil
	}
	if c.Prototypes != nil {
		return errors.New("give either starting prototypes or a map to start from")
	}
	if err := checkStartColumns(c.Init.Schema(), data); err != nil {
		return err
	}
	if c.Prototypes, err = c.Init.PrototypeRows(); err != nil {
		return err
	}
	saved := c.Init.Settings()
	if data.IsSparse() && prepare.IsForCounts(saved.Preparation.Transforms, len(data.Schema().Columns)) {
		// The automatic scale chooses that again.
		saved.Preparation.Transforms = nil
	}
	if c.Pipeline == nil && reshapes(saved.Preparation) && !reshapes(c.Preparation) {
		c.noticef("warning: the starting map's transforms, weights, layers and components are not taken over: give them again to keep them")
	}
	if !c.onGrid() || !saved.onGrid() {
		return nil
	}
	if c.Grid.Rows == 0 {
		c.Grid = saved.Grid
	}
	if c.Grid.shape() != saved.Grid.shape() {
		return fmt.Errorf("the starting map is %v, but "+option.Grid+" asks for %v: leave that out", saved.Grid, c.Grid)
	}
	if c.Kind == STM && c.Anchors == nil && len(data.AnchorValues()) == 0 && hasAnchors(saved.Anchors, data.Classes()) {
		c.Anchors = saved.Anchors
	}
	// A wide neighbourhood would undo the order that the map has. Classes that have no places yet need one.
	inOrder := c.Kind == SOM || c.Anchors != nil && saved.Anchors != nil
	if inOrder && c.Sigma == nil && (c.Kernel == "" || c.Kernel == saved.Kernel) {
		c.Kernel = saved.Kernel
		c.Sigma = &Schedule{saved.lastSigma(), saved.lastSigma()}
	}
	return nil
}

// reshapes reports a preparation that does more than scale.
func reshapes(p dataset.Preparation) bool {
	return len(p.Transforms)+len(p.Weights)+len(p.Layers)+p.Components > 0
}

func hasAnchors(anchors map[string]Point, classes []string) bool {
	return classes != nil && !slices.ContainsFunc(classes, func(class string) bool { return anchors[class] == nil })
}

func checkStartColumns(start dataset.Schema, data *dataset.Dataset) error {
	if start.Unnamed || data.Schema().Unnamed {
		return nil
	}
	index := spelling.NewIndex(start.Names())
	unknown := slices.DeleteFunc(data.Schema().Names(), func(name string) bool {
		_, found := index.Find(name)
		return found
	})
	if len(unknown) == 0 {
		return nil
	}
	return data.Errorf(-1, "the starting map was not trained on %s: read the rows as it did, with "+option.Label+", "+option.Ignore+" or "+option.Columns, quote.List(unknown...))
}
