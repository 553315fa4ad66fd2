# Designs for the Gaussian benchmarks. Each function gives a list of `x` and `y`.

# A response with `signals` true columns and this signal-to-noise ratio.
with_response <- function(x, signals = ceiling(0.1 * min(dim(x))), snr = 5) {
  signal <- as.vector(x[, sample(ncol(x), signals), drop = FALSE] %*% rnorm(signals))
  list(x = x, y = signal + stats::sd(signal) / sqrt(snr) * rnorm(nrow(x)))
}

equicorrelated <- function(n, p, rho, ...) {
  with_response(sqrt(1 - rho) * matrix(rnorm(n * p), n) + sqrt(rho) * rnorm(n), ...)
}

uniform_sparse <- function(n, p, density, ...) {
  with_response(Matrix::rsparsematrix(n, p, density), ...)
}

# Every level of each factor has a column, so the columns are dependent.
one_hot <- function(n, levels) {
  columns <- Map(function(count, first) {
    first + sample(count, n, replace = TRUE, prob = seq_len(count)^-0.5)
  }, levels, cumsum(levels) - levels)
  x <- Matrix::sparseMatrix(
    rep(seq_len(n), length(levels)), unlist(columns),
    x = 1, dims = c(n, sum(levels))
  )
  with_response(x, signals = ncol(x) %/% 3, snr = 2)
}

# Words follow Zipf's law, and documents have about `words` of them.
word_counts <- function(n, p, words = 100) {
  row <- rep(seq_len(n), stats::rpois(n, words))
  word <- sample(p, length(row), replace = TRUE, prob = 1 / seq_len(p))
  x <- Matrix::sparseMatrix(row, word, x = 1, dims = c(n, p))
  list(x = x, y = with_response(x[, seq_len(p %/% 10)], signals = 300, snr = 2)$y)
}

package_data <- function(name, package) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  found
}

gasoline_spectra <- function() list(x = unclass(pls::gasoline$NIR), y = pls::gasoline$octane)

mayonnaise_spectra <- function() {
  list(x = unclass(pls::mayonnaise$NIR), y = as.double(pls::mayonnaise$oil.type == 1))
}

# Evenly spaced markers.
mouse_genotypes <- function(markers = 10346) {
  mice <- package_data("mice", "BGLR")
  kept <- round(seq(1, ncol(mice$mice.X), length.out = markers))
  list(x = mice$mice.X[, kept] + 0, y = mice$mice.pheno$Obesity.BMI)
}

wheat_genotypes <- function() {
  wheat <- package_data("wheat", "BGLR")
  list(x = wheat$wheat.X + 0, y = unname(wheat$wheat.Y[, 1]))
}

# The gene that varies most, from all the others.
gene_expression <- function(name) {
  x <- package_data(name, "spls")[[name]]$x
  response <- which.max(apply(x, 2, stats::sd))
  list(x = x[, -response], y = x[, response])
}

# Expression at one time of the cell cycle, from the binding of transcription factors.
yeast_expression <- function() {
  yeast <- package_data("yeast", "spls")$yeast
  list(x = yeast$x, y = yeast$y[, 1])
}
