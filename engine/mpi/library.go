//go:build mpi && cgo

package mpi

/*
#cgo LDFLAGS: -lmpi
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

// Open MPI's handles are macros, which cgo cannot name. Its default error
// handler ends the job, so no call here returns a failure.

static int start(int *rank, int *size, int *local_rank, int *local_size) {
	int provided;
	MPI_Comm machine;
	MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, rank);
	MPI_Comm_size(MPI_COMM_WORLD, size);
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	MPI_Comm_rank(machine, local_rank);
	MPI_Comm_size(machine, local_size);
	MPI_Comm_free(&machine);
	return provided >= MPI_THREAD_SERIALIZED;
}

static MPI_Request roll;

static void begin_roll(int64_t *answers) {
	MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, answers, 2, MPI_INT64_T, MPI_COMM_WORLD, &roll);
}

static int roll_is_over(void) {
	int over = 0;
	for (int tries = 0; tries < 50 && !over; tries++) MPI_Test(&roll, &over, MPI_STATUS_IGNORE);
	return over;
}

static void gather(void *own, int length, void *all, int *lengths, int *offsets) {
	MPI_Allgatherv(own, length, MPI_BYTE, all, lengths, offsets, MPI_BYTE, MPI_COMM_WORLD);
}

static void trade(int64_t *sent, int to, int64_t *received, int from, int length) {
	MPI_Sendrecv(sent, length, MPI_INT64_T, to, 0, received, length, MPI_INT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void abort_job(void) { MPI_Abort(MPI_COMM_WORLD, 1); }
*/
import "C"

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"

	"github.com/topolearn/topolearn/internal/buffer"
)

// openMPI is called from any thread, one at a time.
type openMPI struct {
	// mainThread runs MPI's first and last calls, which the standard wants on one thread.
	mainThread chan func()
	where      place
	// answers is C's memory, since MPI writes it between calls.
	answers []answer
	// gathered is used again, up to mostKeptBytes.
	gathered []byte
	received []int64
}

const mostKeptBytes = 32 << 20

func openLibrary() (library, error) {
	m := &openMPI{mainThread: make(chan func())}
	go func() {
		runtime.LockOSThread()
		for call := range m.mainThread {
			call()
		}
	}()
	var rank, size, localRank, localSize C.int
	var takesThreads C.int
	m.onMainThread(func() { takesThreads = C.start(&rank, &size, &localRank, &localSize) })
	if takesThreads == 0 {
		m.finalise()
		return nil, errors.New("this MPI lacks MPI_THREAD_SERIALIZED: build with Open MPI 5")
	}
	m.where = place{int(rank), int(size), int(localRank), int(localSize)}
	m.answers = unsafe.Slice((*answer)(C.malloc(C.size_t(size)*C.size_t(unsafe.Sizeof(answer{})))), size)
	return m, nil
}

func (m *openMPI) onMainThread(do func()) {
	done := make(chan struct{})
	m.mainThread <- func() { do(); close(done) }
	<-done
}

func (m *openMPI) place() place { return m.where }

func (m *openMPI) beginRoll(own answer) {
	m.answers[m.where.rank] = own
	C.begin_roll((*C.int64_t)(unsafe.Pointer(&m.answers[0])))
}

func (m *openMPI) pollRoll() []answer {
	if C.roll_is_over() == 0 {
		return nil
	}
	return slices.Clone(m.answers)
}

func (m *openMPI) gather(own []byte, answers []answer) [][]byte {
	lengths := make([]C.int, len(answers))
	offsets := make([]C.int, len(answers))
	total := C.int(0)
	for rank, a := range answers {
		lengths[rank], offsets[rank] = C.int(a.length), total
		total += lengths[rank]
	}
	// The spare byte gives an empty message an address.
	all := slices.Grow(m.gathered[:0], int(total)+1)[:total+1]
	if len(all) <= mostKeptBytes {
		m.gathered = all
	}
	C.gather(unsafe.Pointer(unsafe.SliceData(own)), C.int(len(own)), unsafe.Pointer(&all[0]), &lengths[0], &offsets[0])
	messages := make([][]byte, len(answers))
	for rank := range messages {
		messages[rank] = all[offsets[rank]:][:lengths[rank]:lengths[rank]]
	}
	return messages
}

// sum trades blocks with each other rank in turn, so that each block travels once.
// Open MPI's own reduce-scatter takes several times as long between two ranks.
func (m *openMPI) sum(own, blocks []int64) {
	rank, size := m.where.rank, m.where.size
	block := func(rank int) []int64 { return blocks[rank*len(own):][:len(own)] }
	if size == 1 {
		copy(own, blocks)
	}
	for step := 1; step < size; step++ {
		// The first block comes straight into own, and is added to this rank's.
		received, addend := own, block(rank)
		if step > 1 {
			m.received = buffer.Resized(m.received, len(own))
			received, addend = m.received, m.received
		}
		to, from := (rank+step)%size, (rank+size-step)%size
		C.trade((*C.int64_t)(&block(to)[0]), C.int(to), (*C.int64_t)(&received[0]), C.int(from), C.int(len(own)))
		for i, value := range addend {
			own[i] += value
		}
	}
}

func (m *openMPI) finalise() { m.onMainThread(func() { C.MPI_Finalize() }) }

func (m *openMPI) abort() { C.abort_job() }
