// Package backend is the seam between models and the devices they train on.
//
// A model opens a session, which holds its rows and parameters on the device
// and offers a few coarse steps. The model owns the loop and describes its
// operator as tables; a backend knows no files, names or schedules.
//
// A map's batch epoch is two calls:
//
//	moved, err := session.Accumulate(ctx, backend.AllUnits)
//	step, err := session.Update(ctx, operator)
//
// Map sessions are exact: every backend returns the same bits, because the
// order of each floating-point operation is part of the contract and sums are
// integers. Package backendtest checks an implementation against it.
//
// A Backend is safe for concurrent use; most sessions are not. The interfaces will
// not gain methods: they grow by struct fields and optional interfaces,
// such as Capable, SumSharer, NeighbourFinder and Multiplier.
package backend

import "context"

// Backend is a device that models train on.
type Backend interface {
	// Name is the device as a user asks for it: "cpu" or "cuda:0".
	Name() string
	OpenMap(ctx context.Context, spec MapSpec) (MapSession, error)
	OpenSimplicial(ctx context.Context, spec SimplicialSpec) (SimplicialSession, error)
	// Close frees the device. Close its sessions first.
	Close() error
}
