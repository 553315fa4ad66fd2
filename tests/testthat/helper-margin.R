# The margin and the dual's bound on it, from a fit's fields and the data alone.
margin_bounds <- function(fit, x, y) {
  sum <- drop(crossprod(x, fit$dual * y))
  l1 <- fit$norm == "l1"
  length <- if (l1) sum(abs(fit$beta)) else sqrt(sum(fit$beta^2))
  list(
    length = length, lower = min(y * (x %*% fit$beta + fit$a0)) / length,
    upper = if (l1) max(abs(sum)) else sqrt(sum(sum^2)),
    feasible = all(fit$dual >= 0) && abs(sum(fit$dual) - 1) < 1e-12 &&
      (!fit$intercept || abs(sum(fit$dual * y)) < 1e-12)
  )
}

is_certified_margin <- function(fit, x, y, tolerance = 1e-8) {
  bounds <- margin_bounds(fit, x, y)
  ratios <- c(bounds$length, bounds$upper / bounds$lower, fit$margin / bounds$lower)
  bounds$feasible && all(abs(ratios - 1) <= tolerance)
}

# The l1 margin by a linear program. It is 0 where the classes cannot be separated.
glpk_margin <- function(x, y, intercept) {
  z <- y * x
  found <- Rglpk::Rglpk_solve_LP(
    c(rep(1, 2 * ncol(x)), 0, 0), cbind(z, -z, intercept * y, -intercept * y),
    rep(">=", nrow(x)), rep(1, nrow(x))
  )
  if (found$status == 0) 1 / found$optimum else 0
}

# quadprog needs curvature in every direction, so the intercept is removed by pairing the classes.
quadprog_margin <- function(x, y, intercept) {
  z <- y * x
  if (intercept) {
    pairs <- expand.grid(which(y > 0), which(y < 0))
    z <- (z[pairs[[1]], , drop = FALSE] + z[pairs[[2]], , drop = FALSE]) / 2
  }
  found <- quadprog::solve.QP(diag(ncol(x)), numeric(ncol(x)), t(z), rep(1, nrow(z)))
  1 / sqrt(sum(found$solution^2))
}

# Separability does not depend on the basis of the columns, so the program gets an orthonormal one.
is_separable <- function(x, y, intercept) {
  parts <- unitless_svd(cbind(if (intercept) 1, reference_problem(x, y, FALSE, intercept)$a))
  basis <- parts$u[, parts$d > 1e-8, drop = FALSE]
  ncol(basis) > 0 && glpk_margin(basis * (abs(basis) > 1e-12), y, FALSE) > 1e-5
}

# The audit of max_margin(). A fit's own dual proves it, and a linear program proves a refusal.
margin_faults <- function(seed, largest = 12, norm) {
  shape <- largest * if (seed %% 10 == 0) c(10, 0.5) else c(1, 2)
  problem <- hard_problem(seed, shape[1], widest = shape[2])
  withr::local_seed(seed)
  x <- problem$x
  y <- ifelse(problem$y > sample(c(0, stats::median(problem$y)), 1), 1, -1)
  if (all(y == y[1])) {
    x <- rbind(x, sample(c(-1, 0, 1, 2), 1) * x[1, ])
    y <- c(y, -y[1])
  }
  tryCatch(
    {
      fit <- max_margin(sometimes_sparse(x), y, norm, problem$intercept)
      rounding <- 10 * .Machine$double.eps * max(rowSums(abs(x))) / fit$margin
      if (!is_certified_margin(fit, x, y, 1e-8 + rounding)) "certificate"
    },
    interpolasso_inseparable_error = function(error) {
      if (is_separable(x, y, problem$intercept)) "refused"
    }
  )
}
