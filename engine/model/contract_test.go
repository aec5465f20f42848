package model_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// contractors holds the settings of everything that must keep the contract. A new
// model or metric adds a line.
func contractors() map[string]any {
	weighted := func() dataset.Preparation {
		return dataset.Preparation{Weights: []dataset.Weight{{Columns: []string{"size"}, Factor: 2}}}
	}
	return map[string]any{
		"k-means":        &stm.Config{Kind: stm.KMeans, Units: 5, Preparation: weighted()},
		"cosine k-means": &stm.Config{Kind: stm.KMeans, Units: 5, Metric: stm.Cosine},
		"manhattan som":  &stm.Config{Kind: stm.SOM, Metric: stm.Manhattan},
		"weighted stm":   &stm.Config{ClassWeights: map[string]float64{"1": 2.5}},
		"som":            &stm.Config{Kind: stm.SOM, Sigma: &stm.Schedule{Start: 2, End: 1}, Segments: 3},
		"online som":     &stm.Config{Kind: stm.SOM, Rate: &stm.Schedule{Start: 0.4, End: 0.1}, Epochs: 3},
		"stm":            &stm.Config{Grid: stm.Rect(4, 4), Anchors: map[string]stm.Point{"0": {0, 0}, "1": {0, 3}, "2": {3, 1}}, Refine: 1},
		"updated stm":    &updated{stm.Config{Segments: 3}, stm.UpdateOptions{Forget: 0.5}},
		"layered som":    &stm.Config{Kind: stm.SOM, Preparation: dataset.Preparation{Layers: []dataset.Layer{{Name: "body", Columns: []string{"size", "age"}, Weight: 2}}}},
		"lvq":            &stm.Config{Kind: stm.LVQ, Preparation: dataset.Preparation{Components: 2}},
		"local smnn":     &smnn.Config{Locality: new(0.1), Preparation: weighted()},
		"learnt smnn":    &smnn.Config{Locality: new(0.2)},
		"paper's smnn":   &smnn.Config{Method: smnn.Paper, Epochs: 3, Rate: &stm.Schedule{Start: 0.1, End: 0.1}, Preparation: dataset.Preparation{Components: 3}},
		"fixed smnn":     &smnn.Config{Method: smnn.Fixed, Preparation: dataset.Preparation{Components: 2}},
	}
}

// updated is a map that is trained, and then updated with the same rows.
type updated struct {
	Config  stm.Config
	Options stm.UpdateOptions
}

func (u *updated) fit(ctx context.Context, data *dataset.Large) (*stm.Model, error) {
	m, err := stm.FitLarge(ctx, data, u.Config)
	if err != nil {
		return nil, err
	}
	return m.UpdateLarge(ctx, data, u.Options)
}

func fitBy(ctx context.Context, data *dataset.Large, config any) (model.Model, error) {
	var fitted model.Fitted
	var err error
	switch config := config.(type) {
	case *stm.Config:
		fitted, err = stm.FitLarge(ctx, data, *config)
	case *updated:
		fitted, err = config.fit(ctx, data)
	case *smnn.Config:
		fitted, err = smnn.FitLarge(ctx, data, *config)
	}
	return model.Of(fitted), err
}

// contract is one model under test. Some of its rows lack a value, and are skipped.
type contract struct {
	*testing.T
	trained
	config any
	data   *dataset.Dataset
	want   []model.Prediction
}

func TestEveryModelKeepsTheContract(t *testing.T) {
	keepTheContract(t, dirtyTable(dataset.MissingDrop), contractors())
}

func TestMapsWithATargetKeepTheContract(t *testing.T) {
	labelled := dirtyTable(dataset.MissingDrop)
	description := dataset.Description{Schema: labelled.Schema()}
	var values []float64
	for i := range labelled.Len() {
		row := labelled.Row(nil, i)
		values = append(values, row...)
		description.TargetValues = append(description.TargetValues, 30*row[0]+row[2])
	}
	keepTheContract(t, must(dataset.New(values, 4, description)), map[string]any{
		"stm": &stm.Config{Segments: 2}, "k-means": &stm.Config{Kind: stm.KMeans}, "updated stm": &updated{},
	})
}

func TestMapsThatSkipGapsKeepTheContract(t *testing.T) {
	keepTheContract(t, dirtyTable(dataset.MissingKeep), map[string]any{
		"stm": &stm.Config{Segments: 2}, "manhattan k-means": &stm.Config{Kind: stm.KMeans, Metric: stm.Manhattan}, "updated stm": &updated{},
	})
}

func TestSparseRowsKeepTheContract(t *testing.T) {
	logged := dataset.Preparation{Transforms: []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"size"}}}}
	keepTheContract(t, sparseTable(), map[string]any{
		"k-means":     &stm.Config{Kind: stm.KMeans, Units: 5, Preparation: logged},
		"cosine som":  &stm.Config{Kind: stm.SOM, Grid: stm.Rect(3, 3), Metric: stm.Cosine, Segments: 3},
		"updated stm": &updated{Config: stm.Config{Grid: stm.Rect(4, 4)}},
		"lvq":         &stm.Config{Kind: stm.LVQ, Epochs: 2},
		"smnn":        &smnn.Config{Locality: new(0.1), Preparation: dataset.Preparation{Components: 3}},
	})
}

func keepTheContract(t *testing.T, data *dataset.Dataset, configs map[string]any) {
	for name, config := range configs {
		t.Run(name, func(t *testing.T) {
			m := trained{must(fitBy(t.Context(), data.Large(), config))}
			for _, clause := range []struct {
				name  string
				check func(contract)
			}{
				{"saving and loading", contract.savingChangesNothing},
				{"the order of rows", contract.orderChangesNothing},
				{"single rows", contract.singleRowsGetTheSameAnswers},
				{"records", contract.recordsGetTheSameAnswers},
				{"transforming", contract.transformSkipsWhatPredictDoes},
				{"concurrent use", contract.goroutinesMayShareIt},
				{"cancellation", contract.aContextEndsItsWork},
				// This one spoils the config, so it is last.
				{"settings", contract.sharesNoMemory},
			} {
				t.Run(clause.name, func(t *testing.T) { clause.check(contract{t, m, config, data, m.predict(data)}) })
			}
		})
	}
}

func (c contract) same(what string, got, want any) {
	c.Helper()
	if !reflect.DeepEqual(got, want) {
		c.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func fileOf(m model.Model) []byte {
	var file bytes.Buffer
	must(m.WriteTo(&file))
	return file.Bytes()
}

func (c contract) savingChangesNothing() {
	path := filepath.Join(c.TempDir(), "model.topo")
	if err := c.Save(path); err != nil {
		c.Fatal(err)
	}
	loaded := trained{must(model.Load(path))}
	c.same("kind and checksum", loaded.Kind()+loaded.Checksum(), c.Kind()+c.Checksum())
	c.same("the file", bytes.Equal(fileOf(loaded), fileOf(c.trained)), true)
	c.same("predictions", loaded.predict(c.data), c.want)
	c.same("scores", must(loaded.Evaluate(c.Context(), c.data, nil)), must(c.Evaluate(c.Context(), c.data, nil)))
	for _, length := range []int{0, 20, len(fileOf(loaded)) - 1} {
		if m, err := model.Read(bytes.NewReader(fileOf(loaded)[:length])); m != nil || err == nil {
			c.Errorf("%d bytes of the file gave %v, %v", length, m, err)
		}
	}
}

func (c contract) orderChangesNothing() {
	var backwards []int
	for i := range c.data.Len() {
		backwards = append(backwards, c.data.Len()-1-i)
	}
	reversed := must(c.data.Subset(backwards))
	got := c.predict(reversed)
	slices.Reverse(got)
	c.same("predictions", got, c.want)
	c.same("scores", must(c.Evaluate(c.Context(), reversed, nil)), must(c.Evaluate(c.Context(), c.data, nil)))
}

func (c contract) singleRowsGetTheSameAnswers() {
	for i, want := range c.want {
		c.same("a dataset of one row", c.predict(must(c.data.Subset([]int{i})))[0], want)
		if want.Skipped {
			continue
		}
		row := c.data.Row(nil, i)
		c.same("a row", c.predictRow(row), want)
		explanation := must(c.Explain(row))
		if want.Map != nil {
			c.same("an explanation", explanation.Map.Prediction, *want.Map)
		} else {
			c.same("an explanation", explanation.Network.Prediction, *want.Network)
		}
	}
}

func (c contract) recordsGetTheSameAnswers() {
	record := map[string]string{"Town": " B ", "flag": "1", "SIZE": "90.0", "age": "120", "other": "x"}
	row := []float64{1, 1, 90, 120}
	if c.data.IsSparse() {
		record["Town"] = " 1 "
		for _, name := range c.data.Schema().Names()[len(row):] {
			record[name] = "0"
			row = append(row, 0)
		}
	}
	c.same("a record", must(model.PredictRecord(c.trained, record)), c.predictRow(row))
	record["age"] = "NA"
	c.same("a record with a gap", must(model.PredictRecord(c.trained, record)).Skipped, !c.Schema().Missing.Fills())
	delete(record, "age")
	_, err := model.PredictRecord(c.trained, record)
	if fault, ok := errors.AsType[*dataset.Error](err); !ok || !strings.Contains(fault.Error(), "age") {
		c.Errorf("without a column: got %v", err)
	}
}

func (c contract) transformSkipsWhatPredictDoes() {
	for i, features := range must(c.Transform(c.Context(), c.data)) {
		want := len(c.Features())
		if c.want[i].Skipped {
			want = 0
		}
		if len(features) != want || slices.ContainsFunc(features, math.IsNaN) {
			c.Errorf("row %d has the features %v, want %d numbers", i, features, want)
		}
	}
}

func (c contract) goroutinesMayShareIt() {
	// A model that was just loaded has yet to build what it builds on first use.
	fresh := trained{must(model.Read(bytes.NewReader(fileOf(c.trained))))}
	var users sync.WaitGroup
	for user := range 3 {
		users.Go(func() {
			c.same("a row", fresh.predictRow(c.data.Row(nil, user)), c.want[user])
			must(fresh.Explain(c.data.Row(nil, user)))
			c.same("predictions", fresh.predict(c.data), c.want)
			c.same("checksum", fresh.Checksum(), c.Checksum())
		})
	}
	users.Wait()
}

func (c contract) aContextEndsItsWork() {
	ended, cancel := context.WithCancel(c.Context())
	cancel()
	_, fitting := fitBy(ended, c.data.Large(), c.config)
	_, predicting := c.Predict(ended, c.data, nil)
	_, evaluating := c.Evaluate(ended, c.data, nil)
	_, transforming := c.Transform(ended, c.data)
	for call, err := range map[string]error{"Fit": fitting, "Predict": predicting, "Evaluate": evaluating, "Transform": transforming} {
		if !errors.Is(err, context.Canceled) {
			c.Errorf("%s gave %v", call, err)
		}
	}
}

func (c contract) sharesNoMemory() {
	before := fileOf(c.trained)
	spoil(reflect.ValueOf(c.config))
	for _, method := range []string{"Settings", "Features", "Classes", "History"} {
		spoil(reflect.ValueOf(c.Unwrap()).MethodByName(method).Call(nil)[0])
		if !bytes.Equal(fileOf(c.trained), before) {
			c.Fatalf("the model shares memory with its Config, or with the result of %s", method)
		}
	}
	c.same("predictions", c.predict(c.data), c.want)
}

// spoil changes every number and text that a value leads to.
func spoil(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		spoil(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			spoil(v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			spoil(v.Index(i))
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			spoil(v.MapIndex(key))
			v.SetMapIndex(key, reflect.Value{})
		}
	case reflect.Float64:
		if v.CanSet() {
			v.SetFloat(v.Float() + 1)
		}
	case reflect.String:
		if v.CanSet() {
			v.SetString(v.String() + "?")
		}
	}
}
