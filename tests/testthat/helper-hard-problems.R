# A seeded generator of small problems with the features that break solvers.

hard_designs <- list(
  gaussian = function(n, p) matrix(rnorm(n * p), n),
  ties = function(n, p) matrix(sample(-1:1, n * p, TRUE), n),
  binary = function(n, p) matrix(rbinom(n * p, 1, runif(1, 0.1, 0.6)), n),
  low_rank = function(n, p) {
    rank <- sample(min(n, p), 1)
    matrix(rnorm(n * rank), n) %*% matrix(rnorm(rank * p), rank)
  },
  integer_low_rank = function(n, p) {
    rank <- sample(min(n, p), 1)
    matrix(sample(-2:2, n * rank, TRUE), n) %*% matrix(sample(-1:1, rank * p, TRUE), rank)
  },
  near_collinear = function(n, p) rnorm(n) + 10^-runif(1, 1, 7) * matrix(rnorm(n * p), n),
  smooth = function(n, p) {
    matrix(apply(matrix(rnorm(n * p), n), 1, function(v) cumsum(cumsum(v))), n, byrow = TRUE)
  },
  wild_scales = function(n, p) matrix(rnorm(n * p), n) * rep(10^runif(p, -5, 5), each = n),
  large_means = function(n, p) matrix(rnorm(n * p), n) + rep(10^runif(p, 0, 6), each = n)
)

hard_responses <- list(
  noise = function(x) rnorm(nrow(x)),
  small_integers = function(x) sample(-2:2, nrow(x), TRUE),
  noiseless = function(x) drop(x %*% (sample(-2:2, ncol(x), TRUE) * (runif(ncol(x)) < 0.3))),
  noisy = function(x) drop(x %*% (runif(ncol(x)) < 0.3)) + 0.1 * rnorm(nrow(x)),
  constant = function(x) rep(sample(c(0, 0.1, 3), 1), nrow(x))
)

hard_problem <- function(seed, largest = 12, designs = names(hard_designs), widest = 2 * largest) {
  withr::local_seed(seed)
  sometimes <- function() runif(1) < 0.2
  n <- sample(largest, 1)
  p <- if (sometimes()) min(n, widest) else sample(widest, 1)
  design <- designs[sample(length(designs), 1)]
  responses <- hard_responses
  if (design %in% names(hard_designs)) {
    x <- hard_designs[[design]](n, p) + 0
  } else {
    t <- runif(n, -1, 1)
    x <- feature_designs[[design]](t, p)
    # A narrow kernel's tails could leave a whole column under the limit of scale.
    x[abs(x) < 1e-50] <- 0
    responses$noisy <- function(x) sin(3 * t) + sample(c(0, 0.01, 0.3), 1) * rnorm(n)
  }
  if (sometimes()) x[, sample(p, p %/% 3)] <- sample(c(-1, 1), 1) * x[, sample(p, p %/% 3, TRUE)]
  if (sometimes()) x[sample(n, n %/% 3), ] <- x[sample(n, n %/% 3, TRUE), ]
  if (sometimes()) x[, sample(p, 1)] <- sample(c(0, 0.1), 1)
  response <- sample(names(responses), 1, prob = c(3, 3, 3, 3, 1))
  list(
    x = x, y = responses[[response]](x) + 0, design = design, response = response,
    standardize = runif(1) < 0.5, intercept = runif(1) < 0.5
  )
}

# Odd seeds draw the features that people fit. These need more rows to become singular to rounding.
any_problem <- function(seed, largest = 12, widest = 2 * largest) {
  if (seed %% 2 == 0) {
    return(hard_problem(seed, largest, widest = widest))
  }
  hard_problem(seed, largest + 30, names(feature_designs), widest + 30)
}

hard_weights <- function(n) if (runif(1) < 0.5) c(1, sample(0:3, n - 1, TRUE))

# Those of the adaptive Lasso, from a first fit that has zeros.
adaptive_factors <- function(p) {
  1 / pmax(rnorm(p)^2 * (runif(p) < 0.5), sample(c(1e-6, 1e-12, .Machine$double.eps), 1))
}

# Arguments of lasso_path().
hard_settings <- function(problem) {
  n <- nrow(problem$x)
  p <- ncol(problem$x)
  settings <- problem[c("standardize", "intercept")]
  if (runif(1) < 0.6) {
    return(settings)
  }
  settings$weights <- hard_weights(n)
  if (runif(1) < 0.15) settings$weights <- 10^runif(n, -4, 4)
  if (runif(1) < 0.5) settings$penalty.factor <- c(1, sample(c(0, 1, 1, 2), p - 1, TRUE))
  if (runif(1) < 0.25) settings$penalty.factor <- adaptive_factors(p)
  if (runif(1) < 0.5) {
    settings$lower.limits <- sample(c(0, -0.5, -Inf), p, TRUE)
    settings$upper.limits <- sample(c(0, 0.5, 1, Inf, Inf), p, TRUE)
  }
  settings
}

sometimes_sparse <- function(x) if (runif(1) < 0.25) as_sparse(x) else x
