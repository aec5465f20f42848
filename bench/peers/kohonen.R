# Trains R's kohonen for bench/compare, and prints its time as JSON.
# Rscript kohonen.R MODE ROWS.npy START.npy OUTPUT EPOCHS THREADS SIGMA SIGMA RATE RATE
library(kohonen)

read_npy <- function(path) {
  input <- file(path, "rb")
  on.exit(close(input))
  readBin(input, "raw", 8)
  header <- rawToChar(readBin(input, "raw", readBin(input, "integer", size = 2)))
  shape <- as.integer(strsplit(sub(".*\\((.*), \\).*", "\\1", header), ",")[[1]])
  matrix(readBin(input, "double", prod(shape), size = 4), shape[1], byrow = TRUE)
}

call <- commandArgs(trailingOnly = TRUE)
rows <- read_npy(call[2])
start <- read_npy(call[3])
numbers <- as.numeric(call[5:10])
grid <- somgrid(sqrt(nrow(start)), sqrt(nrow(start)), "rectangular", "gaussian")
set.seed(1)
seconds <- system.time(
  model <- som(rows, grid, mode = call[1], init = start, rlen = numbers[1], cores = numbers[2],
               radius = numbers[3:4], alpha = numbers[5:6], keep.data = FALSE)
)[["elapsed"]]
writeBin(as.vector(t(getCodes(model))), call[4], size = 4)
cat(sprintf('{"fit_seconds": %f, "epochs": %d, "version": "%s"}\n', seconds, nrow(model$changes), packageVersion("kohonen")))
