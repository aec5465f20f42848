# Writes yeast_winners.txt: the winners that kohonen's supersom gives yeast's complete rows,
# with the first 25 of them for prototypes. Run it from this folder, with the table's path.
library(kohonen)
table <- read.csv(commandArgs(trailingOnly = TRUE)[1])
weights <- c(alpha = 1, cdc15 = 2, cdc28 = 1, elu = 0.5)
table <- na.omit(table[, grep("^(alpha|cdc15|cdc28|elu)_", names(table))])
layers <- lapply(names(weights), function(name) scale(as.matrix(table[, startsWith(names(table), paste0(name, "_"))])))
# The columns are standardised, so a layer's variance is its number of columns.
map <- supersom(layers, somgrid(5, 5), rlen = 1, alpha = c(0, 0), init = lapply(layers, function(layer) layer[1:25, ]),
                user.weights = weights / sapply(layers, ncol), normalizeDataLayers = FALSE, dist.fcts = "sumofsquares")
stopifnot(all(map$codes[[1]] == layers[[1]][1:25, ]))
write(map$unit.classif - 1, "yeast_winners.txt", ncolumns = 40)
