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

# Coefficients on a reference problem's scale, without the one that acts as its intercept.
reference_slopes <- function(beta, problem) as.matrix(beta) * problem$scale * !problem$free

# A solution may be as far from an SVD's as errors of 1e-13 in the data could move it.
ridge_solution_faults <- function(beta, lambda, problem) {
  parts <- reference_svd(problem)
  rank <- length(parts$d)
  beta <- reference_slopes(beta, problem)
  if (rank == 0) {
    return(if (any(beta != 0)) "not null")
  }
  wrong <- vapply(seq_along(lambda), function(k) {
    truth <- parts$v %*% (parts$d * crossprod(parts$u, problem$b) / (parts$d^2 + lambda[k]))
    least <- if (lambda[k] > 0 && rank < ncol(problem$a)) 0 else parts$d[rank]
    pull <- parts$d[1] / (least^2 + lambda[k])
    allowed <- (1e-9 + 1e-13 * sqrt(parts$d[1] * pull)) * l2_norm(truth) +
      1e-13 * pull * l2_norm(problem$b - problem$a %*% truth)
    isTRUE(l2_norm(beta[, k] - truth) > allowed) || !all(is.finite(beta[, k]))
  }, NA)
  if (any(wrong)) "coefficients"
}

intercept_faults <- function(fit, x, y, weights) {
  residuals <- y - x %*% fit$beta
  weights <- weights %||% rep(1, length(y))
  truth <- fit$intercept * colSums(weights * residuals) / sum(weights)
  if (any(abs(fit$a0 - truth) > 1e-12 * max(abs(y), abs(x) %*% abs(fit$beta)))) "intercept"
}

# A path's sums of squares against those of the rows. Their roots err by the rounding of a residual.
squares_faults <- function(fit, fitter, x, y, settings) {
  beta <- as.matrix(fit$beta)
  root <- function(residuals) sqrt(colSums(settings$weights * as.matrix(residuals)^2))
  null <- sqrt(do.call(fitter, c(list(x, y, lambda = 1), settings))$nulldev)
  found <- root(y - x %*% beta - rep(fit$a0, each = length(y)))
  allowed <- 1e-6 * null + 1e-12 * root(abs(y) + abs(x) %*% abs(beta))
  c(
    if (abs(sqrt(fit$nulldev) - null) > 1e-8 * null + 1e-12 * root(y)) "nulldev",
    if (any(abs(sqrt(deviance(fit)) - found) > allowed)) "deviance"
  )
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
    centred <- case$intercept || any(problem$free)
    x <- t((t(case$x) - centred * case$x[1, ]) / problem$scale * (colSums(problem$a^2) > 0))
    y <- case$y[rows]
    truth <- loo_by_refitting(x[rows, , drop = FALSE], y, lambda, centred, weights[rows])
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

gd_faults <- function(seed, largest = 12) {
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
    if (!(l2_norm(reference_slopes(fit$beta, problem) - beta) <= 1e-10 * reach)) "iterate",
    intercept_faults(fit, case$x, case$y, case$weights)
  )
}

# The SVD of a reference problem's columns over their units, and the ranks that rounding allows.
rank_reference <- function(problem) {
  unit <- pmax(sqrt(colSums(problem$a^2)), 2e13 * .Machine$double.eps * abs(problem$means))
  unit[colSums(problem$a^2) == 0] <- 1
  parts <- svd(sweep(problem$a, 2, unit, "/"))
  above <- function(cut) sum(parts$d > cut * max(parts$d[1], 1))
  c(parts, list(unit = unit, ranks = above(1.1e-13):above(0.9e-13)))
}

# The least norm at the fit's rank, by a QR factorisation that takes large rows first. That has no
# guard against ties by noise, so it counts only where it truly fits, also after rounding.
least_norm_faults <- function(beta, rank, problem, parts) {
  if (rank == 0) {
    return(if (any(beta != 0)) "not null")
  }
  kept <- seq_len(rank)
  u <- parts$u[, kept, drop = FALSE]
  rows <- order(-parts$unit)
  factored <- qr((parts$unit * parts$v)[rows, kept, drop = FALSE], LAPACK = TRUE)
  targets <- (t(u) / parts$d[kept])[factored$pivot, , drop = FALSE]
  inverse <- qr.Q(factored) %*% backsolve(qr.R(factored), targets, transpose = TRUE)
  rival <- (inverse %*% problem$b)[order(rows)]
  miss <- l2_norm(problem$a %*% rival - u %*% crossprod(u, problem$b))
  doubt <- 1e-9 * l2_norm(problem$b) + miss + 1e-15 * sum(parts$unit * abs(beta)) +
    1e-15 * parts$d[1] / parts$d[rank] * l2_norm(problem$b)
  counts <- miss + 1e-14 * sum(parts$unit * abs(rival)) < 0.01 * l2_norm(problem$b)
  if (isTRUE(counts && l2_norm(beta) > l2_norm(rival) + doubt * l2_norm(inverse))) "norm"
}

# The first condition of the certificate, as ?ridge_path states it.
ridge_gradient_faults <- function(fit, problem, unit) {
  beta <- reference_slopes(fit$beta, problem)
  pull <- sweep(beta, 2, fit$lambda, "*")
  miss <- abs(crossprod(problem$a, problem$b - problem$a %*% beta) - pull)
  size <- l2_norm(problem$b)
  allowed <- outer(sqrt(colSums(problem$a^2)), 1e-8 * size + 1e-13 * colSums(unit * abs(beta))) +
    1e-13 * outer(sqrt(length(unit)) * unit * size, sqrt(colSums(pull^2)), "+")
  if (!all(miss <= allowed)) "gradient"
}

# The fit at lambda = 0 by every route, and the paths that end there. `data` has x, y, standardize,
# intercept and perhaps weights.
l2_routes <- function(data, store) {
  n <- length(data$y)
  settings <- data[c("standardize", "intercept")]
  fit <- function(fitter, ..., rows = seq_len(n)) {
    given <- list(store(data$x[rows, , drop = FALSE]), data$y[rows], weights = data$weights[rows])
    do.call(fitter, c(given, settings, list(...)))
  }
  later <- seq_len(n)[-seq_len(ceiling(n / 2))]
  stream <- stream_of(data$x, data$y, ceiling(n / 3), data$weights)
  list(
    single = fit(min_norm, norm = "l2"), ridge = fit(ridge_path, nlambda = 12),
    off_grid = fit(ridge_path, lambda = 1),
    updated = add_rows(
      fit(min_norm, norm = "l2", rows = -later), data$x[later, , drop = FALSE], data$y[later],
      weights = data$weights[later]
    ),
    streamed = do.call(min_norm, c(list(stream, norm = "l2"), settings)), descent = fit(gd_path),
    spectrum = do.call(design_spectrum, c(list(data$x, weights = data$weights), settings))
  )
}

deviance_faults <- function(path, y, weights) {
  error <- abs(deviance(path) - colSums(weights * residuals(path)^2))
  if (!all(error <= 1e-8 * path$nulldev + 1e-24 * sum(weights * y^2))) "deviance"
}

rank_faults <- function(fits, ranks) {
  wrong <- vapply(fits, FUN.VALUE = NA, function(fit) {
    lowered <- any(c("lower_rank", "damped_svd") %in% fit$work$engines)
    !is.integer(fit$rank) || !fit$rank %in% c(ranks, if (lowered) seq_len(max(ranks)))
  })
  sprintf("rank of %s", names(which(wrong)))
}

l2_route_faults <- function(data, store = identity) {
  problem <- do.call(reference_problem, data)
  weights <- data$weights %||% rep(1, length(data$y))
  parts <- rank_reference(problem)
  fits <- l2_routes(data, store)
  at_zero <- vapply(fits[1:5], FUN.VALUE = double(ncol(data$x) + 1), function(fit) {
    if (inherits(fit, "min_norm")) c(fit$a0, fit$beta) else c(coef(fit, s = 0))
  })
  squares <- colSums(weights * (data$y - cbind(1, data$x) %*% at_zero)^2) / sum(weights)
  unbounded <- !(squares <= rss_bound(problem) + 1e-24 * max(data$y^2))
  slopes <- reference_slopes(at_zero[-1, , drop = FALSE], problem)
  rounding <- .Machine$double.eps * max(abs(cbind(1, data$x)) %*% abs(at_zero[, 1]))
  missed <- sqrt(squares[1]) - rounding
  apart <- max(abs(slopes[, 2:3] - slopes[, 1])) - 1e-14 * max(abs(data$y))
  c(
    sprintf("bound of %s", names(which(unbounded))), rank_faults(fits, parts$ranks),
    if (fits$single$rank != fits$ridge$rank || apart > 1e-8 * l2_norm(slopes[, 1])) "routes",
    deviance_faults(fits$ridge, data$y, weights), deviance_faults(fits$descent, data$y, weights),
    if (fits$single$interpolates && missed > 1e-4 * max(abs(data$y))) "interpolates",
    if (!all(unlist(lapply(fits, `[[`, "kkt")) <= 1e-8)) "kkt",
    if (sum(weights > 0) > 1 && !all(is.finite(fits$ridge$loo))) "loo",
    ridge_gradient_faults(fits$ridge, problem, parts$unit),
    if (!"damped_svd" %in% fits$single$work$engines) {
      least_norm_faults(slopes[, 1], fits$single$rank, problem, parts)
    }
  )
}

l2_feature_case <- function(seed, largest = 12) {
  withr::local_seed(seed)
  n <- 1 + sample(largest - 1, 1)
  t <- runif(n, -1, 1)
  data <- list(
    x = feature_designs[[sample(length(feature_designs), 1)]](t, sample(2 * largest, 1)),
    y = sin(3 * t) + sample(c(0, 0.01, 0.3, 0.3), 1) * rnorm(n),
    standardize = runif(1) < 0.5, intercept = runif(1) < 0.5
  )
  # The tails of a narrow kernel would pass the limits of scale.
  data$x[abs(data$x) < 1e-50] <- 0
  data$weights <- if (runif(1) < 0.2) 10^runif(n, -2, 2) else hard_weights(n)
  data
}

l2_feature_faults <- function(seed, largest = 12) {
  l2_route_faults(l2_feature_case(seed, largest), if (seed %% 4 == 0) as_sparse else identity)
}

# A stream is judged on the rows that it no longer has.
stream_faults <- function(seed, largest = 12) {
  problem <- any_problem(seed, largest)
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
    path_faults(lasso, x, y, settings),
    if (problem$design %in% names(hard_designs)) {
      ridge_solution_faults(ridge$beta, ridge$lambda, reference)
    },
    intercept_faults(ridge, x, y, settings$weights),
    squares_faults(lasso, lasso_path, x, y, settings),
    squares_faults(ridge, ridge_path, x, y, settings)
  )
}
