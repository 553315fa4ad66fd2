# Independent Gaussian columns, of which the first 0.3 n, or 0.3 p if fewer, have signal.
gaussian_regression <- function(n, p) {
  x <- matrix(rnorm(n * p), n)
  signal <- seq_len(ceiling(0.3 * min(n, p)))
  list(x = x, y = drop(x[, signal] %*% rnorm(length(signal))) + rnorm(n))
}

# For a standardised Lasso path with an intercept, ours or glmnet's: the largest violation of the
# optimality conditions over lambda.
path_kkt_error <- function(fit, x, y) {
  if (!is.null(fit$glmnet.fit)) fit <- fit$glmnet.fit
  at <- which(fit$lambda > 0)
  beta <- as.matrix(fit$beta[, at, drop = FALSE])
  residuals <- y - sweep(as.matrix(x %*% fit$beta[, at, drop = FALSE]), 2, fit$a0[at], "+")
  spread <- sqrt(colMeans(x^2) - colMeans(x)^2)
  pull <- sweep(crossprod(x, residuals) / (nrow(x) * spread), 2, fit$lambda[at], "/")
  max(ifelse(beta == 0, abs(pull) - 1, abs(pull - sign(beta))), 0)
}
