package bridge

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/internal/buffer"
)

const fourRows = `"rows": {"matrix": {"buffer": 0, "type": "float32", "shape": [4, 1]}}`

var fourValues = buffer.Bytes([]float32{0, 2, 10, 12})

func replyOf(t *testing.T, job *Job) (r reply) {
	t.Helper()
	if err := json.Unmarshal(job.Reply(), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func ran(t *testing.T, m model.Model, request string) *Job {
	job := NewJob(m, request, [][]byte{fourValues, append([]byte{0}, fourValues...)[1:]})
	t.Cleanup(job.Close)
	job.Run()
	return job
}

func TestAFitGivesAModelThatAnswersInBuffers(t *testing.T) {
	fit := ran(t, nil, `{"do": "fit", "options": {"map": {"kind": "kmeans", "units": 1, "preparation": {"scale": "none"}}}, `+fourRows+`}`)
	distances := ran(t, fit.Made(), `{"do": "distances", `+fourRows+`}`)
	if want := `{"result":{"buffer":0,"type":"float64","shape":[4,1]},"notices":[]}`; string(distances.Reply()) != want {
		t.Errorf("the reply is %s, after %s", distances.Reply(), fit.Reply())
	}
	if !slices.Equal(distances.Output(0), buffer.Bytes([]float64{6, 4, 4, 6})) || distances.Output(1) != nil {
		t.Errorf("the outputs are %v and %v", distances.Output(0), distances.Output(1))
	}
}

func TestAFaultyRequestIsAnErrorOfInput(t *testing.T) {
	const fit = `{"do": "fit", "options": {"map": {}}, `
	for request, problem := range map[string]string{
		``:                  "cannot be read",
		`{"do": "dance"}`:   "unknown operation",
		`{"do": "predict"}`: "needs a model",
		`{"do": "fit"}`:     "give map or smnn",
		`{"do": "fit", "options": {"map": {"unit": 3}}}`: `unknown field "unit"`,
		fit + `"threads": 1}`:                            "needs rows",
		fit + `"rows": {}}`:                              "two axes",
		fit + `"rows": {"sparse": {}}}`:                  "no rows",
		fit + `"rows": {"matrix": {"buffer": 2, "type": "float32", "shape": [4, 1]}}}`: "no buffer 2",
		fit + `"rows": {"matrix": {"buffer": 1, "type": "float32", "shape": [4, 1]}}}`: "not aligned",
		fit + `"rows": {"matrix": {"buffer": 0, "type": "float32", "shape": [4, 2]}}}`: "has 16 bytes",
		fit + `"rows": {"matrix": {"buffer": 0, "type": "int32", "shape": [4, 1]}}}`:   "holds int32",
	} {
		got := replyOf(t, ran(t, nil, request)).Error
		if got == nil || got.Kind != "input" || !strings.Contains(got.Message, problem) {
			t.Errorf("%s gives %+v, not %q", request, got, problem)
		}
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	// A map with nothing in it makes the engine panic.
	got := replyOf(t, ran(t, model.Map{}, `{"do": "describe"}`)).Error
	if got == nil || got.Kind != "internal" || !strings.Contains(got.Message, "nil pointer") {
		t.Errorf("the error is %+v", got)
	}
}

func TestACancelledJobEndsWithNoModel(t *testing.T) {
	job := NewJob(nil, `{"do": "fit", "options": {"map": {"epochs": 2000000000}}, `+fourRows+`}`, [][]byte{fourValues})
	defer job.Close()
	go job.Run()
	for !strings.Contains(string(job.Progress()), "epoch") {
		if job.Wait(time.Millisecond) {
			t.Fatalf("it ended by itself: %s", job.Reply())
		}
	}
	job.Cancel()
	if !job.Wait(time.Minute) || job.Made() != nil || replyOf(t, job).Error.Kind != "interrupted" {
		t.Errorf("the reply is %s", job.Reply())
	}
}
