// Package mpi makes the processes of an Open MPI job the ranks that share a
// data set. It needs cgo and the build tag mpi; see docs/large-data.md.
//
//	job, err := mpi.Start()
//	data, err := dataset.LoadLarge(ctx, source, dataset.LargeOptions{Ranks: job})
//	model, err := stm.FitLarge(ctx, data, config)
//	err = job.Finish(err, func(err error) { log.Print(err) })
//
// Every rank must reach Finish, with whatever error it met. That error then ends
// the call that the others are in or make next, so none waits for ever.
package mpi
