# The cross-validation of data in memory or on disk. `membership` gives each row's fold, from 1 up.
# A fold is a list of that `number`, and of any `penalty_factor` of its own.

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

new_folds <- function(membership, fit, x, exclude) {
  lapply(seq_len(max(membership)), function(number) {
    if (!is.function(exclude)) {
      return(list(number = number))
    }
    rows <- which(membership != number)
    own <- excluded_columns(
      exclude, fit$layout, unshared(x)[rows, , drop = FALSE], fit$data$y[rows],
      fit$data$weights[rows]
    )
    factors <- penalty_factors(fit$settings, fit$layout$p, own)
    list(number = number, penalty_factor = factors %||% rep(1, fit$layout$p))
  })
}

# As cross_validate(). With `flags$keep` the `predictions` are in the order of the rows.
cross_validate_rows <- function(fit, folds, membership, measure, flags, may_grow, threads) {
  input <- stored_input(fit, "Cross-validation")
  options <- c(solver_options(input, fit$settings, fit$standardize), may_grow = may_grow)
  score <- function(folds, lambda, fit) {
    # C++ and R each hold the predictions by fold, and then R by row.
    if (flags$keep) require_memory(3 * input$n * length(fit$lambda), "`keep = TRUE`")
    solve_folds(
      folds, input$x, input$target, membership, c(list(lambda = lambda), options), measure,
      flags$keep, threads
    )
  }
  extend <- function(known, lambda) {
    whole <- if (!"fold_rows" %in% known$work$engines) known$folds[[1]]$whole
    extend_path(known$fit, input, lambda, whole, threads)
  }
  found <- cross_validate(fit, folds, score, if (may_grow) extend, flags$grouped)
  if (flags$keep) {
    found$predictions <- row_predictions(found$predictions, membership)
    if (!is.null(input$offset)) found$predictions <- found$predictions + input$offset
    dimnames(found$predictions) <- list(dimnames(input$x)[[1]], names(found$fit$a0))
  }
  found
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
  rows <- split(seq_along(membership), membership)
  predictions <- matrix(0, length(membership), ncol(by_fold[[1]]))
  for (k in seq_along(by_fold)) predictions[rows[[k]], ] <- by_fold[[k]]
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
  path <- stored_path(fit)
  path$mean_square <- fit$mean_square
  new_lasso_path(join_paths(path, more), input, fit$settings, fit$standardize, fit$call)
}
