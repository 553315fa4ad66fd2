# The margin and the dual's bound on it, from a fit's fields and the data alone. Each column's sum
# may be off by its own rounding, and the margin by the share `rounding`.
margin_bounds <- function(fit, x, y) {
  error <- 12 * .Machine$double.eps * sqrt(colSums(x^2))
  sum <- pmax(abs(drop(crossprod(x, fit$dual * y))) - error * sqrt(sum(fit$dual^2)), 0)
  l1 <- fit$norm == "l1"
  list(
    length = if (l1) sum(abs(fit$beta)) else sqrt(sum(fit$beta^2)),
    lower = min(y * (x %*% fit$beta + fit$a0)), upper = if (l1) max(sum) else sqrt(sum(sum^2)),
    feasible = all(fit$dual >= 0) && abs(sum(fit$dual) - 1) < 1e-12 &&
      (!fit$intercept || abs(sum(fit$dual * y)) < 1e-12)
  )
}

is_certified_margin <- function(fit, x, y) {
  bounds <- margin_bounds(fit, x, y)
  errors <- c(
    abs(bounds$length - 1), fit$gap, bounds$upper / fit$margin - 1 - fit$rounding,
    abs(bounds$lower / fit$margin - 1) - fit$rounding
  )
  bounds$feasible && fit$margin > 0 && fit$rounding <= 0.01 && all(errors <= 1e-8)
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

# A hard problem or features of points on a line, often with columns in wild units.
margin_problem <- function(seed, largest) {
  shape <- largest * if (seed %% 10 == 0) c(10, 0.5) else c(1, 2)
  problem <- hard_problem(seed, shape[1], widest = shape[2])
  withr::local_seed(seed)
  x <- problem$x
  scores <- problem$y
  problem$features <- seed %% 3 == 1
  if (problem$features) {
    t <- runif(nrow(x), -1, 1)
    problem$design <- sample(names(feature_designs), 1)
    x <- feature_designs[[problem$design]](t, ncol(x))
    scores <- sin(sample(c(1, 3, 10), 1) * t) + sample(c(0, 0, 0.3), 1) * rnorm(nrow(x))
  }
  y <- ifelse(scores > sample(c(0, stats::median(scores)), 1), 1, -1)
  if (all(y == y[1])) {
    x <- rbind(x, sample(c(-1, 0, 1, 2), 1) * x[1, ])
    y <- c(y, -y[1])
  }
  problem$wild <- seed %% 7 < 3
  if (problem$wild) {
    widest <- sample(c(8, 15, 25), 1)
    powers <- if (seed %% 7 == 0) runif(ncol(x), -1, 1) else sample(-1:1, ncol(x), TRUE, c(1, 6, 2))
    x <- x * rep(10^(widest * powers), each = nrow(x))
  }
  # Entries this small would put their column outside the package's limits of scale.
  x[abs(x) < 1e-55] <- 0
  x[abs(x) > 1e55] <- 1e55
  utils::modifyList(problem, list(x = x, y = y))
}

# Whether the columns are dependent to rounding, or one has entries that vanish beside its others.
is_near_rounding <- function(x, intercept) {
  shares <- abs(x) / rep(apply(abs(x), 2, max), each = nrow(x))
  min(unitless_svd(cbind(if (intercept) 1, x))$d) < 1e-8 ||
    any(shares > 0 & shares < 1e-8, na.rm = TRUE)
}

# The audit of max_margin(). A fit's own dual proves it, and a linear program proves a refusal.
# Only among features can the answer turn on digits that doubles lack, which excuses giving none.
margin_faults <- function(seed, largest = 12, norm) {
  problem <- margin_problem(seed, largest)
  withr::local_seed(seed)
  x <- problem$x
  y <- problem$y
  if (seed %% 4 == 0) {
    local_engines(block_exchange = FALSE, dual_active_set = FALSE, basis_pursuit = FALSE)
  }
  tryCatch(
    {
      fit <- max_margin(sometimes_sparse(x), y, norm, problem$intercept)
      if (!is_certified_margin(fit, x, y)) "certificate"
    },
    interpolasso_inseparable_error = function(error) {
      if (is_separable(x, y, problem$intercept)) "refused"
    },
    interpolasso_convergence_error = function(error) {
      excused <- problem$features && (problem$wild || is_near_rounding(x, problem$intercept))
      if (!excused) "unsolved"
    }
  )
}
