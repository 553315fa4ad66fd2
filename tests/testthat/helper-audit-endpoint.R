# The audit of a Lasso or elastic net at lambda = 0: its rank, its residual, and above all that no
# other coefficients with the same fit have a smaller penalty. A `problem` is a penalised_problem().

# The SVD of the columns in use, each divided by its unit. A large mean raises the unit.
unit_svd <- function(problem) {
  norm <- sqrt(colSums(problem$a^2))
  used <- which(norm > 0 & problem$lower < problem$upper)
  if (length(used) == 0) {
    return(list(used = used, d = double(), largest = 1))
  }
  unit <- pmax(norm, 2 * .Machine$double.eps / 1e-13 * abs(problem$means))[used]
  parts <- svd(problem$a[, used, drop = FALSE] / rep(unit, each = nrow(problem$a)), nu = 0)
  c(parts, list(used = used, unit = unit, largest = max(parts$d[1], 1)))
}

# The penalty around gamma = D beta / size, where `size` makes the largest entry 1. `room` has the
# distances up and down to the limits.
local_penalty <- function(problem, beta, parts) {
  on_units <- function(values) (values * problem$scale)[parts$used] * parts$unit
  size <- max(abs(on_units(beta)))
  gamma <- on_units(beta) / size
  factor <- problem$factor[parts$used]
  weight <- problem$alpha * factor / parts$unit
  ridge <- (1 - problem$alpha) * factor / parts$unit^2 * size / sqrt(sum(problem$b^2))
  list(
    gamma = gamma, size = size, weight = weight, ridge = ridge,
    shares = weight * abs(gamma) + ridge * gamma^2,
    room = cbind(on_units(problem$upper) / size - gamma, gamma - on_units(problem$lower) / size)
  )
}

# The move with v'move = 0 that a linear program finds to lower the penalty fastest, and the prices
# of those constraints. Each coefficient stays within a `reach` that at most doubles the penalty.
steepest_move <- function(local, v) {
  total <- sum(local$shares)
  reach <- pmin(1, total / local$weight, sqrt(total / local$ridge))
  toward_zero <- pmax(cbind(-local$gamma, local$gamma), 0)
  bounds <- c(pmin(cbind(toward_zero, pmax(local$room - toward_zero, 0)) / reach, 1))
  steps <- rep(c(1, -1, 1, -1), each = length(reach)) * reach
  cost <- rep(c(-1, -1, 1, 1), each = length(reach)) * local$weight * reach +
    steps * local$ridge * local$gamma
  rows <- t(rbind(v, v, v, v) * steps)
  program <- Rglpk::Rglpk_solve_LP(
    cost / total, rows * (abs(rows) > 1e-14), rep("==", ncol(v)), double(ncol(v)),
    bounds = list(upper = list(ind = seq_along(cost), val = bounds)),
    control = list(tm_limit = 2000)
  )
  taken <- pmin(pmax(program$solution, 0), bounds) * (program$status == 0)
  list(
    move = rowSums(matrix(steps * taken, ncol = 4)), fall = -sum(cost * taken),
    prices = abs(program$auxiliary$dual) * total
  )
}

# How much of the penalty can be saved along the null space of the first `rank` directions, as a
# share of 1e-6 of it plus what rounding errors in those directions could explain.
penalty_excess <- function(problem, beta, parts, rank) {
  local <- local_penalty(problem, beta, parts)
  v <- parts$v[, seq_len(rank), drop = FALSE]
  found <- if (sum(local$shares) > 0) steepest_move(local, v)
  blur <- 4 * .Machine$double.eps * parts$largest / parts$d[seq_len(rank)]
  breach <- if (!is.null(found)) abs(crossprod(v, found$move))
  # The program's tolerance can let it leave the null space, and such a move proves nothing.
  if (!isTRUE(found$fall > 0) || any(breach > (1e-9 + blur) * sum(abs(found$move)))) {
    return(0)
  }
  curvature <- sum(local$ridge * found$move^2)
  step <- min(1, found$fall / curvature)
  size <- l2_norm(c(local$gamma, step * found$move, problem$b / local$size))
  inside <- local$gamma != 0 & local$room[, 1] > 0 & local$room[, 2] > 0
  slope <- (local$weight * sign(local$gamma) + local$ridge * local$gamma)[inside]
  own_prices <- if (any(inside)) abs(MASS::ginv(v[inside, , drop = FALSE], 1e-14) %*% slope)
  noise <- sum((found$prices + (own_prices %||% 0)) * (step * breach + blur * size)) +
    2 * sum(local$shares[abs(local$gamma) < min(max(blur), 1e-4) * size])
  step * (found$fall - step * curvature / 2) / (1e-6 * sum(local$shares) + noise)
}

# `fit` gives the rank and the engines, where they are known.
endpoint_faults <- function(problem, beta, fit = NULL) {
  parts <- unit_svd(problem)
  count_above <- function(share) sum(parts$d > share * parts$largest)
  rank <- fit[["rank"]] %||% count_above(0.5e-13)
  fewest <- if ("lower_rank" %in% fit$work$engines) 1 else count_above(2e-13)
  problem$a[, -c(parts$used, length(beta) + 1)] <- 0
  squares <- sum((problem$b - problem$a %*% (beta * problem$scale))^2)
  unlimited <- all(is.infinite(c(problem$lower[parts$used], problem$upper[parts$used])))
  if (!isTRUE(rank >= fewest && rank <= count_above(0.5e-13))) {
    return("rank")
  }
  c(
    if (unlimited && rank > 0 && squares > rss_bound(problem)) "residual sum of squares",
    if (any(beta != 0) && penalty_excess(problem, beta, parts, rank) > 1) "penalty at 0"
  )
}
