# The cross-validation of data in memory or on disk. `membership` gives each row's fold, from 1 up,
# or 0 for none. A fold is a list of that `number`, and of any `penalty_factor` of its own.

# The draw of cv.glmnet().
random_folds <- function(count, n) sample(rep_len(seq_len(min(count, n)), n))

fold_membership <- function(foldid, n) {
  foldid <- one_per_row(foldid, "foldid", n)
  if (!is.atomic(foldid)) abort_input("`foldid` must be a vector, not ", describe(foldid), ".")
  if (anyNA(foldid)) refuse_row(foldid, "foldid", which(is.na(foldid))[1])
  # Most labels are such numbers already, and matching takes several times their memory.
  numbered <- is.integer(foldid) && min(foldid) == 1 && max(foldid) <= n
  if (!numbered || !all(tabulate(foldid) > 0)) foldid <- match(foldid, unique(foldid))
  if (max(foldid) < 2) abort_input("Cross-validation needs two folds or more, but there is one.")
  foldid
}

# `x` and `y` are as the user gave them.
new_folds <- function(membership, fit, x, y, exclude) {
  if (fit$family$name == "gaussian") y <- fit$data$y
  lapply(seq_len(max(membership)), function(number) {
    if (!is.function(exclude)) {
      return(list(number = number))
    }
    rows <- which(membership != number)
    own <- excluded_columns(
      exclude, fit$layout, unshared(x)[rows, , drop = FALSE],
      if (is.data.frame(y)) y[rows, , drop = FALSE] else take_rows(y, rows), fit$data$weights[rows]
    )
    factors <- penalty_factors(fit$settings, fit$layout$p, own)
    list(number = number, penalty_factor = factors %||% rep(1, fit$layout$p))
  })
}

# As cross_validate(). With `keep` the `predictions` are one matrix, in the order of the rows.
cross_validate_rows <- function(fit, folds, membership, rule, keep, may_grow, threads) {
  input <- stored_input(fit, "Cross-validation")
  problem <- fold_problem(input, fit)
  measure <- core_measure(rule$measure$name, input$family, rule$grouped)
  scoring <- list(measure = measure, gamma = rule$gamma, keep = keep)
  score <- function(folds, lambda, fit) {
    columns <- length(fit$lambda) * length(rule$gamma) * problem$model$predictors
    # C++ and R each hold the predictions by fold, and then R by row.
    if (keep) require_memory(3 * input$n * columns, "`keep = TRUE`")
    options <- c(list(lambda = lambda, may_grow = may_grow), problem$options)
    solve_folds(folds, input$x, problem$y, membership, options, problem$model, scoring, threads)
  }
  extend <- function(known, lambda) {
    whole <- if (!"fold_rows" %in% known$work$engines) known$folds[[1]]$whole
    extend_path(known$fit, input, lambda, whole, threads)
  }
  found <- cross_validate(fit, folds, score, if (may_grow) extend, rule)
  if (keep) {
    found$predictions <- row_predictions(found$predictions, membership)
    if (!is.null(problem$left_out)) found$predictions <- found$predictions + problem$left_out
    rownames(found$predictions) <- dimnames(input$x)[[1]]
  }
  found
}

# The `y`, `options` and `model` of cv_lasso_cpp(). The Gaussian solver takes y less the offset,
# which its predictions have then `left_out`.
fold_problem <- function(input, fit) {
  problem <- core_problem(input, fit$settings, fit$standardize)
  problem$model <- list(
    spec = problem$spec, predictors = predictor_count(input$family),
    maxp = fit$settings[["maxp"]] %||% Inf, plain = is_one_quadratic(input$family, fit$settings)
  )
  if (problem$model$plain) {
    problem$y <- input$target
    problem$left_out <- input$offset
    problem$options$offset <- NULL
  }
  problem
}

# Each worker gets one share of the folds, so that it can run them on threads.
solve_folds <- function(folds, ...) {
  workers <- plan_workers()
  if (workers == 0) {
    progress <- progress_reporter("Cross-validation")
    return(solve_fold_share(folds, ..., progress = progress))
  }
  count <- min(workers, length(folds))
  shares <- split(folds, sort(rep_len(seq_len(count), length(folds))))
  unlist(map_jobs(shares, solve_fold_share, ...), recursive = FALSE, use.names = FALSE)
}

solve_fold_share <- function(folds, ..., progress = NULL) {
  call_core(cv_lasso_cpp(folds, ..., progress))
}

row_predictions <- function(by_fold, membership) {
  rows <- split(seq_along(membership), factor(membership, seq_along(by_fold)))
  predictions <- matrix(NA_real_, length(membership), ncol(by_fold[[1]]))
  for (k in seq_along(by_fold)) {
    predictions[rows[[k]], ] <- if (anyNA(by_fold[[k]])) nan_as_na(by_fold[[k]]) else by_fold[[k]]
  }
  predictions
}

# `whole` is NULL or the summary of all rows, on which the path takes less time and memory.
extend_path <- function(fit, input, lambda, whole, threads) {
  grid <- list(lambda = lambda, dfmax = fit$settings$dfmax, start = warm_start(fit, lambda[1]))
  more <- if (!is.null(whole)) {
    options <- c(grid, solver_options(input, fit$settings, fit$standardize))
    options$weights <- NULL
    call_core(summarised_path_cpp(whole, input$n, input$p, options, threads))
  } else {
    solve_lasso(input, fit$settings, fit$standardize, grid, threads)
  }
  more$work <- total_work(list(fit$work, more$work))
  path <- join_paths(stored_path(fit), more)
  longer <- new_lasso_path(path, input, fit$settings, fit$standardize, fit$call)
  with_refits(longer, path, input, threads)
}
