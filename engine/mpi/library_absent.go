//go:build !(mpi && cgo)

package mpi

import "errors"

func openLibrary() (library, error) {
	return nil, errors.New("this program was built without MPI: make build-mpi writes bin/topolearn-mpi, which has it")
}
