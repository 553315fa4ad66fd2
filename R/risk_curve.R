#' Asymptotic risk against p/n
#'
#' `risk_curve()` gives the asymptotic risk of the Lasso and of ridge regression, and at
#' `lambda = 0` that of the minimum \eqn{\ell_1}{l1}- and \eqn{\ell_2}{l2}-norm fits. The risk is
#' the squared error in predicting a new response, noise included. `turning_points()` finds the
#' curve's local minima and maxima.
#'
#' @param model A model from [linear_model()] or [sparse_model()]. `risk_curve()` also takes a list
#'   of them, and its names label the curves.
#' @param p_over_n A numeric vector of ratios \eqn{p/n}, between 1e-100 and 1e100.
#' @param estimator `"l1"` or `"l2"`. `risk_curve()` also takes both.
#' @param lambda A numeric vector of penalties on the theory's scale (see [convert_lambda()]), or
#'   `"optimal"` for the best one at each ratio. `turning_points()` takes one.
#' @param range Two numbers: the ratios between which to search.
#' @return A data frame, which has [plot methods][plot.interpolasso_theory].
#'
#'   `risk_curve()` has a row for each combination of its arguments, with the columns `p_over_n`,
#'   `estimator`, `lambda` and `risk`, and `model` if it was given a list.
#'
#'   `turning_points()` has the columns `p_over_n`, `risk` and `type` (`"minimum"` or
#'   `"maximum"`). The infinite peak that `lambda = 0` has at \eqn{p/n = 1} is not listed.
#' @inherit state_evolution references
#' @references Hastie, T., Montanari, A., Rosset, S. and Tibshirani, R. J. (2019). Surprises in
#'   high-dimensional ridgeless least squares interpolation. arXiv:1903.08560.
#' @seealso [simulate_risk()] for the same curve by experiment.
#' @examples
#' model <- sparse_model(eps = 0.01, snr = 2)
#' plot(risk_curve(model))
#' turning_points(model)
#' risk_curve(model, c(0.5, 2, 10), estimator = c("l1", "l2"), lambda = "optimal")
#' @export
risk_curve <- function(model, p_over_n = 10^seq(-2, 3, length.out = 501), estimator = "l1",
                       lambda = 0) {
  cases <- cross_cases(
    p_over_n = check_ratios(p_over_n, "p_over_n"), lambda = check_curve_lambda(lambda),
    estimator = check_choice(estimator, "estimator", c("l1", "l2"), several = TRUE)
  )
  several <- is.list(model) && !is.object(model) && length(model) > 0
  models <- lapply(if (several) model else list(model), check_model)
  table <- do.call(rbind, lapply(models, function(model) {
    call_core(risk_curve_cpp(
      model, cases$p_over_n, cases$estimator, cases$lambda, progress_reporter("Risk curve")
    ))
  }))
  columns <- c(
    lapply(cases[c("p_over_n", "estimator")], rep, length(models)),
    matrix_columns(table, c("lambda", "risk"))
  )
  if (several) {
    given <- names(models) %||% character(length(models))
    labels <- ifelse(is_blank(given), vapply(models, format, character(1)), given)
    names(models) <- make.unique(labels, sep = " ")
    columns$model <- rep(names(models), each = length(cases$lambda))
  }
  theory_table(columns, "risk_curve", models = models, optimal = anyNA(cases$lambda))
}

#' @rdname risk_curve
#' @export
turning_points <- function(model, estimator = "l1", lambda = 0, range = c(1e-6, 1e12)) {
  estimator <- check_choice(estimator, "estimator", c("l1", "l2"))
  penalty <- check_curve_lambda(lambda)
  if (length(penalty) != 1) abort_input("`lambda` must be one number, not ", describe(lambda), ".")
  range <- check_ratios(range, "range")
  if (length(range) != 2 || range[1] >= range[2]) {
    abort_input("`range` must be two increasing ratios.")
  }
  table <- call_core(turning_points_cpp(
    check_model(model), estimator, penalty, range[1], range[2], progress_reporter("Turning points")
  ))
  type <- c("maximum", "minimum")[table[, 3] + 1]
  theory_table(
    c(matrix_columns(table, c("p_over_n", "risk")), list(type = type)), "turning_points",
    curve = list(model = model, estimator = estimator, lambda = lambda)
  )
}

# NA stands for the best lambda.
check_curve_lambda <- function(lambda) {
  if (!is.character(lambda)) {
    return(check_scales(lambda, "lambda"))
  }
  check_choice(lambda, "lambda", "optimal")
  NA_real_
}
