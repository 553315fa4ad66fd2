# An orthogonal design on which the Lasso soft-thresholds (3, 2, 0.5).
hadamard <- cbind(a = c(1, 1, -1, -1), b = c(1, -1, 1, -1), c = c(1, -1, -1, 1))
hadamard_y <- drop(10 + hadamard %*% c(3, 2, 0.5))

plain <- function(value) as.vector(as.matrix(value))

expect_coef <- function(fit, expected, ..., tolerance = 1e-9) {
  testthat::expect_equal(plain(coef(fit, ...)), expected, tolerance = tolerance)
}

expect_refused <- function(expr, message) {
  testthat::expect_error(expr, message, class = "interpolasso_input_error", fixed = TRUE)
}

regression_data <- function(n, p, density = 1) {
  x <- matrix(rnorm(n * p, 0.5) * (runif(n * p) < density), n) %*% diag(exp(runif(p, -1, 1)), p)
  colnames(x) <- paste0("x", seq_len(p))
  signal <- seq_len(min(p, 4))
  list(x = x, y = drop(2 + x[, signal, drop = FALSE] %*% (-1.2)^signal + rnorm(n)))
}

mixed_frame <- function(n = 60) {
  data.frame(
    y = rnorm(n), a = rnorm(n), g = factor(sample(letters[1:3], n, TRUE)), `b c` = runif(n),
    h = sample(c("u", "v"), n, TRUE), l = rnorm(n) > 0, o = ordered(sample(3, n, TRUE)),
    w = runif(n), check.names = FALSE
  )
}

# Each of glmnet's options, with probability a half.
random_options <- function(n, p) {
  options <- list(
    weights = rexp(n) * (runif(n) > 0.1), offset = rnorm(n), alpha = sample(c(0, 0.3, 0.9), 1),
    penalty.factor = replace(runif(p, 0.5, 3), sample(p, 2), c(0, Inf)), exclude = sample(p, 1),
    lower.limits = -sample(c(0, 0.3, Inf), p, TRUE), upper.limits = sample(c(0.5, 2), 1),
    standardize = FALSE, intercept = FALSE
  )
  options[runif(length(options)) < 0.5]
}

# Calls glmnet or cv.glmnet with a threshold at which they have converged.
converged <- function(fitter, ..., thresh = 1e-22) {
  control <- list(thresh = thresh, maxit = 1e8)
  if (utils::packageVersion("glmnet") >= "5.0") control <- list(control = control)
  do.call(fitter, c(list(...), control))
}

# The result must draw with base graphics and, where it is installed, with ggplot2.
expect_draws <- function(object, ...) {
  withr::local_pdf(NULL)
  testthat::expect_silent(plot(object, ...))
  if (requireNamespace("ggplot2", quietly = TRUE)) {
    testthat::expect_silent(print(ggplot2::autoplot(object, ...)))
  }
}
