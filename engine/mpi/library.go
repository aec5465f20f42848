//go:build mpi && cgo

package mpi

/*
#cgo LDFLAGS: -lmpi
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

// Open MPI's handles are macros, which cgo cannot name. Its default error
// handler ends the job, so no call here returns a failure.

static void start(int *rank, int *size, int *local_rank, int *local_size) {
	int provided;
	MPI_Comm machine;
	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, rank);
	MPI_Comm_size(MPI_COMM_WORLD, size);
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	MPI_Comm_rank(machine, local_rank);
	MPI_Comm_size(machine, local_size);
	MPI_Comm_free(&machine);
}

static MPI_Request roll;

static void begin_roll(int64_t *answers) {
	MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, answers, 2, MPI_INT64_T, MPI_COMM_WORLD, &roll);
}

static int roll_is_over(void) {
	int over = 0;
	for (int tries = 0; tries < 200 && !over; tries++) MPI_Test(&roll, &over, MPI_STATUS_IGNORE);
	return over;
}

static void gather(void *own, int length, void *all, int *lengths, int *offsets) {
	MPI_Allgatherv(own, length, MPI_BYTE, all, lengths, offsets, MPI_BYTE, MPI_COMM_WORLD);
}

static void sum(int64_t *blocks, int64_t *own, int length) {
	MPI_Reduce_scatter_block(blocks, own, length, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static void abort_job(void) { MPI_Abort(MPI_COMM_WORLD, 1); }
*/
import "C"

import (
	"runtime"
	"slices"
	"unsafe"
)

// openMPI makes every call from one thread, as MPI_THREAD_FUNNELED demands.
type openMPI struct {
	calls chan func()
	where place
	// answers is C's memory, since MPI writes it between calls.
	answers []answer
}

func openLibrary() (library, error) {
	m := &openMPI{calls: make(chan func())}
	go func() {
		runtime.LockOSThread()
		for call := range m.calls {
			call()
		}
	}()
	var rank, size, localRank, localSize C.int
	m.call(func() { C.start(&rank, &size, &localRank, &localSize) })
	m.where = place{int(rank), int(size), int(localRank), int(localSize)}
	m.answers = unsafe.Slice((*answer)(C.malloc(C.size_t(size)*C.size_t(unsafe.Sizeof(answer{})))), size)
	return m, nil
}

func (m *openMPI) call(do func()) {
	done := make(chan struct{})
	m.calls <- func() { do(); close(done) }
	<-done
}

func (m *openMPI) place() place { return m.where }

func (m *openMPI) beginRoll(own answer) {
	m.answers[m.where.rank] = own
	m.call(func() { C.begin_roll((*C.int64_t)(unsafe.Pointer(&m.answers[0]))) })
}

func (m *openMPI) pollRoll() (answers []answer) {
	m.call(func() {
		if C.roll_is_over() != 0 {
			answers = slices.Clone(m.answers)
		}
	})
	return answers
}

func (m *openMPI) gather(own []byte, answers []answer) [][]byte {
	lengths, offsets, total := make([]C.int, len(answers)), make([]C.int, len(answers)), C.int(0)
	for rank, a := range answers {
		lengths[rank], offsets[rank] = C.int(a.length), total
		total += lengths[rank]
	}
	// The spare byte gives an empty message an address.
	all := make([]byte, total+1)
	m.call(func() {
		C.gather(unsafe.Pointer(unsafe.SliceData(own)), C.int(len(own)), unsafe.Pointer(&all[0]), &lengths[0], &offsets[0])
	})
	messages := make([][]byte, len(answers))
	for rank := range messages {
		messages[rank] = all[offsets[rank]:][:lengths[rank]:lengths[rank]]
	}
	return messages
}

func (m *openMPI) sum(own, blocks []int64) {
	m.call(func() { C.sum((*C.int64_t)(&blocks[0]), (*C.int64_t)(&own[0]), C.int(len(own))) })
}

func (m *openMPI) finalise() { m.call(func() { C.MPI_Finalize() }) }

func (m *openMPI) abort() { m.call(func() { C.abort_job() }) }
