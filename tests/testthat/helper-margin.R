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

# Small problems full of ties, duplicates and dependent columns, separable or not.
hard_margin_case <- function() {
  n <- sample(c(2:12, 120), 1)
  p <- sample(1:9, 1)
  x <- matrix(sample(-1:1, n * p, replace = TRUE), n)
  kind <- sample(6, 1)
  if (kind == 1) x <- x[sample(n, replace = TRUE), , drop = FALSE]
  if (kind == 2) x <- x[, sample(p, replace = TRUE), drop = FALSE]
  if (kind == 3) x <- matrix(sample(-2:2, n * 2, replace = TRUE), n) %*% x[1:2, , drop = FALSE]
  if (kind == 4) x <- x + 5
  if (kind == 5) x <- matrix(stats::rnorm(n * p), n)
  scores <- if (stats::runif(1) < 0.7) x %*% sample(-2:2, p, replace = TRUE) else stats::rnorm(n)
  y <- ifelse(drop(scores) > sample(c(0, stats::median(scores)), 1), 1, -1)
  if (all(y == y[1])) y[1] <- -y[1]
  list(x = x, y = y, intercept = stats::runif(1) < 0.5)
}
