# Writes yeast_winners.txt: the winners that kohonen's supersom gives yeast's 800 rows, with the
# first 25 complete ones for prototypes. Run it from this folder, with the table's path.
library(kohonen)
table <- read.csv(commandArgs(trailingOnly = TRUE)[1])
weights <- c(alpha = 1, cdc15 = 2, cdc28 = 1, elu = 0.5)
table <- as.matrix(table[, grep("^(alpha|cdc15|cdc28|elu)_", names(table))])
deviations <- apply(table, 2, function(column) sqrt(mean((column - mean(column, na.rm = TRUE))^2, na.rm = TRUE)))
table <- scale(table, scale = deviations)
layers <- sapply(names(weights), function(name) table[, startsWith(colnames(table), paste0(name, "_"))], simplify = FALSE)
start <- lapply(layers, function(layer) layer[which(complete.cases(table))[1:25], ])
# The columns are standardised, so a layer's variance is its number of columns.
map <- supersom(start, somgrid(5, 5), rlen = 1, alpha = c(0, 0), init = start,
                user.weights = weights / sapply(layers, ncol), normalizeDataLayers = FALSE, dist.fcts = "sumofsquares")
stopifnot(all(map$codes[[1]] == start[[1]]))
# kohonen places no row that lacks a whole layer, so each row is mapped by the layers that it has.
winner <- function(i) {
  row <- lapply(layers, function(layer) layer[i, , drop = FALSE])
  present <- names(Filter(function(layer) !all(is.na(layer)), row))
  map(map, row, whatmap = present, maxNA.fraction = 1)$unit.classif
}
write(sapply(seq_len(nrow(table)), winner) - 1, "yeast_winners.txt", ncolumns = 40)
