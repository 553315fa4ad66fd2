# Truth for every family that owes nothing to the package: the loss's gradient and the optimality
# conditions, groups included, in plain R. `family` is as for lasso_path(), with Huber's k given.

# The negative gradient in the n by K matrix eta. The weights `w` sum to 1.
oracle_residual <- function(family, y, eta, w, cox.ties = "efron") {
  if (inherits(family, "huber_family")) {
    return(w * pmin(pmax(y - eta, -family$k), family$k))
  }
  if (inherits(family, "family")) {
    return(cbind(w * object_score(family, y, eta)))
  }
  switch(family,
    binomial = w * (class_matrix(y)[, 2] * plogis(-eta) - class_matrix(y)[, 1] * plogis(eta)),
    multinomial = {
      odds <- exp(eta - apply(eta, 1, max))
      w * (class_matrix(y) - odds / rowSums(odds))
    },
    poisson = w * (y - exp(eta)),
    cox = cbind(cox_oracle_residual(y, drop(eta), w, cox.ties)),
    w * (y - eta)
  )
}

# R's links hold the mean away from 0 and 1, so those with far tails are written out.
object_score <- function(family, y, eta) {
  if (family$family == "binomial" && family$link == "probit") {
    hazard <- function(z) exp(dnorm(z, log = TRUE) - pnorm(z, log.p = TRUE))
    return(y * hazard(eta) - (1 - y) * hazard(-eta))
  }
  if (family$family == "binomial" && family$link == "cloglog") {
    rate <- exp(pmin(pmax(eta, -700), 700))
    return(y * rate / expm1(rate) - (1 - y) * rate)
  }
  is_log <- family$link == "log"
  mu <- if (is_log) exp(pmin(pmax(eta, -300), 300)) else family$linkinv(eta)
  (y - mu) * ((if (is_log) mu else family$mu.eta(eta)) / family$variance(mu))
}

class_matrix <- function(y) {
  if (is.matrix(y)) y / rowSums(y) else outer(as.integer(factor(y)), seq_along(unique(y)), "==")
}

cox_oracle_residual <- function(y, eta, w, ties) {
  strata <- attr(y, "strata") %||% rep(1, nrow(y))
  y <- matrix(unclass(y), nrow(y))
  if (ncol(y) == 2) y <- cbind(-Inf, y)
  events <- y[, 3] == 1 & w > 0
  residual <- w * events
  for (i in which(events & !duplicated(data.frame(y[, 2], strata, events)))) {
    at_risk <- strata == strata[i] & y[, 1] < y[i, 2] & y[, 2] >= y[i, 2] & w > 0
    tied <- at_risk & events & y[, 2] == y[i, 2]
    risk <- ifelse(at_risk, w * exp(eta - max(eta[at_risk])), 0)
    for (gone in (seq_len(sum(tied)) - 1) / sum(tied) * (ties == "efron")) {
      remaining <- risk * (1 - gone * tied)
      residual <- residual - mean(w[tied]) * remaining / sum(remaining)
    }
  }
  residual
}

# For each solution, list(a0, beta) with K intercepts and a p by K matrix.
oracle_solutions <- function(fit, ...) {
  parts <- coef(fit, ...)
  parts <- lapply(if (is.list(parts)) parts else list(parts), as.matrix)
  lapply(seq_len(ncol(parts[[1]])), function(l) {
    all <- do.call(cbind, lapply(parts, function(part) part[, l]))
    if (is.null(fit$a0)) all <- rbind(0, all)
    list(a0 = all[1, ], beta = all[-1, , drop = FALSE])
  })
}

# They include the numbers of trials, and sum to 1.
oracle_weights <- function(family, y, weights) {
  w <- weights %||% rep(1, NROW(y))
  has_classes <- identical(family, "binomial") || identical(family, "multinomial")
  if (is.matrix(y) && has_classes) w <- w * rowSums(y)
  w / sum(w)
}

# For the penalty factor v, among the `positive` ones.
oracle_yardstick <- function(v, lambda, positive) {
  if (v == 0) v <- if (length(positive) > 0) min(positive) else 1
  if (lambda == 0) 1 else lambda * v
}

# The largest violation of one solution, as a share of its group's own penalty, or at lambda = 0 as
# it is. The other arguments are those of lasso_path(), with factors and limits for each column.
# With `excuses_rounding` it leaves out what the rounding of eta explains, and at lambda = 0 also
# 1e-8 of the largest correlation that a column could have with the null residual.
oracle_violation <- function(solution, lambda, x, y, family = "gaussian", weights = NULL,
                             offset = NULL, alpha = 1, penalty.factor = NULL, exclude = NULL,
                             lower.limits = -Inf, upper.limits = Inf, standardize = TRUE,
                             intercept = TRUE, group = NULL, type.multinomial = "ungrouped",
                             standardize.response = FALSE, cox.ties = "efron",
                             excuses_rounding = FALSE) {
  x <- as.matrix(x)
  p <- ncol(x)
  is_named <- function(name) identical(family, name)
  w <- oracle_weights(family, y, weights)
  centred <- function(m) sweep(m, 2, colSums(w * m))
  spread <- function(m) sqrt(colSums(w * m^2))
  beta <- solution$beta
  offset <- offset %||% 0
  eta <- x %*% beta + rep(solution$a0, each = nrow(x)) + offset
  unit <- if (standardize.response) spread(centred(y - offset)) else rep(1, ncol(beta))
  # Each row is over the root of its weight, and each row of `a` times it.
  residual_at <- function(eta) {
    residual <- sweep(oracle_residual(family, y, eta, w, cox.ties), 2, unit, "/") / sqrt(w)
    replace(residual, w == 0, 0)
  }
  residual <- residual_at(eta)
  design <- reference_problem(x, double(nrow(x)), standardize, intercept, w, keep_constants = TRUE)
  scale <- design$scale
  gradient <- crossprod(design$a, residual)
  noise <- 0
  if (excuses_rounding) {
    terms <- abs(x) %*% abs(beta) + rep(abs(solution$a0), each = nrow(x)) + abs(offset)
    # Cox's residual is a difference of terms of size 1, even where eta is 0.
    noise <- residual_noise(residual_at, eta, terms) + 100 * .Machine$double.eps * is_named("cox")
    null <- 0 * eta + offset + intercept * rep(colSums(w * (eta - offset)), each = nrow(x))
    if (lambda == 0) noise <- noise + 1e-8 * norm(residual_at(null), "F")
  }
  scaled <- sweep(beta * scale, 2, unit, "/")
  s_y <- 1
  if (is_named("gaussian")) s_y <- spread((if (intercept) centred else identity)(cbind(y - offset)))

  factor <- replace(penalty.factor %||% rep(1, p), exclude, Inf)
  open <- is.finite(factor)
  factor <- factor * p / sum(ifelse(open, factor, 1))
  factor[design$free & open] <- 0
  if (any(beta[!open, ] != 0) || any(beta < lower.limits | beta > upper.limits)) {
    return(Inf)
  }
  yardstick <- function(v) oracle_yardstick(v, lambda, factor[open & factor > 0])
  # At a limit, a gradient that points outward is no violation.
  feasible <- function(pull, at) {
    ifelse(pull > 0, pull * (beta < upper.limits)[at], pull * (beta > lower.limits)[at])
  }
  label <- as.integer(factor(group %||% seq_len(p)))
  label[design$free] <- max(label) + seq_len(sum(design$free))
  joined <- is_named("mgaussian") || type.multinomial == "grouped"
  block <- label[row(beta)] + max(label) * (col(beta) - 1) * !joined
  violations <- vapply(split(which(open[row(beta)]), block[open[row(beta)]]), function(at) {
    column <- row(beta)[at[1]]
    v <- factor[column]
    threshold <- lambda * v * alpha * sqrt(sum(open & label == label[column]))
    size <- sqrt(sum(scaled[at]^2))
    pull <- gradient[at] - lambda * v * (1 - alpha) * scaled[at] / s_y
    excess <- if (size == 0) {
      sqrt(sum(feasible(pull, at)^2)) - threshold
    } else {
      sqrt(sum(feasible(pull - threshold * scaled[at] / size, at)^2))
    }
    max(excess - noise * sqrt(sum(design$a[, row(beta)[at]]^2)), 0) / yardstick(v)
  }, 0)
  max(0, violations, if (intercept) (abs(colSums(sqrt(w) * residual)) - noise) / yardstick(0))
}

# The size of the error that rounding leaves in a residual, where eta is a sum of these `terms`.
residual_noise <- function(residual_at, eta, terms) {
  step <- 1e4 * .Machine$double.eps * (terms + max(terms)) * sin(seq_along(eta)^2)
  change <- residual_at(eta + step) - residual_at(eta - step)
  norm(change, "F") / 200 + 100 * .Machine$double.eps * norm(residual_at(eta), "F")
}

# `...` are the problem's x, y and other arguments.
expect_stationary <- function(fit, ..., s = NULL, within = 1e-6) {
  violations <- unlist(Map(
    oracle_violation, oracle_solutions(fit, s = s), s %||% fit$lambda,
    MoreArgs = list(...)
  ))
  testthat::expect_lt(max(violations), within)
}

# Arguments of lasso_path() for each kind of family, on one design.
family_problems <- function(n = 60, p = 6) {
  x <- matrix(rnorm(n * p, 0.5), n) %*% diag(exp(runif(p, -1, 1)), p)
  colnames(x) <- paste0("x", seq_len(p))
  eta <- drop(scale(x[, 1:3]) %*% c(0.7, -0.5, 0.3))
  success <- rbinom(n, 1, plogis(eta))
  count <- rpois(n, exp(eta))
  classes <- factor(letters[max.col(cbind(eta, -eta, 0) + rnorm(3 * n, sd = 1.5))])
  times <- cbind(time = ceiling(5 * rexp(n, exp(eta))), status = rbinom(n, 1, 0.8))
  spells <- cbind(start = times[, 1] * runif(n, 0, 0.7), stop = times[, 1], status = times[, 2])
  responses <- cbind(u = eta + rnorm(n), v = 5 * (rnorm(n) - eta))
  problems <- list(
    gaussian = list(y = eta + rnorm(n), family = "gaussian"),
    identity = list(y = 3 * eta + rnorm(n), family = gaussian()),
    binomial = list(y = success, family = "binomial"),
    poisson = list(y = count, family = "poisson"),
    multinomial = list(y = classes, family = "multinomial"),
    grouped = list(y = classes, family = "multinomial", type.multinomial = "grouped"),
    mgaussian = list(y = responses, family = "mgaussian"),
    standardised = list(y = responses, family = "mgaussian", standardize.response = TRUE),
    efron = list(y = times, family = "cox"),
    breslow = list(y = times, family = "cox", cox.ties = "breslow"),
    spells = list(y = structure(spells, strata = rep_len(c("m", "f"), n)), family = "cox"),
    huber = list(y = eta + rt(n, 2), family = huber_family(1)),
    probit = list(y = success, family = binomial("probit")),
    gamma = list(y = rgamma(n, 3) * exp(eta), family = Gamma("log")),
    own = list(y = count, family = own_family(poisson()))
  )
  lapply(problems, function(problem) c(list(x = x), problem))
}

# The same family, which the package can no longer recognise.
own_family <- function(family) {
  variance <- family$variance
  family$variance <- function(mu) variance(mu) + 0
  family
}

predictors_of <- function(problem) {
  if (identical(problem$family, "multinomial")) {
    return(nlevels(problem$y))
  }
  if (identical(problem$family, "mgaussian")) ncol(problem$y) else 1
}

fit_problem <- function(problem, ...) do.call(lasso_path, c(problem, list(...)))

problem_rows <- function(problem, rows) {
  take <- function(values) if (is.matrix(values)) values[rows, , drop = FALSE] else values[rows]
  strata <- attr(problem$y, "strata")
  given <- intersect(c("x", "y", "weights", "offset"), names(problem))
  problem[given] <- lapply(problem[given], take)
  attr(problem$y, "strata") <- strata[rows]
  problem
}

all_coefficients <- function(fit, ...) unname(unlist(oracle_solutions(fit, ...)))

# A metric that is forced still gives way where it fails, so this also checks that it did not.
expect_served_by <- function(metric, problem, grid) {
  withr::local_options(interpolasso.engines = stats::setNames(TRUE, metric))
  fit <- fit_problem(c(problem, grid))
  testthat::expect_identical(grep("_metric$", fit$work$engines, value = TRUE), metric)
  do.call(expect_stationary, c(list(fit), problem))
}
