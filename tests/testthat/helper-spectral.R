# An n by p design whose singular values fall evenly, on a log scale, from 1 to 1 / condition.
conditioned_design <- function(n, p, condition, rank = min(n, p)) {
  basis <- function(rows) qr.Q(qr(matrix(rnorm(rows * rank), rows)))
  basis(n) %*% (condition^-seq(0, 1, length.out = rank) * t(basis(p)))
}

# Ridge by R's SVD, intercept first, with a column for each lambda.
ridge_by_svd <- function(x, y, lambda, standardize = FALSE, intercept = FALSE,
                         weights = rep(1, nrow(x))) {
  w <- weights / sum(weights)
  centred <- sweep(x, 2, colSums(w * x))
  scale <- if (standardize) sqrt(colSums(w * centred^2)) else rep(1, ncol(x))
  constant <- apply(x[w > 0, , drop = FALSE], 2, function(column) all(column == column[1]))
  scale[constant & (standardize || intercept)] <- Inf
  parts <- svd(sqrt(w) * sweep(if (intercept) centred else x, 2, scale, "/"))
  kept <- parts$d > 1e-13 * parts$d[1] & seq_along(parts$d) <= sum(w > 0) - intercept
  d <- parts$d[kept]
  rotated <- crossprod(parts$u[, kept, drop = FALSE], sqrt(w) * (y - intercept * sum(w * y)))
  beta <- parts$v[, kept, drop = FALSE] %*% (d * c(rotated) / outer(d^2, lambda, "+")) / scale
  rbind(intercept * (sum(w * y) - colSums(w * x) %*% beta), beta)
}

# Refits without each row in turn, at the same total penalty.
loo_by_refitting <- function(x, y, lambda, intercept, weights = rep(1, nrow(x))) {
  errors <- vapply(seq_along(y), function(i) {
    share <- sum(weights) / sum(weights[-i])
    fit <- ridge_by_svd(x[-i, , drop = FALSE], y[-i], lambda * share, FALSE, intercept, weights[-i])
    y[i] - drop(c(1, x[i, ]) %*% fit)
  }, lambda)
  drop(matrix(errors^2, length(lambda)) %*% weights) / sum(weights)
}

normwise_error <- function(found, truth) {
  max(abs(c(as.matrix(found)) - c(as.matrix(truth)))) / max(abs(truth), 1e-300)
}

stream_of <- function(x, y, size = nrow(x), weights = NULL, decay = 1) {
  chunks <- split(seq_along(y), ceiling(seq_along(y) / size))
  add <- function(stream, rows) add_rows(stream, x[rows, , drop = FALSE], y[rows], weights[rows])
  Reduce(add, chunks, row_stream(decay))
}
