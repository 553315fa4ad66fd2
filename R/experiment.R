# What simulate_risk() and empirical_risk_curve() share. A plan is the list that C++ reads: the
# estimators and their settings, and the model or the data.

new_plan <- function(estimator, lambda, threads, eigenvalue, ...) {
  estimators <- as_estimators(estimator)
  lambda <- check_scales(lambda, "lambda")
  falling <- sort(unique(lambda), decreasing = TRUE)
  # The fits that are reported, and where each stands among those that are computed.
  own <- vapply(estimators, is.function, NA, USE.NAMES = FALSE)
  before <- cumsum(c(0, ifelse(own, 1, length(falling))))
  fits <- list(
    estimator = rep(names(estimators), ifelse(own, 1, length(lambda))),
    lambda = unlist(lapply(own, function(own) if (own) NA_real_ else lambda)),
    place = unlist(lapply(seq_along(own), function(e) {
      before[e] + if (own[e]) 1 else match(lambda, falling)
    }))
  )
  list(
    estimators = estimators, lambda = falling, fits = fits, computed = max(before),
    threads = check_threads(threads), eigenvalue = check_flag(eigenvalue, "eigenvalue"), ...
  )
}

# A named list of "l1", "l2" and functions.
as_estimators <- function(estimator) {
  estimators <- if (is.function(estimator)) list(estimator) else as.list(estimator)
  if (length(estimators) == 0) abort_input("`estimator` must not be empty.")
  estimators <- lapply(estimators, function(one) {
    if (is.function(one)) one else check_choice(one, "estimator", c("l1", "l2"))
  })
  own <- vapply(estimators, is.function, NA)
  labels <- names(estimators) %||% character(length(own))
  labels[is_blank(labels) | labels %in% c("l1", "l2")] <- "custom"
  labels[!own] <- unlist(estimators[!own])
  stats::setNames(estimators, make.unique(labels, sep = " "))
}

checked_estimator <- function(estimator) {
  force(estimator)
  function(x, y) {
    beta <- estimator(x, y)
    if (isS4(beta) && methods::is(beta, "Matrix")) beta <- as.matrix(beta)
    if (!is.numeric(beta) || !length(beta) %in% (ncol(x) + 0:1)) {
      abort_input(
        "`estimator` must return ", ncol(x), " coefficients, or an intercept and then those, ",
        "but it returned ", describe(beta), "."
      )
    }
    if (!all(is.finite(beta))) {
      abort_input("`estimator` returned a missing or infinite coefficient at p = ", ncol(x), ".")
    }
    as.double(c(if (length(beta) == ncol(x)) 0, beta))
  }
}

# Runs the jobs, a list of vectors, through `core`, here or on the plan's workers. Returns a column
# of scores for each job.
run_experiment <- function(core, jobs, plan, label) {
  plan$kinds <- RNGkind()
  own <- unname(Filter(is.function, c(plan$estimators, plan["design"])))
  deal_jobs(jobs, run_share, core, plan, label = label, functions = own)
}

run_share <- function(jobs, core, plan, progress = NULL) {
  own <- vapply(plan$estimators, is.function, NA)
  plan$estimators[own] <- lapply(plan$estimators[own], checked_estimator)
  plan["design"] <- list(random_design(plan$design, isTRUE(plan$from_pool)))
  plan["seed_r"] <- list(NULL)
  if (any(own) || is.list(plan$design)) {
    plan$threads <- 1L
    plan$seed_r <- function(seed) set_job_seed(seed, plan$kinds)
  }
  keeping_seed(call_core(do.call(core, list(jobs, plan, progress))))
}

# `scores` holds, fastest first, the measures of one fit, the cases and the replicates. Returns the
# columns of the result, in which the cases vary fastest.
summarise_scores <- function(scores, cases, plan) {
  count <- length(cases$n)
  reps <- length(scores) / count / (2 * plan$computed + 1)
  dim(scores) <- c(2 * plan$computed + 1, count, reps)
  means <- rowMeans(scores, dims = 2)
  errors <- sqrt(rowSums((scores - as.vector(means))^2, dims = 2) / (reps - 1) / reps)
  if (reps == 1) errors[] <- NA
  by_fit <- function(table, rows) as.vector(t(table[rows, , drop = FALSE]))
  fits <- plan$fits
  times <- length(fits$place)
  columns <- list(
    p_over_n = rep(cases$p / cases$n, times),
    estimator = rep(fits$estimator, each = count), lambda = rep(fits$lambda, each = count),
    risk = by_fit(means, fits$place), se = by_fit(errors, fits$place),
    train = by_fit(means, plan$computed + fits$place),
    n = rep(as.integer(cases$n), times), p = rep(as.integer(cases$p), times)
  )
  if (plan$eigenvalue) columns$min_eigenvalue <- rep(means[nrow(means), ], times)
  columns
}

check_job_count <- function(count, plan) {
  if (count > .Machine$integer.max) {
    abort("limit", "`reps` times the number of sizes is ", count, ", over the limit of 2^31 - 1.")
  }
  require_memory(count * (8 * plan$computed + 16), "That number of `reps`")
}

wants_eigenvalue <- function(estimator, n, p) {
  "l2" %in% names(as_estimators(estimator)) || (length(n) > 1 && length(p) == 1)
}
