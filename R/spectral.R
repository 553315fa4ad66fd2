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
  list(a0 = found$solutions$a0, beta = c(found$solutions$beta), interpolates = found$interpolates)
}

decompose_problem <- function(problem) {
  progress <- progress_reporter("Decomposition")
  call_core(decompose_cpp(problem, progress))
}

# Ridge at each lambda in `s` or, given a `rate`, gradient descent after each number of steps.
filter_path <- function(problem, decomposition, s, rate = NULL, with_loo = FALSE) {
  progress <- progress_reporter("Path")
  call_core(filter_path_cpp(problem, decomposition, s, rate %||% 0, with_loo, progress))
}

# `own` holds the fields that only one kind of path has.
new_spectral_path <- function(found, own, decomposition, class, input, call, standardize,
                              keep_data) {
  labels <- step_labels(length(found$df))
  fields <- c(own, list(
    a0 = `names<-`(found$solutions$a0, labels),
    beta = `dimnames<-`(found$solutions$beta, list(column_names(input$layout), labels)),
    df = found$df,
    decomposition = if (keep_data) decomposition[c("singular", "vectors", "rotated", "error")]
  ), deviance_fields(found$mse, found$null, input))
  new_fit(fields, c(class, "interpolasso_path"), input, call, standardize, keep_data)
}

solve_spectral_at <- function(fit, s, grid) {
  at <- match(signif(s, 13), signif(grid, 13))
  if (!anyNA(at)) {
    return(list(a0 = unname(fit$a0[at]), beta = fit$beta[, at, drop = FALSE]))
  }
  problem <- spectral_problem(stored_input(fit, "A value of `s` off the grid"), fit$standardize)
  filter_path(problem, fit$decomposition, s, fit[["rate"]])$solutions
}
