# The audit of the Lasso on saturated units. Their columns are all but constant, so an intercept
# cancels huge terms, and the fit is judged on the data as given.

saturated_problem <- function(seed, largest = 12) {
  withr::local_seed(seed)
  n <- 8 + sample(4 * largest, 1)
  t <- round(runif(n, 4, 25), sample(c(0, 6), 1))
  x <- random_units(sample(c(tanh, plogis), 1)[[1]], 1 + sample(6 * largest, 1), 1)(t)
  list(x = x * (abs(x) > 1e-50), y = sin(t / 4) + 0.3 * rnorm(n))
}

# `beta` starts with the intercept. Optimality holds but for the rank's cut on the raw columns.
uncentred_faults <- function(beta, squares, lambda, x, y, settings) {
  null <- sum((y - mean(y))^2)
  true_squares <- sum((y - cbind(1, x) %*% beta)^2)
  problem <- do.call(penalised_problem, c(list(x, y), settings))
  cut <- 1e-13 * sqrt(colSums(problem$a^2) + problem$means^2) * sqrt(squares / length(y))
  penalty <- problem[c("factor", "lower", "upper", "alpha")]
  excess <- do.call(kkt_excess, c(list(problem, beta[-1], lambda, excused = cut), penalty))
  bound <- rss_bound(list(a = cbind(1, x), b = y - mean(y)))
  c(
    if (abs(true_squares - squares) > 0.01 * null) "deviance",
    if (lambda > 0 && excess > 1) "optimality conditions",
    if (lambda == 0 && is.null(settings$lower.limits) && true_squares > bound) "residual"
  )
}

saturated_faults <- function(seed, largest = 12) {
  problem <- saturated_problem(seed, largest)
  withr::local_seed(seed)
  x <- problem$x
  y <- problem$y
  settings <- list(standardize = runif(1) < 0.8, alpha = sample(c(1, 1, 0.5), 1))
  if (runif(1) < 0.2) settings$penalty.factor <- c(1, sample(0:1, ncol(x) - 1, TRUE))
  if (runif(1) < 0.2) settings$lower.limits <- 0
  lambda <- c(sort(10^-runif(3, 0, 14), decreasing = TRUE), 0)
  path <- function(...) do.call(lasso_path, c(list(..., lambda = lambda), settings))
  half <- seq_len(nrow(x) %/% 2)
  fit <- switch(sample(3, 1),
    path(x, y),
    add_rows(path(x[half, ], y[half]), x[-half, ], y[-half]),
    path(add_rows(row_stream(), x, y))
  )
  beta <- as.matrix(coef(fit))
  unlist(lapply(seq_along(lambda), function(k) {
    uncentred_faults(beta[, k], deviance(fit)[k], lambda[k], x, y, settings)
  }))
}
