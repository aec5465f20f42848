/* The C interface of topolearn. Build it with `make library`.
 *
 * Every call is a job: a request in JSON, some buffers of numbers, and perhaps a model.
 * In a request or a reply, an array is {"buffer": 0, "type": "float32", "shape": [150, 4]}:
 * the index of its buffer, then uint8, int32, int64, float32 or float64 in this machine's
 * byte order, and its lengths, with the last axis running fastest. This trains k-means:
 *
 *   {"do": "fit", "options": {"map": {"kind": "kmeans", "units": 3}},
 *    "rows": {"matrix": {"buffer": 0, "type": "float32", "shape": [150, 4]}}}
 *
 * internal/bridge/request.go lists the operations and the other fields. A reply has "notices",
 * and either "result" or "error". An error has a "message" and a "kind": input, file (with
 * "errno"), interrupted or internal.
 *
 * Any thread may call any function. None may be called in a child that was forked from a
 * process which had loaded the library, and the library cannot be unloaded.
 */
#ifndef TOPOLEARN_H
#define TOPOLEARN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A job or a model, until it is freed. 0 is neither, and no number is used twice. */
typedef uint64_t topolearn_handle;

typedef struct {
  const void* data;
  size_t bytes;
} topolearn_buffer;

typedef const char topolearn_text;
typedef const topolearn_buffer topolearn_input;

/* Starts a job. model is 0 if the request needs none. The library reads the buffers in
 * place and never writes to them: leave them as they are until the job has ended. */
topolearn_handle topolearn_start(topolearn_handle model, topolearn_text* request, topolearn_input* buffers, int count);

/* The same, but on the calling thread, so the job has ended when this returns. */
topolearn_handle topolearn_run(topolearn_handle model, topolearn_text* request, topolearn_input* buffers, int count);

/* Waits for up to so long. It returns 0 if the job is still running, and otherwise 1. */
int topolearn_wait(topolearn_handle job, int milliseconds);

/* Returns JSON such as {"step": "epoch", "done": 3, "total": 20}, which stays valid until
 * the next such call for the job. */
topolearn_buffer topolearn_progress(topolearn_handle job);

/* These return the JSON reply of a job that has ended, and the buffers of the arrays in it.
 * They stay valid until the job is freed. Where there is no such thing, data is NULL. */
topolearn_buffer topolearn_reply(topolearn_handle job);
topolearn_buffer topolearn_output(topolearn_handle job, int index);

/* Returns a new handle to the model that an ended job made, or 0. */
topolearn_handle topolearn_model(topolearn_handle job);

/* Asks a job to stop, and returns at once. */
void topolearn_cancel(topolearn_handle job);

/* Frees a model or a job. A running job is cancelled, and has ended when this returns. */
void topolearn_free(topolearn_handle handle);

#ifdef __cplusplus
}
#endif

#endif
