# The work of cross-validation. A fold is a list of the `rows` that it holds out, and of its own
# `penalty_factor` and `start` for the solver.

new_folds <- function(held_out, fit, x, exclude) {
  weights <- fit$data$weights
  lapply(held_out, function(rows) {
    if (!is.null(weights) && all(weights[-rows] == 0)) {
      abort_input("One fold holds all the rows whose `weights` are above 0.")
    }
    if (!is.function(exclude)) {
      return(list(rows = rows))
    }
    own <- excluded_columns(
      exclude, fit$layout, unshared(x)[-rows, , drop = FALSE], fit$data$y[-rows], weights[-rows]
    )
    factors <- penalty_factors(fit$settings, fit$layout$p, own)
    list(rows = rows, penalty_factor = factors %||% rep(1, fit$layout$p))
  })
}

# Returns the `fit` on its final grid, the held-out `predictions`, and their `errors`.
cross_validate <- function(fit, folds, measure, grouped, may_grow, threads) {
  input <- stored_input(fit, "Cross-validation")
  options <- solver_options(input, fit$settings, fit$standardize)
  lambda <- fit$lambda
  predictions <- NULL
  repeat {
    solved <- solve_folds(input, c(list(lambda = lambda), options), folds, check_threads(threads))
    predictions <- cbind(predictions, held_out_predictions(solved, folds, input$offset))
    errors <- fold_errors(input$y - predictions, input$weights, folds, measure, grouped)
    if (!may_grow || !wants_longer_grid(fit, errors$cvm)) break
    known <- length(fit$lambda)
    fit <- extend_path(fit, input, next_lambdas(fit$lambda), threads)
    lambda <- fit$lambda[-seq_len(known)]
    folds <- Map(function(fold, last) `[[<-`(fold, "start", last$start), folds, solved)
  }
  dimnames(predictions) <- list(dimnames(input$x)[[1]], names(fit$a0))
  list(fit = fit, predictions = predictions, errors = errors)
}

# Each worker gets one share of the folds, so that it can run them on threads.
solve_folds <- function(input, options, folds, threads) {
  workers <- plan_workers()
  if (workers == 0) {
    progress <- progress_reporter("Cross-validation")
    return(solve_fold_share(folds, input$x, input$target, options, threads, progress))
  }
  count <- min(workers, length(folds))
  shares <- split(folds, sort(rep_len(seq_len(count), length(folds))))
  solved <- map_jobs(shares, solve_fold_share, input$x, input$target, options, threads)
  unlist(solved, recursive = FALSE, use.names = FALSE)
}

solve_fold_share <- function(folds, x, y, options, threads, progress = NULL) {
  call_core(cv_lasso_cpp(x, y, options, folds, threads, progress))
}

held_out_predictions <- function(solved, folds, offset) {
  rows <- unlist(lapply(folds, `[[`, "rows"))
  predictions <- do.call(rbind, lapply(solved, `[[`, "predictions"))[order(rows), , drop = FALSE]
  if (is.null(offset)) predictions else predictions + offset
}

fold_errors <- function(residuals, weights, folds, measure, grouped) {
  loss <- if (measure == "mae") abs(residuals) else residuals^2
  weights <- weights %||% rep(1, nrow(loss))
  if (grouped && nrow(loss) >= 3 * length(folds)) {
    rows <- lapply(folds, `[[`, "rows")
    fold <- rep(seq_along(rows), lengths(rows))[order(unlist(rows))]
    loss <- rowsum(weights * loss, fold)
    weights <- drop(rowsum(weights, fold))
    loss <- loss / ifelse(weights > 0, weights, 1)
  }
  weights <- weights / sum(weights)
  cvm <- unname(colSums(weights * loss))
  spread <- unname(colSums(weights * (loss - rep(cvm, each = nrow(loss)))^2))
  list(cvm = cvm, cvsd = sqrt(spread / (nrow(loss) - 1)))
}

wants_longer_grid <- function(fit, cvm) {
  last <- length(cvm)
  cut <- fit$df[last] > (fit$settings$dfmax %||% Inf) || !is.null(fit$settings$pmax)
  which.min(cvm) == last && fit$lambda[last] > 0 && !cut
}

# The next factor of ten, at the grid's own spacing.
next_lambdas <- function(lambda) {
  smallest <- 1e-6 * lambda[1]
  last <- lambda[length(lambda)]
  step <- if (length(lambda) > 1) last / lambda[length(lambda) - 1] else 0.1
  count <- min(ceiling(-1 / log10(step) - 1e-6), 100)
  more <- last * min(step, 0.1^(1 / count))^seq_len(count)
  if (more[count] > 1.01 * smallest) more else c(more[more > 0.99 * smallest], 0)
}

extend_path <- function(fit, input, lambda, threads) {
  grid <- list(lambda = lambda, dfmax = fit$settings$dfmax, start = warm_start(fit, lambda[1]))
  more <- solve_lasso(input, fit$settings, fit$standardize, grid, threads)
  path <- stored_path(fit)
  path$mean_square <- fit$mean_square
  new_lasso_path(join_paths(path, more), input, fit$settings, fit$standardize, fit$call)
}
