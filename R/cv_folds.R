# The cross-validation of data in memory or on disk. `membership` gives each row's fold, from 1 up.
# A fold is a list of that `number`, and of its own `penalty_factor` and `start` for the solver.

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

# Returns the `fit` on its final grid, its `errors`, the folds' `work`, and with `flags$keep` the
# held-out `predictions`.
cross_validate <- function(fit, folds, membership, measure, flags, may_grow, threads) {
  input <- stored_input(fit, "Cross-validation")
  options <- solver_options(input, fit$settings, fit$standardize)
  assess <- function(fit, lambda, known) {
    # C++ and R each hold the predictions by fold, and then R by row.
    if (flags$keep) require_memory(3 * input$n * length(fit$lambda), "`keep = TRUE`")
    solved <- solve_folds(
      known$folds, input$x, input$target, membership, c(list(lambda = lambda), options), measure,
      flags$keep, threads
    )
    by_fold <- function(name) do.call(rbind, lapply(solved, `[[`, name))
    mean <- cbind(known$mean, by_fold("mean"))
    variance <- cbind(known$variance, by_fold("variance"))
    weight <- drop(by_fold("weight"))
    rows <- sum(by_fold("rows"))
    # As in glmnet, folds of under 3 rows on average have means too rough to be the units.
    grouped <- flags$grouped && rows >= 3 * sum(weight > 0)
    errors <- if (grouped) fold_errors(mean, weight) else fold_errors(mean, weight, variance, rows)
    list(
      fit = fit, errors = errors, mean = mean, variance = variance,
      predictions = if (flags$keep) cbind(known$predictions, row_predictions(solved, membership)),
      work = total_work(c(list(known$work), lapply(solved, `[[`, "work"))),
      folds = Map(function(fold, last) `[[<-`(fold, "start", last$start), known$folds, solved)
    )
  }
  found <- assess(fit, fit$lambda, list(folds = folds))
  if (may_grow) {
    summarised <- !"fold_rows" %in% found$work$engines
    found <- grow_grid(found, function(known, lambda) {
      assess(extend_path(known$fit, input, lambda, summarised, threads), lambda, known)
    })
  }
  if (flags$keep) {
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

row_predictions <- function(solved, membership) {
  rows <- split(seq_along(membership), membership)
  predictions <- matrix(0, length(membership), ncol(solved[[1]]$predictions))
  for (k in seq_along(solved)) predictions[rows[[k]], ] <- solved[[k]]$predictions
  predictions
}

total_work <- function(logs) {
  all_of <- function(name) unlist(lapply(logs, `[[`, name))
  list(
    engines = unique(all_of("engines")), pivots = sum(all_of("pivots")),
    passes = sum(all_of("passes"))
  )
}

# `mean` has a row of mean losses for each fold. The standard error is that of the folds that have
# weight or, given the `variance` within them, that of a number of single rows.
fold_errors <- function(mean, weight, variance = 0, units = sum(weight > 0)) {
  share <- proportions(weight)
  cvm <- colSums(share * mean)
  spread <- colSums(share * ((mean - rep(cvm, each = nrow(mean)))^2 + variance))
  list(cvm = unname(cvm), cvsd = unname(sqrt(spread / (units - 1))))
}

# Where all folds were `summarised`, so can the whole be, which takes less time and memory.
extend_path <- function(fit, input, lambda, summarised, threads) {
  grid <- list(lambda = lambda, dfmax = fit$settings$dfmax, start = warm_start(fit, lambda[1]))
  more <- if (summarised) {
    options <- c(grid, solver_options(input, fit$settings, fit$standardize))
    call_core(summarised_path_cpp(input$x, input$target, options, threads))
  } else {
    solve_lasso(input, fit$settings, fit$standardize, grid, threads)
  }
  more$work <- total_work(list(fit$work, more$work))
  path <- stored_path(fit)
  path$mean_square <- fit$mean_square
  new_lasso_path(join_paths(path, more), input, fit$settings, fit$standardize, fit$call)
}
