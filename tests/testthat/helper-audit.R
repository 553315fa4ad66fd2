# Fits a hard problem in many ways and lists what the oracles find wrong. tools/stress runs the same
# audit on many more seeds.

hard_settings <- function(problem) {
  n <- nrow(problem$x)
  p <- ncol(problem$x)
  settings <- problem[c("standardize", "intercept")]
  if (runif(1) < 0.6) {
    return(settings)
  }
  if (runif(1) < 0.5) settings$weights <- c(1, sample(0:3, n - 1, TRUE))
  if (runif(1) < 0.5) settings$penalty.factor <- c(1, sample(c(0, 1, 1, 2), p - 1, TRUE))
  if (runif(1) < 0.5) {
    settings$lower.limits <- sample(c(0, -0.5, -Inf), p, TRUE)
    settings$upper.limits <- sample(c(0, 0.5, 1, Inf, Inf), p, TRUE)
  }
  settings
}

# The faults of a path, as text. `settings` are the arguments that it was fitted with.
path_faults <- function(fit, x, y, settings, lambda = fit$lambda) {
  beta <- coef(fit, s = lambda)[-1, , drop = FALSE]
  excess <- do.call(path_excess, c(list(beta, lambda, x, y), settings))
  c(
    if (any(excess[lambda > 0] > 1)) "optimality conditions", if (any(excess == Inf)) "limits",
    if (any(excess[lambda == 0] > 1e4)) "least squares at 0"
  )
}

# The dual vector proves the norm minimal, whatever computed it.
min_norm_faults <- function(fit, x, y) {
  problem <- reference_problem(x, y, fit$standardize, fit$intercept)
  beta <- utils::tail(coef(fit), ncol(x)) * problem$scale
  fitted <- drop(problem$a %*% beta)
  dual <- fit$dual * sqrt(nrow(x))
  allowed <- pmax(1e-8, 1e-14 * sqrt(colSums(problem$a^2) * sum(dual^2)))
  residual <- sqrt(sum((problem$b - fitted)^2))
  c(
    if (kkt_excess(problem, beta / problem$scale, 0) > 1e4) "least squares",
    if (any(abs(crossprod(problem$a, dual)) > 1 + allowed)) "dual feasibility",
    if (abs(sum(dual * fitted) - sum(abs(beta))) > sum(allowed * abs(beta))) "duality gap",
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

lasso_faults <- function(seed, largest = 12) {
  problem <- hard_problem(seed, largest)
  withr::local_seed(seed)
  x <- problem$x
  y <- problem$y
  settings <- hard_settings(problem)
  path <- function(...) do.call(lasso_path, c(list(x, y, ...), settings))
  fit <- path(nlambda = 6, lambda.min.ratio = 0)
  faults <- c(
    path_faults(fit, x, y, settings, c(fit$lambda, 10^-runif(1, 0, 12))),
    min_norm_faults(min_norm(x, y, "l1", problem$standardize, problem$intercept), x, y)
  )
  if (seed %% 4 == 0) {
    # Ties allow several supports, so knots are compared only where there are none.
    mismatch <- knot_faults(fit)
    if (problem$design == "gaussian" && length(settings) == 2) faults <- c(faults, mismatch)
  }
  if (seed %% 4 == 1) {
    settings$alpha <- sample(c(0, 0.5, 0.99), 1)
    faults <- c(faults, path_faults(path(nlambda = 4, lambda.min.ratio = 0), x, y, settings))
  }
  if (seed %% 4 == 2) faults <- c(faults, update_faults(x, y, settings))
  faults
}

# Grows a fit from its first row, and then drops that row.
update_faults <- function(x, y, settings) {
  weights <- settings$weights
  cuts <- unique(c(1, sort(sample(nrow(x), min(nrow(x), 4))), nrow(x)))
  first <- utils::modifyList(settings, list(weights = weights[1]))
  lambda <- sample(c(0, 10^-runif(2, 0, 4)), 1)
  fit <- do.call(lasso_path, c(list(x[1, , drop = FALSE], y[1], lambda = lambda), first))
  for (k in seq_along(cuts)[-1]) {
    rows <- (cuts[k - 1] + 1):cuts[k]
    fit <- add_rows(fit, x[rows, , drop = FALSE], y[rows], weights = weights[rows])
  }
  faults <- path_faults(fit, x, y, settings)
  if (nrow(x) > 1 && (is.null(weights) || any(weights[-1] > 0))) {
    settings$weights <- weights[-1]
    faults <- c(faults, path_faults(drop_rows(fit, 1), x[-1, , drop = FALSE], y[-1], settings))
  }
  if (length(faults) > 0) paste("update:", faults)
}

# The faults of each seed that has any, errors included.
audit <- function(faults_of, seeds, ...) {
  found <- lapply(seeds, function(seed) {
    faults <- tryCatch(faults_of(seed, ...), error = conditionMessage)
    if (length(faults) > 0) paste0("seed ", seed, ": ", toString(faults))
  })
  as.character(unlist(found))
}
