// Package mpi makes the processes of an Open MPI job the ranks that share a
// data set. It needs cgo and the build tag mpi; see docs/large-data.md.
//
// Each process calls [Start], gives the [Job] to dataset.LoadLarge, and trains
// with stm.FitLarge or smnn.FitLarge. All of them get the model.
//
// Every rank must reach [Job.Finish], with whatever error it met. That error then
// ends the call that the others are in or make next, so none waits for ever.
package mpi
