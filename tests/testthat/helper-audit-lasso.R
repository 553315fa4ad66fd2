# Audits of the Lasso's solvers. Each takes a seed and a size, and returns the faults as text.

# `beta` has a column of slopes for each lambda, and `settings` are the arguments that gave them.
solution_faults <- function(beta, lambda, x, y, settings, fit = NULL) {
  excess <- do.call(path_excess, c(list(beta, lambda, x, y), settings))
  zero <- match(0, lambda)
  c(
    if (any(excess[lambda > 0] > 1)) "optimality conditions",
    if (any(excess == Inf)) "limits",
    if (any(excess[lambda == 0] > 1e4)) "least squares at 0",
    if (!is.na(zero)) {
      endpoint_faults(do.call(penalised_problem, c(list(x, y), settings)), beta[, zero], fit)
    }
  )
}

path_faults <- function(fit, x, y, settings, lambda = fit$lambda) {
  beta <- as.matrix(coef(fit, s = lambda))[-1, , drop = FALSE]
  c(
    solution_faults(beta, lambda, x, y, settings, if (0 %in% fit$lambda) fit),
    if (any(fit$kkt[fit$lambda == 0] > 1e-8)) "kkt at 0"
  )
}

# The dual vector proves the norm minimal, whatever computed it.
min_norm_faults <- function(fit, x, y) {
  problem <- penalised_problem(x, y, standardize = fit$standardize, intercept = fit$intercept)
  beta <- utils::tail(coef(fit), ncol(x)) * problem$scale
  fitted <- drop(problem$a %*% beta)
  dual <- fit$dual * sqrt(nrow(x))
  allowed <- pmax(1e-8, 1e-14 * sqrt(colSums(problem$a^2) * sum(dual^2)))
  residual <- sqrt(sum((problem$b - fitted)^2))
  gap <- abs(sum(dual * fitted) - sum(problem$factor * abs(beta)))
  c(
    if (kkt_excess(problem, beta / problem$scale, 0) > 1e4) "least squares",
    if (any(abs(crossprod(problem$a, dual)) > problem$factor + allowed)) "dual feasibility",
    if (gap > sum(allowed * abs(beta))) "duality gap",
    if (!fit$interpolates && residual <= 1e-11 * sqrt(sum(problem$b^2))) "interpolates"
  )
}

# Replaying the knots must give the support between them.
knot_faults <- function(fit) {
  found <- knots(fit)
  lambda <- unique(found$lambda)
  wide <- which(lambda[-1] < 0.99 * lambda[-length(lambda)] & lambda[-1] > 1e-5 * lambda[1])
  if (length(wide) == 0) {
    return(NULL)
  }
  s <- sqrt(prod(lambda[wide[sample(length(wide), 1)] + 0:1]))
  moves <- found[found$lambda > s, ]
  net <- tapply(ifelse(moves$action == "enter", 1, -1), moves$variable, sum)
  beta <- coef(fit, s = s)[-1, 1]
  if (!setequal(names(net)[net == 1], names(beta)[beta != 0])) "knots"
}

lasso_faults <- function(seed, largest = 12, store = identity) {
  problem <- any_problem(seed, largest)
  withr::local_seed(seed)
  x <- problem$x
  y <- problem$y
  settings <- hard_settings(problem)
  stored <- store(x)
  path <- function(...) do.call(lasso_path, c(list(stored, y, ...), settings))
  fit <- path(nlambda = 6, lambda.min.ratio = 0)
  faults <- c(
    path_faults(fit, x, y, settings, c(fit$lambda, 10^-runif(1, 0, 18))),
    min_norm_faults(min_norm(stored, y, "l1", problem$standardize, problem$intercept), x, y)
  )
  # No lambda this small can be told from 0.
  tiny <- as.matrix(coef(fit, s = 1e-150))[-1, , drop = FALSE]
  faults <- c(faults, sprintf("tiny: %s", solution_faults(tiny, 0, x, y, settings, fit)))
  extra <- seed %/% 2 %% 4
  if (extra == 0) {
    # Ties allow several supports, so knots are compared only where there are none.
    mismatch <- knot_faults(fit)
    plain <- problem$design == "gaussian" && length(settings) == 2
    if (plain && all(coef(fit)[-1, 1] == 0)) faults <- c(faults, mismatch)
  }
  if (extra == 1) {
    settings$alpha <- sample(c(0, 0.5, 0.99), 1)
    net <- path(nlambda = 4, lambda.min.ratio = 0)
    faults <- c(faults, path_faults(net, x, y, settings, c(net$lambda, 10^-runif(1, 6, 18))))
  }
  if (extra == 2) faults <- c(faults, update_faults(x, y, settings, store))
  faults
}

# Grows a fit from its first row, drops that row, and grows another by its columns.
update_faults <- function(x, y, settings, store) {
  weights <- settings$weights
  if (runif(1) < 0.25) settings$alpha <- 0.5
  cuts <- unique(c(1, sort(sample(nrow(x), min(nrow(x), 4))), nrow(x)))
  first <- utils::modifyList(settings, list(weights = weights[1]))
  lambda <- sample(c(0, 10^-runif(2, 0, 4)), 1)
  fit <- do.call(lasso_path, c(list(x[1, , drop = FALSE], y[1], lambda = lambda), first))
  for (k in seq_along(cuts)[-1]) {
    rows <- (cuts[k - 1] + 1):cuts[k]
    fit <- add_rows(fit, store(x[rows, , drop = FALSE]), y[rows], weights = weights[rows])
  }
  faults <- path_faults(fit, x, y, settings)
  if (nrow(x) > 1 && (is.null(weights) || any(weights[-1] > 0))) {
    rest <- utils::modifyList(settings, list(weights = weights[-1]))
    faults <- c(faults, path_faults(drop_rows(fit, 1), x[-1, , drop = FALSE], y[-1], rest))
  }
  if (length(settings) == 2 && ncol(x) > 1) {
    left <- seq_len(ncol(x)) <= ncol(x) / 2
    fit <- do.call(lasso_path, c(list(x[, left, drop = FALSE], y, lambda = lambda), settings))
    fit <- add_columns(fit, store(x[, !left, drop = FALSE]))
    faults <- c(faults, path_faults(fit, x, y, settings))
  }
  if (length(faults) > 0) paste("update:", faults)
}

# A long path on many more rows than columns is solved on their cross products, where that is safe.
tall_faults <- function(seed, largest = 12, rows = 60) {
  problem <- any_problem(seed, rows * largest, widest = largest)
  withr::local_seed(seed)
  settings <- c(hard_settings(problem), alpha = sample(c(1, 1, 0.5, 0), 1))
  x <- sometimes_sparse(problem$x)
  fit <- do.call(lasso_path, c(list(x, problem$y, nlambda = 20), settings))
  path_faults(fit, problem$x, problem$y, settings)
}

# The elastic net at any lambda. Some seeds lay many hard problems along a diagonal, which makes a
# Lasso that is large and sparse enough for coordinate descent.
net_faults <- function(seed, largest = 12) {
  problem <- any_problem(seed, largest)
  withr::local_seed(seed)
  tiled <- seed %% 250 == 0
  if (tiled) {
    tiles <- lapply(sample(1e6, 150), hard_problem, designs = problem$design, widest = 16)
    problem$x <- as.matrix(Matrix::bdiag(lapply(tiles, `[[`, "x")))
    problem$y <- unlist(lapply(tiles, `[[`, "y"))
  }
  settings <- c(hard_settings(problem), alpha = if (tiled) 1 else sample(c(0, 0.3, 0.99), 1))
  if (ncol(problem$x) > 1 && !is.null(settings$penalty.factor)) settings$penalty.factor[2] <- Inf
  lambda <- if (!tiled) max(abs(problem$y), 1) * 10^runif(5, -6, 1)
  x <- if (seed %% 2 == 0) as_sparse(problem$x) else problem$x
  fit <- do.call(lasso_path, c(list(x, problem$y, lambda, nlambda = 5), settings))
  path_faults(fit, problem$x, problem$y, settings)
}

# Ties leave held-out predictions open, so a fold's own coefficients are judged, and then followed
# into the result.
cv_faults <- function(seed, largest = 12) {
  problem <- any_problem(seed, largest)
  withr::local_seed(seed)
  rows <- c(1, seq_along(problem$y))
  x <- problem$x <- problem$x[rows, , drop = FALSE]
  y <- problem$y[rows]
  settings <- c(hard_settings(problem), alpha = sample(c(1, 1, 0.5), 1))
  if (!is.null(settings$weights)) settings$weights[2] <- 1
  weights <- settings$weights %||% rep(1, length(y))
  foldid <- c(1:2, sample(3, length(y) - 2, TRUE))
  stored <- sometimes_sparse(x)
  local_engines(fold_summaries = seed %% 2 == 1)
  grid <- list(nlambda = 3, lambda.min.ratio = sample(c(0, 0.01), 1))
  lambda <- do.call(lasso_path, c(list(x, y), grid, settings))$lambda
  data <- list(stored, y, foldid = foldid, keep = TRUE, lambda = lambda)
  cv <- do.call(cv_lasso, c(data, settings))

  held <- foldid == sample(2, 1)
  options <- stats::setNames(settings, chartr(".", "_", names(settings)))
  options$lambda <- lambda
  fold <- list(number = foldid[held][1])
  model <- list(spec = list(loss = "squared"), predictors = 1, maxp = Inf, plain = TRUE)
  scoring <- list(measure = core_measure("mse", families$gaussian, TRUE), gamma = 1, keep = FALSE)
  last <- cv_lasso_cpp(list(fold), stored, y, foldid, options, model, scoring, 1, NULL)[[1]]$start
  beta <- replace(double(ncol(x)), last$index, last$value)
  settings$weights <- weights * !held
  scores <- drop(x %*% beta)
  scores <- scores + settings$intercept * stats::weighted.mean(y - scores, settings$weights)
  size <- max(abs(y), abs(x) %*% abs(beta))
  cvm <- colSums(weights * (y - cv$fit.preval)^2) / sum(weights)
  c(
    solution_faults(cbind(beta), min(lambda), x, y, settings),
    if (any(abs(cv$fit.preval[held, length(lambda)] - scores[held]) > 1e-12 * size)) "predictions",
    if (!isTRUE(all.equal(cv$cvm, unname(cvm)))) "cvm"
  )
}

amp_faults <- function(seed, largest = 12) {
  problem <- any_problem(seed, largest)
  withr::local_seed(seed)
  x <- problem$x
  y <- problem$y * sample(c(1, 1, 1e-12, 1e12), 1)
  settings <- problem[c("standardize", "intercept")]
  lambda <- sample(c(0, 1e-6, 0.01, 0.2, 5), 1) * max(abs(y))
  method <- sample(c("amp", "vamp"), 1)
  fit <- do.call(amp, c(list(sometimes_sparse(x), y, lambda, method), settings))
  solution_faults(cbind(fit$beta), lambda, x, y, settings, fit)
}
