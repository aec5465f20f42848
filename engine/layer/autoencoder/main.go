// Autoencoder trains an autoencoder with a supervised topological map on its
// code, scores the map, and decodes every unit of its grid into a sheet of images.
// It uses the embedded 8x8 digits unless it is given images and labels.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/demodata"
)

type options struct {
	images, labels, testImages, testLabels, folder string
	steps                                          int
	repulsion                                      float64
}

var defaults = options{folder: "autoencoder-output", steps: 3000, repulsion: 0.9}

func main() {
	o := defaults
	flag.StringVar(&o.images, "images", "", "a `file` of grey images, such as MNIST's (default: the embedded digits)")
	flag.StringVar(&o.labels, "labels", "", "the `file` of their labels")
	flag.StringVar(&o.testImages, "test-images", "", "a `file` of images to score on (default: a fifth of the others is held out)")
	flag.StringVar(&o.testLabels, "test-labels", "", "the `file` of their labels")
	flag.StringVar(&o.folder, "o", o.folder, "the `folder` for map.topo and sheet.png")
	flag.IntVar(&o.steps, "steps", o.steps, "the number of batches to train on")
	flag.Float64Var(&o.repulsion, "repulsion", o.repulsion, "how hard codes are pushed from other prototypes, from 0 to 1")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), o, os.Stdout); err != nil {
		log.Fatal("autoencoder: ", err)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	if o.steps < 1 || !(o.repulsion >= 0 && o.repulsion <= 1) {
		return errors.New("give -steps 1 or more, and -repulsion from 0 to 1")
	}
	train, test, err := o.load()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.folder, 0o777); err != nil {
		return err
	}
	net := newAutoencoder(train)
	model, err := net.train(ctx, train, o)
	if err != nil {
		return err
	}
	codes, err := net.encode(test)
	if err != nil {
		return err
	}
	scores, err := model.Evaluate(ctx, codes, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(model.Save(filepath.Join(o.folder, "map.topo")), net.saveSheet(filepath.Join(o.folder, "sheet.png"), model)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "anchor accuracy %.4f, quantization error %.3f and topographic error %.3f on %d unseen rows\nwrote map.topo and sheet.png in %s\n",
		*scores.AnchorAccuracy, scores.QuantizationError, *scores.TopographicError, scores.Rows, o.folder)
	return err
}

func (o options) load() (train, test *dataset.Dataset, err error) {
	if o.images == "" && o.labels == "" {
		log.Print(demodata.Credit)
		train, err = demodata.Digits()
	} else {
		train, err = readImages(o.images, o.labels, nil)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case o.testImages == "" && o.testLabels == "":
		return train.Split(0.2, 0)
	}
	test, err = readImages(o.testImages, o.testLabels, new(train.Schema()))
	return train, test, err
}

func readImages(images, labels string, like *dataset.Schema) (*dataset.Dataset, error) {
	if images == "" {
		return nil, errors.New("labels need their images: name both files")
	}
	data, err := read.File(images, read.Options{LabelsFile: labels, Like: like, Missing: dataset.MissingRefuse})
	if err == nil && (len(data.Schema().ImageShape) != 2 || data.Classes() == nil) {
		err = data.Errorf(-1, "this needs grey images with labels, such as MNIST's pair of IDX files")
	}
	return data, err
}
