// Package gpu is the backend on NVIDIA cards. Most programs reach it through
// engine.Open, which also works in builds that have no CUDA:
//
//	device, err := gpu.Open(gpu.Options{})
//	defer device.Close()
//	model, err := stm.Fit(ctx, data, stm.Config{Backend: device})
//
// It needs cgo, the build tag gpu and the flags that `make build-cuda` sets;
// without them the package is empty. docs/gpu.md says how to build and test it.
//
// A session keeps its rows on the card if they fit, and streams them if not. Maps
// come out with the same bits as on the CPU: tensor cores and then a float32
// search narrow each row's candidates, the reference distance chooses among
// them, and sums are integers. Networks sum their gradients in a fixed order,
// without atomics.
//
// Build your own program with the CGO_* variables that `make build-cuda` prints.
// CUDA 13's headers are refused, since gorgonia.org/cu calls a cuCtxCreate that
// they changed. The rest of this comment is for those who change the package.
//
// # Finding a winner
//
// There are up to three steps, and none stores a table of rows x units.
//
//  1. The screen multiplies rounded rows and prototypes on tensor cores: images as
//     8-bit integers, and other data as float16. It keeps every unit that rounding
//     could have hidden; kernels/packed.cuh gives the proof. NVIDIA leaves float
//     sums unspecified, so the bound allows truncation in any order.
//  2. The plain search, in float32, takes the rows that the screen leaves crowded
//     with candidates. It takes all rows when there are under 16 columns or units,
//     or over 16,384 columns. A launch of up to 8,192 rows cannot fill a card, so
//     several blocks then share the units, and join_candidates joins what they find.
//  3. The reference distance, in float64, chooses among the candidates that are left.
//
// The tile sizes are estimates, since no card has been timed.
//
// # An epoch
//
// A batch epoch is one CUDA graph and one wait. The graph holds the search, the sums,
// the update, the search of the 512 rows that give the epoch's error, and the copies.
// It is built for the first epoch and for the second, and after that only if the
// operator changes its form. An epoch goes step by step instead, with dozens of calls:
//
//   - with the cosine metric, since the host normalises the prototypes;
//   - on several cards or under MPI, since the sums pass through the host;
//   - with streamed rows, since the host feeds each launch;
//   - if sums for every (label, unit) would take over 1 GiB or an eighth of the card;
//   - if the driver refuses the graph, which gives a notice.
//
// The rows go up once for a fit and its scores, through two pinned buffers. That is
// after the whole file is read, since the host scales them by the columns' statistics.
// Rows of float32 are scaled as they go up, so the host holds no scaled copy.
//
// # A network's search for neighbours
//
// Each host thread keeps up to 512 rows in hand, and sends their queries together.
// While it waits, the other threads solve. pack_queries rounds each location to float16,
// screen_neighbours keeps the lowest score of each eight vertices, and choose_neighbours
// ranks in float64 every group that the bound of kernels/neighbours.cuh leaves in the
// running. The CPU takes the search, with a notice, if the vertices do not fit, if the
// float16 screen failed its self-check, or in over 16,384 features. add_outer_products
// keeps the CPU's order of float64 operations, and so uses no tensor core.
//
// # Memory on the card
//
// These are in bytes. The first four can be streamed or cut down when memory is short.
//
//	A map's rows             6 a value, or 1 for images (2 unless the columns are a multiple of 16), and 20 a row
//	The search               92 for each of a launch's rows, and up to 4 MiB to split few rows
//	Other labels' blur       16 a value of the prototypes for each, up to 256 MiB or a 32nd of the card
//	A network's coordinates  up to 44 each, and 12 a row
//	Winners                  4 a row
//	Prototypes and update    30 a value
//	Sums                     12 a (label, unit), and up to 12 a column and limb for each that has had rows
//	Weights and gradients    8 a class for each vertex and each row of a batch
//	Search for neighbours    about 10 a value of the vertices, and 524 a vertex
//	A product                8 for each total, and for each value of a batch of its factors
//
// # Tests
//
// The tests skip when there is no card, unless TOPOLEARN_REQUIRE_GPU=1, which the make
// targets set. GPU_TEST_FLAGS='-run Conformance -v' passes flags from make to go test.
// On the emulator, they plant a fault in each kernel, copy and allocation in turn. The
// self-check or the conformance suite must catch it, and "auto" must give the CPU's model.
package gpu
