# Audits of ridge, gradient descent and streams. Each takes a seed and a size, and returns the
# faults as text.

l2_norm <- function(values) sqrt(sum(values^2))

unitless_svd <- function(a) svd(a / rep(pmax(sqrt(colSums(a^2)), 1e-300), each = nrow(a)), nv = 0)

# The SVD of a reference problem, cut to a rank in which the columns' units play no part.
reference_svd <- function(problem) {
  unitless <- unitless_svd(problem$a)$d
  kept <- seq_len(sum(unitless > 1e-13 * unitless[1]))
  parts <- svd(problem$a)
  list(d = parts$d[kept], u = parts$u[, kept, drop = FALSE], v = parts$v[, kept, drop = FALSE])
}

# A solution may be as far from an SVD's as errors of 1e-13 in the data could move it.
ridge_solution_faults <- function(beta, lambda, problem) {
  parts <- reference_svd(problem)
  rank <- length(parts$d)
  if (rank == 0) {
    return(if (any(beta != 0)) "not null")
  }
  wrong <- vapply(seq_along(lambda), function(k) {
    truth <- parts$v %*% (parts$d * crossprod(parts$u, problem$b) / (parts$d^2 + lambda[k]))
    least <- if (lambda[k] > 0 && rank < ncol(problem$a)) 0 else parts$d[rank]
    pull <- parts$d[1] / (least^2 + lambda[k])
    allowed <- (1e-9 + 1e-13 * sqrt(parts$d[1] * pull)) * l2_norm(truth) +
      1e-13 * pull * l2_norm(problem$b - problem$a %*% truth)
    isTRUE(l2_norm(beta[, k] * problem$scale - truth) > allowed) || !all(is.finite(beta[, k]))
  }, NA)
  if (any(wrong)) "coefficients"
}

intercept_faults <- function(fit, x, y, weights) {
  residuals <- y - x %*% fit$beta
  weights <- weights %||% rep(1, length(y))
  truth <- fit$intercept * colSums(weights * residuals) / sum(weights)
  if (any(abs(fit$a0 - truth) > 1e-12 * max(abs(y), abs(x) %*% abs(fit$beta)))) "intercept"
}

# A hard problem as the arguments of a fit, and as its reference problem.
spectral_case <- function(seed, largest) {
  problem <- hard_problem(seed, largest)
  arguments <- problem[c("x", "y", "standardize", "intercept")]
  arguments$weights <- hard_weights(nrow(problem$x))
  case <- c(arguments, list(reference = do.call(reference_problem, arguments)))
  arguments$x <- sometimes_sparse(problem$x)
  c(case, list(fit = function(fitter, ...) do.call(fitter, c(arguments, list(...)))))
}

ridge_faults <- function(seed, largest = 12) {
  withr::local_seed(seed)
  case <- spectral_case(seed, largest)
  problem <- case$reference
  lambda <- c(3, 10^-runif(1, 0, 8), 0)
  fit <- case$fit(ridge_path, lambda = lambda)
  faults <- c(
    ridge_solution_faults(fit$beta, lambda, problem),
    intercept_faults(fit, case$x, case$y, case$weights)
  )
  # Refitting is a sound oracle only on a modest condition number. unit_faults() takes the rest.
  weights <- case$weights %||% rep(1, nrow(case$x))
  rows <- which(weights > 0)
  d <- reference_svd(problem)$d
  if (length(rows) %in% 2:24 && all(d > 1e-4 * d[1])) {
    x <- t((t(case$x) - case$intercept * case$x[1, ]) / problem$scale * (colSums(problem$a^2) > 0))
    y <- case$y[rows]
    truth <- loo_by_refitting(x[rows, , drop = FALSE], y, lambda, case$intercept, weights[rows])
    if (!all(abs(fit$loo - truth) <= 1e-6 * truth + 1e-16 * max(y^2))) faults <- c(faults, "loo")
  }
  faults
}

l2_faults <- function(seed, largest = 12) {
  withr::local_seed(seed)
  case <- spectral_case(seed, largest)
  problem <- case$reference
  fit <- case$fit(min_norm, norm = "l2")
  beta <- fit$beta * problem$scale
  miss <- l2_norm(problem$b - problem$a %*% beta)
  size <- rounding_scale(problem, beta) + max(abs(case$y), abs(case$x) %*% abs(fit$beta))
  c(
    ridge_solution_faults(cbind(fit$beta), 0, problem),
    intercept_faults(fit, case$x, case$y, case$weights),
    if (kkt_excess(problem, fit$beta, 0) > 1e6) "least squares",
    if (if (fit$interpolates) miss > 1e-10 * size else miss <= 1e-11 * l2_norm(problem$b)) {
      "interpolates"
    }
  )
}

# Ridge on whole numbers in any `units` is a mean of least-squares fits to every set S of columns,
# with the weights det(X_S'X_S) / (n lambda)^|S|. No weight is negative, so no digit is lost.
ridge_by_subsets <- function(whole, units, y, lambda, intercept) {
  n <- nrow(whole)
  fits <- lapply(seq_len(2^ncol(whole)) - 1, function(bits) {
    set <- bitwAnd(bits, 2^(seq_along(units) - 1)) > 0
    columns <- cbind(if (intercept) 1, whole[, set, drop = FALSE])
    fit <- stats::.lm.fit(columns, cbind(y, diag(n)))
    if (fit$rank < ncol(columns)) {
      return(NULL)
    }
    freedom <- diag(fit$residuals[, -1, drop = FALSE])
    volume <- prod(diag(fit$qr)[seq_len(fit$rank)], units[set])^2
    c(sum(set), volume, c(fit$residuals[, 1], freedom) * (freedom > 1e-10))
  })
  fits <- do.call(rbind, fits)
  residuals <- fits[, 2 + seq_len(n), drop = FALSE]
  freedom <- fits[, 2 + n + seq_len(n), drop = FALSE]
  # At 0 the largest sets take all the weight, and this lambda is as good as 0.
  log_penalty <- pmax(log(n * lambda), -200)
  weights <- log(fits[, 2]) - outer(fits[, 1], log_penalty)
  weights <- exp(sweep(weights, 2, apply(weights, 2, max)))
  list(
    residuals = sweep(crossprod(residuals, weights), 2, colSums(weights), "/"),
    loo = colMeans((crossprod(residuals, weights) / crossprod(freedom, weights))^2),
    rank = max(fits[, 1])
  )
}

# Sparse or dependent columns whose units span up to 1e20.
unit_faults <- function(seed, largest = 12) {
  problem <- hard_problem(seed, largest, c("ties", "binary", "integer_low_rank"), widest = 7)
  withr::local_seed(seed)
  n <- nrow(problem$x) + 1
  whole <- rbind(round(problem$x), rbinom(ncol(problem$x), 1, 0.3))
  units <- 10^(sample(c(2, 5, 10), 1) * runif(ncol(whole), -1, 1))
  y <- rnorm(n)
  lambda <- c(sample(units, 1)^2, 0)
  truth <- ridge_by_subsets(whole, units, y, lambda, problem$intercept)
  x <- whole * rep(units, each = n)
  fit <- ridge_path(sometimes_sparse(x), y, lambda, FALSE, problem$intercept)
  single <- min_norm(x, y, "l2", intercept = problem$intercept)
  found <- cbind(residuals(fit), residuals(single))
  c(
    if (abs(fit$df[2] - truth$rank) > 1e-8) "rank",
    if (max(abs(found - truth$residuals[, c(1, 2, 2)])) > 1e-8) "residuals",
    if (single$interpolates != all(truth$residuals[, 2]^2 < 1e-20)) "interpolates",
    if (!all(abs(fit$loo / truth$loo - 1) < 1e-6)) "loo"
  )
}

descent_faults <- function(seed, largest = 12) {
  withr::local_seed(seed)
  case <- spectral_case(seed, largest)
  problem <- case$reference
  largest_eigenvalue <- max(svd(problem$a, 0, 0)$d^2)
  rate <- if (largest_eigenvalue > 0) sample(c(1e-6, 1, 1.9), 1) / largest_eigenvalue else 1
  steps <- sample(0:40, 1)
  fit <- case$fit(gd_path, steps = steps, rate = rate)
  beta <- double(ncol(problem$a))
  for (step in seq_len(steps)) {
    beta <- beta + rate * crossprod(problem$a, problem$b - problem$a %*% beta)
  }
  reach <- steps * rate * sqrt(largest_eigenvalue) * l2_norm(problem$b)
  c(
    if (!(l2_norm(fit$beta * problem$scale - beta) <= 1e-10 * reach)) "iterate",
    intercept_faults(fit, case$x, case$y, case$weights)
  )
}

# A stream is judged on the rows that it no longer has. Its factor adds rounding errors of its own.
stream_faults <- function(seed, largest = 12) {
  problem <- hard_problem(seed, largest)
  withr::local_seed(seed)
  x <- problem$x
  y <- problem$y
  n <- length(y)
  weights <- hard_weights(n)
  decay <- sample(c(1, 1, 0.9), 1)
  halves <- lapply(split(seq_len(n), seq_len(n) > sample(n, 1)), function(rows) {
    stream_of(x[rows, , drop = FALSE], y[rows], sample(n %/% 3 + 1:n, 1), weights[rows], decay)
  })
  stream <- Reduce(merge, halves)
  settings <- problem[c("standardize", "intercept")]
  lasso <- do.call(lasso_path, c(list(stream, nlambda = 4, lambda.min.ratio = 0), settings))
  ridge <- do.call(ridge_path, c(list(stream, c(0.1, 0)), settings))
  settings$weights <- (weights %||% 1) * decay^(n - seq_len(n))
  reference <- do.call(reference_problem, c(list(x, y), settings))
  c(
    path_faults(lasso, x, y, settings, allowed = 10),
    ridge_solution_faults(ridge$beta, ridge$lambda, reference),
    intercept_faults(ridge, x, y, settings$weights)
  )
}
