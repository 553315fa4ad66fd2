#' The knots of a Lasso path
#'
#' The Lasso's coefficients are linear in lambda between knots, at each of which a column enters or
#' leaves. The knots are found exactly from the fit's data, and do not depend on its grid.
#'
#' @param Fn A Gaussian fit from [lasso_path()] or [cv_lasso()] with `alpha = 1` and no groups, or
#'   one from [min_norm()] with `norm = "l1"`.
#' @param threads The number of threads.
#' @param ... Must be empty.
#' @return A data frame with a row for each event, from the first down to the fit's smallest lambda:
#'   its `lambda`, the `variable`'s name, and the `action`, which is `"enter"` or `"leave"`.
#' @examples
#' fit <- lasso_path(mpg ~ ., mtcars)
#' knots(fit)
#' @importFrom stats knots
#' @export
knots.lasso_path <- function(Fn, # nolint: object_name_linter. The generic's name.
                             threads = getOption("interpolasso.threads", 1), ...) {
  check_format(Fn)
  check_no_dots(...)
  require_gaussian("knots()", fit_family(Fn), Fn$settings)
  if (!identical(Fn$settings$alpha, 1)) {
    abort_input("Knots need a pure l1 penalty, since no other path is piecewise linear.")
  }
  input <- stored_input(Fn, "`knots()`")
  found <- call_core(lasso_knots_cpp(
    input$x, input$target, solver_options(input, Fn$settings, Fn$standardize),
    min(Fn[["lambda"]] %||% 0), check_threads(threads), progress_reporter("Knots", environment())
  ))
  data.frame(
    lambda = found$lambda, variable = column_names(Fn$layout)[found$column],
    action = c("leave", "enter")[found$enters + 1]
  )
}

#' @rdname knots.lasso_path
#' @export
knots.min_norm <- knots.lasso_path
