# The designs with which people show double descent, most of them singular to rounding.

draw_features <- function(seed, n, features, noise = 0.3) {
  withr::local_seed(seed)
  t <- runif(n, -1, 1)
  list(x = features(t), y = sin(3 * t) + noise * rnorm(n))
}

random_units <- function(activation, p, sd) {
  function(t) activation(outer(t, rnorm(p, sd = sd)) + rep(rnorm(p), each = length(t)))
}

relu <- function(z) pmax(z, 0)

# Each makes p columns from points t in [-1, 1].
feature_designs <- list(
  powers = function(t, p) outer(t, seq_len(p), "^"),
  raw_powers = function(t, p) outer(sample(c(2, 50), 1) * (1.6 + t), seq_len(p) %% 19, "^"),
  splines = function(t, p) relu(outer(t, runif(p, -1.5, 1), "-"))^3,
  b_splines = function(t, p) {
    splines::splineDesign(seq(-1.1, 1.1, length.out = p + 4), t, outer.ok = TRUE)
  },
  relu = function(t, p) random_units(relu, p, 1)(t),
  tanh = function(t, p) random_units(tanh, p, 2)(t),
  fourier = function(t, p) random_units(cos, p, sample(c(1, 5, 20), 1))(t),
  kernel = function(t, p) exp(-outer(t, seq(-1, 1, length.out = p), "-")^2 / 10^runif(1, -2, 0)),
  steps = function(t, p) outer(t, runif(p, -1, 1), ">") + 0,
  one_hot = function(t, p) {
    x <- matrix(0, length(t), p)
    for (levels in split(seq_len(p), sample(3, p, TRUE))) {
      x[cbind(seq_along(t), levels[sample(length(levels), length(t), TRUE)])] <- 1
    }
    x
  }
)

# The residual sum of squares that a fit at lambda = 0 must not exceed: that of least squares on the
# unit-norm columns, cut at 1e-10 of the largest singular value, plus a hundredth of the response's.
# `problem` is from reference_problem().
rss_bound <- function(problem) {
  parts <- unitless_svd(problem$a)
  u <- parts$u[, parts$d > 1e-10 * parts$d[1], drop = FALSE]
  sum((problem$b - u %*% crossprod(u, problem$b))^2) + 0.01 * sum(problem$b^2)
}
