# Truth for the Lasso that owes nothing to the package: the optimality conditions in plain R, and
# a linear program.

# The centred, scaled problem. Its columns and response carry the roots of the weights. Without an
# intercept, standardising leaves a constant column `free` of any penalty. It then acts as the
# intercept, or with `keep_constants` stays a column.
reference_problem <- function(x, y, standardize, intercept, weights = NULL,
                              keep_constants = FALSE) {
  w <- if (is.null(weights)) rep(1 / nrow(x), nrow(x)) else weights / sum(weights)
  centre <- function(m) {
    m <- sweep(m, 2, m[which(w > 0)[1], ])
    m <- sweep(m, 2, colSums(w * m))
    sweep(m, 2, colSums(w * m))
  }
  spread <- sqrt(colSums(w * centre(x)^2))
  means <- colSums(w * x)
  constant <- spread <= 4 * .Machine$double.eps * abs(means)
  free <- constant & means != 0 & standardize & !intercept
  centred <- intercept || (any(free) && !keep_constants)
  scale <- ifelse(standardize & !constant, spread, 1)
  a <- sqrt(w) * sweep(if (centred) centre(x) else x, 2, scale, "/")
  a[, constant & centred] <- 0
  list(
    a = a, b = sqrt(w) * drop(if (centred) centre(cbind(y)) else y), scale = scale, free = free,
    means = centred * means / scale
  )
}

rounding_scale <- function(problem, beta) {
  sqrt(sum(problem$b^2)) + sum(sqrt(colSums(problem$a^2)) * abs(beta))
}

# The largest violation as a share of what is allowed: `tol` of the column's own penalty, or the
# rounding level, or what is `excused` for each column.
kkt_excess <- function(problem, beta, lambda, factor = 1, lower = -Inf, upper = Inf, alpha = 1,
                       tol = 1e-8, excused = 0) {
  slopes <- lambda * alpha * factor * cbind(ifelse(beta > 0, 1, -1), ifelse(beta < 0, -1, 1))
  slopes[beta <= lower, 1] <- -Inf
  slopes[beta >= upper, 2] <- Inf
  beta <- beta * problem$scale
  correlation <- drop(crossprod(problem$a, problem$b - problem$a %*% beta))
  if (alpha < 1 && any(beta != 0)) {
    correlation <- correlation - lambda * (1 - alpha) * factor * beta / sqrt(sum(problem$b^2))
  }
  violation <- pmax(slopes[, 1] - correlation, correlation - slopes[, 2], 0)
  rounding <- 10 * .Machine$double.eps * sqrt(colSums(problem$a^2)) * rounding_scale(problem, beta)
  factor <- rep_len(factor, length(beta))
  penalised <- factor > 0 & lower < upper & colSums(problem$a^2) > 0
  own <- ifelse(factor > 0, factor, if (any(penalised)) min(factor[penalised]) else 1)
  max(0, (violation / pmax(tol * lambda * own, rounding, excused))[violation > 0])
}

# A reference problem with the penalty that the options of lasso_path() give it. An excluded column
# is one that both its limits hold at 0.
penalised_problem <- function(x, y, weights = NULL, offset = 0, alpha = 1,
                              penalty.factor = rep(1, ncol(x)), exclude = NULL, lower.limits = -Inf,
                              upper.limits = Inf, standardize = TRUE, intercept = TRUE) {
  problem <- reference_problem(as.matrix(x), y - offset, standardize, intercept, weights, TRUE)
  excluded <- seq_len(ncol(x)) %in% exclude | penalty.factor == Inf
  factor <- replace(penalty.factor, excluded, 1)
  c(problem, list(
    factor = factor / mean(factor) * !problem$free, alpha = alpha,
    lower = ifelse(excluded, 0, lower.limits), upper = ifelse(excluded, 0, upper.limits)
  ))
}

# kkt_excess() for each column of `beta`, under the options of lasso_path(). It is Inf for a
# coefficient outside its limits.
path_excess <- function(beta, lambda, x, y, ..., tol = 1e-8) {
  problem <- penalised_problem(x, y, ...)
  beta <- as.matrix(beta)
  excess <- vapply(seq_along(lambda), function(k) {
    penalty <- problem[c("factor", "lower", "upper", "alpha")]
    do.call(kkt_excess, c(list(problem, beta[, k], lambda[k], tol = tol), penalty))
  }, 0)
  replace(excess, colSums(beta < problem$lower | beta > problem$upper) > 0, Inf)
}

# The conditions hold within `tol` of lambda along a whole fit, for its intercept too.
expect_optimal <- function(fit, data, options, tol = 1e-8, label = NULL) {
  excess <- do.call(path_excess, c(list(fit$beta, fit$lambda), data, options, tol = tol))
  target <- data$y - (options$offset %||% 0)
  residuals <- target - sweep(as.matrix(data$x %*% fit$beta), 2, fit$a0, "+")
  drift <- apply(residuals, 2, stats::weighted.mean, options$weights %||% rep(1, length(target)))
  testthat::expect_lt(max(excess, fit$intercept * abs(drift) / fit$lambda / tol), 1, label = label)
}

# The smallest l1 norm of any coefficients with these fitted values.
smallest_l1_norm <- function(a, fitted) {
  unit <- c(max(abs(a)), max(abs(fitted)))
  if (any(unit == 0)) {
    return(0)
  }
  factored <- qr(t(a), tol = 1e-11)
  independent <- factored$pivot[seq_len(factored$rank)]
  a <- a[independent, , drop = FALSE] / unit[1]
  program <- Rglpk::Rglpk_solve_LP(
    rep(1, 2 * ncol(a)), cbind(a, -a), rep("==", nrow(a)), fitted[independent] / unit[2]
  )
  stopifnot(program$status == 0)
  program$optimum * unit[2] / unit[1]
}
