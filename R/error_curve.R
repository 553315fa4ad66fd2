#' Training and test error along a path
#'
#' Gives the mean squared error at each lambda of a Lasso or ridge path, or at each number of steps
#' of gradient descent.
#'
#' @inheritParams plot.lasso_path
#' @param fit A Gaussian fit from [lasso_path()] or [cv_lasso()], or one from [ridge_path()] or
#'   [gd_path()].
#' @param x Test rows: a matrix or data frame with the fit's columns, or a held-out [row_stream()].
#'   For `plot()`, an error curve.
#' @param y,weights,offset Numeric vectors with a value for each test row.
#' @param data For a formula fit, a data frame of test rows, in place of `x` and `y`.
#' @param s A numeric vector of values of lambda or of steps. The default is the fit's grid.
#' @param object An error curve.
#' @return A data frame of class `"error_curve"`, with `lambda` or `steps` and those errors that can
#'   be had: `train` if the fit has its data or its stream, `loo` on a ridge path's own grid, and
#'   `test` if there are test rows. Its plot marks the least test error, or else the least `loo`.
#'   The attribute `omitted` counts the test rows dropped for missing values, and is printed.
#' @examples
#' fit <- ridge_path(mpg ~ ., mtcars[1:16, ])
#' errors <- error_curve(fit, data = mtcars[17:32, ])
#' errors[which.min(errors$test), ]
#' plot(errors)
#' @export
error_curve <- function(fit, x = NULL, y = NULL, weights = NULL, offset = NULL, data = NULL,
                        s = NULL) {
  if (inherits(fit, "cv_lasso")) fit <- fit$glmnet.fit
  if (!is_path(fit)) {
    abort_input("`fit` must be a Lasso, ridge or gradient descent path, not ", describe(fit), ".")
  }
  require_gaussian("error_curve()", fit_family(check_format(fit)))
  if (!inherits(x, "row_stream")) data <- given_data(fit$layout, x, y, data)
  weights <- row_argument(substitute(weights), weights, data, parent.frame())
  offset <- row_argument(substitute(offset), offset, data, parent.frame())
  test <- test_rows(fit, x, y, weights, offset, data)
  found <- solutions(fit, s)
  curve <- as.list(fit_overview(fit)$table[1])
  if (!is.null(s)) curve[[1]] <- as.double(s)
  train <- if (!is.null(fit[["stream"]])) {
    stream_rows(fit$stream, fit$layout)
  } else if (!is.null(fit[["data"]])) {
    fit_data(fit, "The training error")
  }
  if (!is.null(train)) curve$train <- mean_squared_error(found, train)
  if (is.null(s)) curve$loo <- fit[["loo"]]
  if (!is.null(test)) curve$test <- mean_squared_error(found, test)
  if (length(curve) == 1) fit_data(fit, "Without test rows, `error_curve()`")
  result_table(curve, "error_curve", omitted = test$omitted)
}

#' @export
print.error_curve <- function(x, ...) {
  check_dots_among(c("row.names", names(formals(print.default))), ...)
  NextMethod()
  omitted <- attr(x, "omitted") %||% 0
  if (omitted > 0) cat("Test rows:", omitted_note(omitted), fill = TRUE)
  invisible(x)
}

test_rows <- function(fit, x, y, weights, offset, data) {
  given <- list(y = y, weights = weights, offset = offset, data = data)
  given <- names(Filter(Negate(is.null), given))
  if (inherits(x, "row_stream")) {
    if (length(given) > 0) refuse_for_stream(given[1])
    check_same_offset(fit$offset, check_has_rows(x)$offset, "The fit", "the stream")
    return(c(stream_rows(x, fit$layout), omitted = omitted_count(x)))
  }
  if (is.null(x) && length(given) == 0) {
    return(NULL)
  }
  if (is.null(data) && (is.null(x) || is.null(y))) abort_input("Test rows need both `x` and `y`.")
  rows <- more_rows(fit$layout, x, y, weights, offset, data)
  if (length(rows$y) == 0) abort_input("There are no test rows.")
  as_weights(rows$weights, length(rows$y))
  if (!is.list(rows$x)) check_finite(rows$x)
  check_same_offset(fit$offset, !is.null(rows$offset), "The fit", "the test data")
  rows
}

# `found` is from solutions(), and `rows` from more_rows() or stream_rows().
mean_squared_error <- function(found, rows) {
  residuals <- function(x, y, a0) y - call_core(scores_cpp(x, a0, found$beta, rows[["columns"]]))
  if (!is.null(rows$mean)) {
    last <- length(rows$mean)
    spread <- residuals(rows$factor, rows$factor[, last], 0 * found$a0)
    return(colSums(spread^2) + drop(residuals(t(rows$mean), rows$mean[last], found$a0))^2)
  }
  squares <- residuals(rows$x, rows$y - (rows$offset %||% 0), found$a0)^2
  weights <- relative_weights(weights_of(rows))
  colSums(weights * squares) / sum(weights)
}

#' @rdname error_curve
#' @export
plot.error_curve <- function(x, sign.lambda = -1, ...) {
  draw_figure(error_figure(x, sign.lambda), ...)
}

#' @rdname error_curve
#' @exportS3Method ggplot2::autoplot
autoplot.error_curve <- function(object, sign.lambda = -1, ...) {
  ggplot_figure(error_figure(object, sign.lambda), ...)
}

error_figure <- function(curve, sign.lambda) {
  check_format(curve)
  labels <- c(train = "Training", loo = "Leave-one-out", test = "Test")
  kinds <- intersect(names(labels), names(curve))
  if (length(kinds) == 0 || !names(curve)[1] %in% c("lambda", "steps")) {
    abort_input("An error curve needs `lambda` or `steps` as its first column, and an error.")
  }
  curve <- curve[order(curve[[1]]), ]
  axis <- grid_axis(curve, sign.lambda)
  errors <- as.matrix(curve[kinds])
  best <- if (!identical(kinds, "train")) which.min(errors[, length(kinds)])
  draw <- if (nrow(errors) > 1) layer_lines else layer_points
  figure(
    axis$zero, draw(axis$at[row(errors)], errors, group = labels[kinds][col(errors)]),
    layer_points(axis$at[best], unname(errors[best, length(kinds)]), colour = "black"),
    xlab = axis$label, ylab = "Mean squared error"
  )
}
