// Package bridge answers the JSON requests of the C library. It holds no cgo.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/topolearn/topolearn/engine/model"
)

// Job is one request, from its start until its reply is freed. Goroutines may share it.
// The bytes that its methods return are pinned, so C may read them.
type Job struct {
	call    call
	request string
	cancel  context.CancelFunc
	// ended is closed once reply and the call's outputs are final.
	ended chan struct{}
	reply []byte

	// mutex guards the rest.
	mutex                sync.Mutex
	pinned, lastProgress runtime.Pinner
	closed               bool
}

// NewJob returns a job that has not started. m may be nil.
func NewJob(m model.Model, request string, inputs [][]byte) *Job {
	ctx, cancel := context.WithCancel(context.Background())
	return &Job{call: call{ctx: ctx, model: m, inputs: inputs}, request: request, cancel: cancel, ended: make(chan struct{})}
}

type reply struct {
	Result  any      `json:"result,omitempty"`
	Error   *failure `json:"error,omitempty"`
	Notices []string `json:"notices"`
}

type failure struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Errno   int    `json:"errno,omitempty"`
}

// Run does the work. Any fault, even a panic, becomes the reply.
func (j *Job) Run() {
	defer close(j.ended)
	defer func() {
		if cause := recover(); cause != nil {
			j.fail(&failure{Kind: "internal", Message: fmt.Sprintf("%v\n\n%s", cause, debug.Stack())})
		}
	}()
	result, err := j.call.answer(j.request)
	if err != nil {
		j.fail(failureOf(err))
		return
	}
	j.reply, err = json.Marshal(reply{Result: result, Notices: j.call.news.allNotices()})
	if err != nil {
		j.fail(&failure{Kind: "internal", Message: err.Error()})
	}
}

func (j *Job) fail(f *failure) {
	j.call.made = nil
	// Texts and a whole number always marshal.
	j.reply, _ = json.Marshal(reply{Error: f, Notices: j.call.news.allNotices()})
}

func failureOf(err error) *failure {
	f := &failure{Kind: "input", Message: err.Error()}
	var errno syscall.Errno
	switch {
	case errors.Is(err, context.Canceled):
		f.Kind = "interrupted"
	case errors.As(err, &errno) || errors.As(err, new(*fs.PathError)):
		f.Kind = "file"
		f.Errno = int(errno)
	}
	return f
}

// Wait reports whether the job ended within so long.
func (j *Job) Wait(most time.Duration) bool {
	select {
	case <-j.ended:
	case <-time.After(most):
	}
	return j.hasEnded()
}

func (j *Job) hasEnded() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

// Progress says in JSON how far the job has come. It unpins its earlier result.
func (j *Job) Progress() []byte {
	// A text and whole numbers always marshal.
	text, _ := json.Marshal(j.call.news.latest())
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.lastProgress.Unpin()
	return j.pin(&j.lastProgress, text)
}

// Reply is nil until the job has ended.
func (j *Job) Reply() []byte {
	if !j.hasEnded() {
		return nil
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.pin(&j.pinned, j.reply)
}

// Output returns the buffer of one of the reply's arrays, or nil.
func (j *Job) Output(index int) []byte {
	if !j.hasEnded() || index < 0 || index >= len(j.call.outputs) {
		return nil
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.pin(&j.pinned, j.call.outputs[index])
}

// pin needs the mutex. After Close it pins nothing, since nothing would unpin it.
func (j *Job) pin(pinner *runtime.Pinner, bytes []byte) []byte {
	if j.closed || len(bytes) == 0 {
		return nil
	}
	pinner.Pin(&bytes[0])
	return bytes
}

// Made returns the model that the job made, or nil.
func (j *Job) Made() model.Model {
	if !j.hasEnded() {
		return nil
	}
	return j.call.made
}

// Cancel asks the job to stop.
func (j *Job) Cancel() { j.cancel() }

// Close stops the job, waits until it has let go of its inputs, and unpins its results.
func (j *Job) Close() {
	j.cancel()
	<-j.ended
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.closed = true
	j.pinned.Unpin()
	j.lastProgress.Unpin()
	if j.call.isLarge() {
		// The host may never call again, and an idle runtime collects only every two minutes.
		go debug.FreeOSMemory()
	}
}
