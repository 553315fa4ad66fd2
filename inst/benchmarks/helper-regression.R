# Independent Gaussian columns, of which the first 0.3 n, or 0.3 p if fewer, have signal.
gaussian_regression <- function(n, p, density = 1) {
  x <- if (density < 1) Matrix::rsparsematrix(n, p, density) else matrix(rnorm(n * p), n)
  signal <- seq_len(ceiling(0.3 * min(n, p)))
  list(x = x, y = as.vector(x[, signal] %*% rnorm(length(signal))) + rnorm(n))
}

# For a standardised path with an intercept, ours or glmnet's: the largest violation of the
# optimality conditions over lambda.
path_kkt_error <- function(fit, x, y, alpha = 1) {
  if (!is.null(fit$glmnet.fit)) fit <- fit$glmnet.fit
  at <- which(fit$lambda > 0)
  beta <- as.matrix(fit$beta[, at, drop = FALSE])
  residuals <- y - sweep(as.matrix(x %*% fit$beta[, at, drop = FALSE]), 2, fit$a0[at], "+")
  spread <- sqrt(Matrix::colMeans(x^2) - Matrix::colMeans(x)^2)
  pull <- as.matrix(Matrix::crossprod(x, residuals)) / (nrow(x) * ifelse(spread > 0, spread, Inf))
  ridge <- (1 - alpha) * spread * beta / sqrt(mean((y - mean(y))^2))
  pull <- sweep(pull, 2, fit$lambda[at], "/") - ridge
  max(ifelse(beta == 0, abs(pull) - alpha, abs(pull - alpha * sign(beta))), 0)
}
