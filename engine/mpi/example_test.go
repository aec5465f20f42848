package mpi_test

import (
	"context"
	"log"
	"os"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/mpi"
	"github.com/topolearn/topolearn/engine/stm"
)

func train(ctx context.Context, job *mpi.Job) error {
	source, err := read.NewSource([]string{"part-*.npy"}, read.Options{})
	if err != nil {
		return err
	}
	data, err := dataset.LoadLarge(ctx, source, dataset.LargeOptions{Ranks: job, MaxMemory: 1 << 30})
	if err != nil {
		return err
	}
	defer data.Close()
	model, err := stm.FitLarge(ctx, data, stm.Config{Grid: stm.Rect(4, 4)})
	if err != nil || job.Rank() > 0 {
		return err
	}
	return model.Save("map.topo")
}

// Start this program with mpirun.
func Example() {
	job, err := mpi.Start()
	if err != nil {
		log.Fatal(err)
	}
	if job.Finish(train(context.Background(), job), func(err error) { log.Print(err) }) != nil {
		os.Exit(1)
	}
}
