# What ridge, gradient descent and the minimum l2-norm fit share.

spectral_problem <- function(input, standardize, threads = getOption("interpolasso.threads", 1)) {
  list(
    x = input$x, y = input$target, weights = input$weights, standardize = standardize,
    intercept = input$intercept, threads = check_threads(threads)
  )
}

min_l2_norm <- function(input, standardize, threads) {
  progress <- progress_reporter("Minimum l2-norm fit")
  found <- call_core(min_l2_norm_cpp(spectral_problem(input, standardize, threads), progress))
  found$solutions$beta <- c(found$solutions$beta)
  c(found$solutions, found["interpolates"])
}

# `plan` is list(s) for ridge at each lambda in `s`, or the integer length of its default grid. For
# gradient descent it is a function, which takes the nonzero eigenvalues of X'X / n and returns the
# numbers of steps and their rate as list(s, rate).
solve_spectral_path <- function(input, standardize, threads, plan, keep_data) {
  problem <- spectral_problem(input, standardize, threads)
  progress <- progress_reporter("Path")
  call_core(spectral_path_cpp(problem, plan, !from_stream(input), keep_data, progress))
}

# Where huge coefficients cancel, the residuals depend on the order of the sums. The deviance is
# then taken from those that residuals() gives.
spectral_mean_squares <- function(found, input) {
  if (found$rounding <= 1e-10 * sqrt(found$null)) {
    return(found$mse)
  }
  weights <- relative_weights(input$weights) %||% rep(1, input$n)
  solutions <- found$solutions
  # The runs are those of scores_cpp() (kPredictedTogether), so its sums are the same.
  runs <- split(seq_along(found$s), (seq_along(found$s) - 1) %/% 24)
  unlist(use.names = FALSE, lapply(runs, function(run) {
    fitted <- scores_cpp(input$x, solutions$a0[run], solutions$beta[, run, drop = FALSE], NULL)
    colSums(weights * (input$target - fitted)^2) / sum(weights)
  }))
}

# `own` holds the fields that only one kind of path has.
new_spectral_path <- function(found, own, class, input, call, standardize, keep_data) {
  labels <- step_labels(length(found$s))
  fields <- c(own, list(
    a0 = `names<-`(found$solutions$a0, labels),
    beta = `dimnames<-`(found$solutions$beta, list(column_names(input$layout), labels)),
    df = found$df, decomposition = found$decomposition
  ), found$solutions[c("kkt", "rank", "work")])
  deviance <- deviance_fields(call_core(spectral_mean_squares(found, input)), found$null, input)
  new_fit(c(fields, deviance), c(class, "interpolasso_path"), input, call, standardize, keep_data)
}

solve_spectral_at <- function(fit, s, grid) {
  at <- match(signif(s, 13), signif(grid, 13))
  if (!anyNA(at)) {
    return(list(a0 = unname(fit$a0[at]), beta = fit$beta[, at, drop = FALSE]))
  }
  problem <- spectral_problem(stored_input(fit, "A value of `s` off the grid"), fit$standardize)
  progress <- progress_reporter("Path")
  filter <- list(s = s, rate = fit[["rate"]])
  call_core(solve_spectral_cpp(problem, fit$decomposition, filter, progress))
}
