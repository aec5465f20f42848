package model

import (
	"context"
	"fmt"
	"math"
	"reflect"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// CrossValidation is the scores of models on folds that they were not trained on.
type CrossValidation struct {
	// Folds has each fold's scores.
	Folds []Scores
	// Mean and Deviation are the mean and the sample standard deviation of each single
	// figure, over the folds that have it. Mean's counts of rows are totals. Tables,
	// such as the confusion matrix, are only in Folds.
	Mean, Deviation Scores
}

// CrossValidate calls fit with the rows outside each fold in turn, and scores its model
// on the fold. fit is a family's FitLarge with your settings. Give those no Pipeline, so
// that the preparation too is fitted without the fold, and no Checkpoint.
func CrossValidate[M Fitted](ctx context.Context, folds *dataset.Folds, device backend.Backend, fit func(train *dataset.Large) (M, error)) (CrossValidation, error) {
	var result CrossValidation
	var all []reflect.Value
	for fold := range folds.Len() {
		scores, err := scoreFold(ctx, folds, fold, device, fit)
		if err != nil {
			return CrossValidation{}, fmt.Errorf("fold %d of %d: %w", fold+1, folds.Len(), err)
		}
		result.Folds = append(result.Folds, scores)
		all = append(all, reflect.ValueOf(scores))
	}
	summarise(reflect.ValueOf(&result.Mean).Elem(), reflect.ValueOf(&result.Deviation).Elem(), all)
	return result, nil
}

func scoreFold[M Fitted](ctx context.Context, folds *dataset.Folds, fold int, device backend.Backend, fit func(*dataset.Large) (M, error)) (Scores, error) {
	train, held, err := folds.Split(ctx, fold)
	if err != nil {
		return Scores{}, err
	}
	defer train.Close()
	defer held.Close()
	fitted, err := fit(train)
	if err != nil {
		return Scores{}, err
	}
	m := Of(fitted)
	if m == nil {
		return Scores{}, fmt.Errorf("cannot score a %T: return a map or an SMNN", fitted)
	}
	return m.EvaluateParts(ctx, held.Parts(), held.Options().Ranks, device)
}

// summarise sets mean and deviation from values of their type. It goes by reflection, so
// that a new score needs no line here.
func summarise(mean, deviation reflect.Value, values []reflect.Value) {
	switch mean.Kind() {
	case reflect.Float64:
		centre, spread := meanAndDeviation(values)
		mean.SetFloat(centre)
		deviation.SetFloat(spread)
	case reflect.Int:
		for _, value := range values {
			mean.SetInt(mean.Int() + value.Int())
		}
	case reflect.Pointer:
		var present []reflect.Value
		for _, value := range values {
			if !value.IsNil() {
				present = append(present, value.Elem())
			}
		}
		if present != nil {
			mean.Set(reflect.New(mean.Type().Elem()))
			deviation.Set(reflect.New(mean.Type().Elem()))
			summarise(mean.Elem(), deviation.Elem(), present)
		}
	case reflect.Struct:
		for at := range mean.NumField() {
			fields := make([]reflect.Value, len(values))
			for k, value := range values {
				fields[k] = value.Field(at)
			}
			if mean.Field(at).CanSet() {
				summarise(mean.Field(at), deviation.Field(at), fields)
			}
		}
	default:
		// Names and tables have no mean.
	}
}

func meanAndDeviation(values []reflect.Value) (mean, deviation float64) {
	var sum exact.Sum
	for _, value := range values {
		sum.Add(value.Float())
	}
	mean = sum.Mean()
	squares := 0.0
	for _, value := range values {
		off := value.Float() - mean
		squares += float64(off * off)
	}
	return mean, math.Sqrt(squares / float64(max(len(values)-1, 1)))
}
