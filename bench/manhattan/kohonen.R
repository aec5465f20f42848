# Trains kohonen's batch SOM by Manhattan distance for race.py, and prints its seconds.
suppressMessages(library(kohonen))
call <- commandArgs(trailingOnly = TRUE)
folder <- call[1]
numbers <- as.numeric(call[-1])
names(numbers) <- c("columns", "side", "epochs", "cores")
read <- function(name) {
  path <- file.path(folder, name)
  matrix(readBin(path, "double", file.size(path) / 8), ncol = numbers[["columns"]], byrow = TRUE)
}
rows <- read("rows.f64")
start <- read("start.f64")
grid <- somgrid(numbers[["side"]], numbers[["side"]], neighbourhood.fct = "bubble")
seconds <- system.time(
  map <- supersom(rows, grid, rlen = numbers[["epochs"]], radius = c(3, 0), init = list(start), mode = "pbatch", cores = numbers[["cores"]],
                  dist.fcts = "manhattan", normalizeDataLayers = FALSE, keep.data = FALSE)
)[["elapsed"]]
writeBin(as.vector(t(map$codes[[1]])), file.path(folder, "prototypes.f64"))
cat(seconds)
