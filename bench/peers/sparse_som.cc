// Trains a square SOM with Somoclu's sparse kernel, which its Python package does not offer,
// for bench/sparse. It is linked with Somoclu's own sources, and prints its time as JSON.
//
// usage: sparse_som FOLDER VALUES_PER_ROW EPOCHS SIDE FIRST_SIGMA LAST_SIGMA
//
// FOLDER has bare arrays in the files indices, values and start. The file prototypes gets the result.

#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "somoclu.h"

template <typename T>
static std::vector<T> read_array(const std::filesystem::path& path) {
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

int main(int count, char** arguments) {
  if (count != 7) {
    std::fputs("usage: sparse_som FOLDER VALUES_PER_ROW EPOCHS SIDE FIRST_SIGMA LAST_SIGMA\n", stderr);
    return 2;
  }
  const std::filesystem::path folder = arguments[1];
  const unsigned per_row = std::stoi(arguments[2]);
  const unsigned epochs = std::stoi(arguments[3]);
  const unsigned side = std::stoi(arguments[4]);
  const float first = std::stof(arguments[5]);
  const float last = std::stof(arguments[6]);
  const auto indices = read_array<int>(folder / "indices");
  const auto values = read_array<float>(folder / "values");
  auto prototypes = read_array<float>(folder / "start");
  const unsigned rows = values.size() / per_row;
  const unsigned columns = prototypes.size() / (side * side);

  // An index of -1 ends a row.
  std::vector<svm_node> nodes(values.size() + rows, {-1, 0});
  std::vector<svm_node*> row_starts(rows);
  for (size_t i = 0; i < rows; i++) {
    row_starts[i] = &nodes[i * (per_row + 1)];
    for (size_t k = 0; k < per_row; k++) {
      row_starts[i][k] = {indices[i * per_row + k], values[i * per_row + k]};
    }
  }
  std::vector<float> u_matrix(side * side);
  std::vector<int> winners(2 * rows);
  const EuclideanDistance distance(columns);
  const som map = {side, side, columns, rows, "planar", "rectangular", distance, u_matrix.data(), prototypes.data(), winners.data()};
  // Its radius would reach the last value only in the epoch after the last.
  const float beyond = last * std::pow(last / first, 1.0f / (epochs - 1));
  const bool cuts_off = false;
  const bool is_gaussian = true;

  const auto began = std::chrono::steady_clock::now();
  train(0, nullptr, row_starts.data(), map, rows, epochs, first, beyond, "exponential", 1, 1, "linear", SPARSE_CPU, cuts_off, is_gaussian, 1, 0, nullptr);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

  std::ofstream(folder / "prototypes", std::ios::binary).write(reinterpret_cast<char*>(prototypes.data()), prototypes.size() * sizeof(float));
  std::printf("{\"fit_seconds\": %g, \"epochs\": %u}\n", took.count(), epochs);
}
