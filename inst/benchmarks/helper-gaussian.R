# What the topics `gaussian` and `gaussian-cv` share: their designs, and a table of ratios alone.

# Functions, so that only one design is in memory at a time.
dense_designs <- function() {
  stopifnot(available("glmnet", "pls", "BGLR", "spls"))
  list(
    "Independent" = function() equicorrelated(150, 4000, 0),
    "Independent" = function() equicorrelated(800, 4000, 0),
    "Independent" = function() equicorrelated(8000, 600, 0),
    "Equicorrelated 0.9" = function() equicorrelated(500, 3500, 0.9),
    "Equicorrelated 0.9" = function() equicorrelated(4000, 300, 0.9),
    "Spectra, gasoline" = gasoline_spectra, "Spectra, mayonnaise" = mayonnaise_spectra,
    "Genotypes, wheat" = wheat_genotypes, "Genotypes, mice" = mouse_genotypes,
    "Genotypes, mice" = function() mouse_genotypes(500),
    "Expression, prostate" = function() gene_expression("prostate"),
    "Expression, lymphoma" = function() gene_expression("lymphoma"),
    "Expression, yeast" = yeast_expression
  )
}

# Times `ours` and `theirs`, which are called with the same arguments. Where their grids differ in
# length, the `ratio` is on the peer's values of lambda, and `full` is that of our default call.
against_glmnet <- function(ours, theirs, data, alpha = 1, ...) {
  fit <- function(fitter, ...) function() fitter(data$x, data$y, alpha = alpha, ...)
  found <- take_turns(list(fit(theirs, ...), fit(ours, ...)), budget = 1.5)
  full <- found[[1]]$seconds / found[[2]]$seconds
  lambda <- found[[1]]$value$lambda
  if (length(lambda) != length(found[[2]]$value$lambda)) {
    found <- take_turns(list(fit(theirs, ...), fit(ours, lambda = lambda, ...)), budget = 1.5)
  }
  error <- vapply(found, function(one) path_kkt_error(one$value, data$x, data$y, alpha), 1)
  ratio <- found[[1]]$seconds / found[[2]]$seconds
  c(ratio = ratio, full = full, theirs = error[1], ours = error[2])
}

# `found` has a column from against_glmnet() for each cell of a new row.
record_ratios <- function(name, data, found, titles) {
  cells <- sprintf("%.1f", found["ratio", ])
  differs <- found["ratio", ] != found["full", ]
  cells[differs] <- sprintf("%s (%.1f)", cells, found["full", ])[differs]
  benchmark$rows[[length(benchmark$rows) + 1]] <- c(
    "Design" = sprintf("%s, %d x %d", name, nrow(data$x), ncol(data$x)),
    stats::setNames(cells, titles),
    "Largest error, ours / glmnet" = sprintf(
      "%.0e / %.1g", max(found["ours", ]), max(found["theirs", ])
    )
  )
  found["ratio", ]
}

# A row for each design and a column for each alpha. Returns the ratios.
tabulate_alphas <- function(designs, alphas, measure) {
  ratios <- Map(function(name, make) {
    data <- make()
    found <- vapply(alphas, measure, double(4), data = data)
    record_ratios(name, data, found, paste("alpha =", alphas))
  }, names(designs), designs)
  print_table()
  unlist(ratios)
}

print_mean <- function(ratios) {
  cat(sprintf("Geometric mean of %d ratios: %.2f\n\n", length(ratios), exp(mean(log(ratios)))))
}
