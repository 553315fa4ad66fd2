# The measures of cross-validation in plain R. `eta` is n by K, and `problem` is one of
# family_problems().

as_surv <- function(y) do.call(survival::Surv, unname(as.data.frame(y[, , drop = FALSE])))

# Twice the negative log partial likelihood, with `eta` held fixed.
cox_misfit <- function(problem, eta) {
  data <- data.frame(eta, stratum = attr(problem$y, "strata") %||% 1, w = problem$weights %||% 1)
  data$y <- as_surv(problem$y)
  formula <- stats::as.formula("y ~ offset(eta) + strata(stratum)", asNamespace("survival"))
  arguments <- list(formula, data, weights = data$w, ties = problem$cox.ties %||% "efron")
  -2 * do.call(survival::coxph, c(arguments, robust = FALSE))$loglik
}

oracle_ranking <- function(problem, eta, measure) {
  data <- data.frame(eta = c(eta), w = problem$weights %||% 1)
  data$y <- if (measure == "C") as_surv(problem$y) else problem$y
  survival::concordance(y ~ eta, data, weights = data$w, reverse = measure == "C")$concordance
}

oracle_row_losses <- function(problem, eta, measure) {
  family <- problem$family
  y <- problem$y
  if (identical(family, "poisson")) family <- poisson()
  mean <- if (inherits(family, "family")) family$linkinv(eta) else eta
  by_class <- identical(family, "binomial") || identical(family, "multinomial")
  if (by_class) {
    odds <- exp(if (ncol(eta) == 1) cbind(0, eta) else eta)
    mean <- odds / rowSums(odds)
    y <- col(mean) == if (is.factor(y)) as.integer(y) else y + 1
  }
  size <- as.matrix(abs(y - mean))
  switch(measure,
    mse = rowSums(size^2),
    mae = rowSums(size),
    class = if (by_class) !y[cbind(seq_len(nrow(y)), max.col(mean, "first"))] else size > 0.5,
    deviance = if (by_class) {
      -2 * log(pmin(pmax(rowSums(y * mean), 1e-5), 1 - 1e-5))
    } else if (inherits(family, "huber_family")) {
      ifelse(size <= family$k, size^2, 2 * family$k * size - family$k^2)
    } else {
      family$dev.resids(y, c(mean), rep(1, length(y)))
    }
  )
}

# Any measure but Cox's deviance.
oracle_measure <- function(problem, eta, measure) {
  if (measure %in% c("auc", "C")) {
    return(oracle_ranking(problem, eta, measure))
  }
  losses <- c(oracle_row_losses(problem, eta, measure))
  weighted.mean(losses, problem$weights %||% rep(1, length(losses)))
}

# For each solution, the n by K linear predictors of a problem's rows.
problem_predictors <- function(fit, problem, ...) {
  eta <- predict(fit, problem$x, newoffset = problem$offset, ...)
  lapply(asplit(eta, length(dim(eta))), function(own) matrix(own, nrow(problem$x)))
}

with_weights_and_offset <- function(problem) {
  n <- nrow(problem$x)
  offset <- drop(matrix(rnorm(n * predictors_of(problem), sd = 0.2), n))
  c(problem, list(weights = runif(n, 0.5, 2), offset = offset))
}

cv_problem <- function(problem, ...) do.call(cv_lasso, c(problem, list(...)))
