#' Fit and cross-validate from streams
#'
#' A fit from a [row_stream()] is the fit to all its rows, with the weights that `decay` has left
#' them. Its cost does not depend on their number. It holds the stream, so it is exact at any `s`,
#' and a Lasso has its certificate and its knots.
#'
#' The rows themselves are gone. So the fit has no fitted values or residuals, ridge has no `loo`,
#' and `min_norm()` has no `dual`. To choose lambda, deal the rows into several streams and give the
#' list to `cv_lasso()`, which holds out each in turn. [error_curve()] gives the error of any path
#' on a held-out stream.
#'
#' @param x A stream. For `cv_lasso()`, a list of two or more without decay, one for each fold.
#' @param intercept Whether to fit an intercept. The default is that of the stream's formula, or
#'   else that of the default method.
#' @param lambda,lambda.min.ratio,threads As in [lasso_path()].
#' @param relax,gamma As in [cv_lasso()].
#' @param type.measure Must be `"mse"`, which is all that a stream can measure.
#' @param ... Other arguments of the default method, or for `cv_lasso()` of [lasso_path()]. Weights
#'   and offsets go to [add_rows()][add_rows.row_stream()] instead, and `exclude` cannot be a
#'   function.
#' @return As for the default method.
#' @examples
#' folds <- lapply(split(mtcars, rep(1:4, 8)), function(rows) add_rows(row_stream(), mpg ~ ., rows))
#' cv <- cv_lasso(folds)
#' coef(cv, s = "lambda.min")
#'
#' fit <- ridge_path(merge(folds[[1]], folds[[2]], folds[[3]]))
#' plot(error_curve(fit, folds[[4]]))
#' @name stream_fits
NULL

#' @rdname stream_fits
#' @export
lasso_path.row_stream <- function(x, lambda = NULL, ..., lambda.min.ratio = NULL,
                                  intercept = NULL) {
  if (is_family_argument(lambda) && !identical(lambda, "gaussian")) {
    require_gaussian("row_stream()", as_family(lambda))
    abort_input("`family` must be named for a stream, whose second argument is `lambda`.")
  }
  ratio <- lambda.min.ratio %||% default_lambda_ratio_cpp(check_has_rows(x)$nobs, x$layout$p)
  fit_stream(
    lasso_path.default, x, match.call(), stream_intercept(x, intercept, TRUE),
    lambda = lambda, lambda.min.ratio = ratio, ...
  )
}

#' @rdname stream_fits
#' @export
ridge_path.row_stream <- function(x, ..., intercept = NULL) {
  fit_stream(ridge_path.default, x, match.call(), stream_intercept(x, intercept, TRUE), ...)
}

#' @rdname stream_fits
#' @export
gd_path.row_stream <- function(x, ..., intercept = NULL) {
  fit_stream(gd_path.default, x, match.call(), stream_intercept(x, intercept, FALSE), ...)
}

#' @rdname stream_fits
#' @export
min_norm.row_stream <- function(x, ..., intercept = NULL) {
  fit_stream(min_norm.default, x, match.call(), stream_intercept(x, intercept, FALSE), ...)
}

check_has_rows <- function(stream) {
  check_format(stream)
  if (stream$nobs == 0) abort_input("The stream has no rows yet.")
  if (stream$summary$weight == 0) abort_input("The stream has no rows with `weights` above 0.")
  stream
}

refuse_for_stream <- function(name) {
  abort_input("`", name, "` does not apply to a stream. Give it to add_rows() with each chunk.")
}

stream_intercept <- function(stream, intercept, default) {
  if (!is.null(intercept)) intercept <- check_flag(intercept, "intercept")
  if (is.null(stream$layout$model)) {
    return(intercept %||% default)
  }
  own <- attr(stream$layout$model$core, "intercept") == 1
  if (!is.null(intercept) && intercept != own) {
    abort_input("The stream's formula decides `intercept`.")
  }
  own
}

# At most p + 2 rows with the stream's covariance. They are left centred where there is an
# intercept, since adding a large mean would round their digits away. The solvers are still told the
# means, which set the size of the rounding errors.
stand_in <- function(stream, intercept) {
  p <- check_has_rows(stream)$layout$p
  require_memory(6 * (p + 1)^2, "A fit from this stream")
  rows <- call_core(stream_stand_in_cpp(stream$summary, p, stream$nobs))
  if (!intercept) rows <- rows + rep(stream$summary$mean, each = nrow(rows))
  x <- `colnames<-`(rows[, seq_len(p), drop = FALSE], stream$layout$names)
  if (intercept) attr(x, "interpolasso_means") <- stream$summary$mean[seq_len(p)]
  list(x = x, y = rows[, p + 1])
}

# For mean_squared_error().
stream_rows <- function(stream, layout) {
  c(stream$summary[c("mean", "factor")], list(columns = stream_columns(stream, layout, "x")))
}

# The body of every method for streams. Calls the default method with the stand-in rows.
fit_stream <- function(.fitter, .stream, .call, .intercept, ...) {
  given <- list(...)
  misplaced <- intersect(names(given), c("y", "weights", "offset"))
  if (length(misplaced) > 0) refuse_for_stream(misplaced[1])
  if (is.function(given[["exclude"]])) {
    abort_input("`exclude` cannot be a function here, since a stream has no rows to give it.")
  }
  rows <- stand_in(.stream, .intercept)
  x <- structure(list(x = rows$x, stream = .stream, call = .call), class = "interpolasso_expanded")
  .fitter(x = x, y = rows$y, intercept = .intercept, ...)
}

# As row_fields(), for a fit from a stream.
stream_fields <- function(input, keep_data) {
  stream <- input$stream
  fields <- list(
    nobs = stream$nobs, offset = stream$offset, na.action = NULL,
    weightless = stream$nobs - weighted_rows(stream), data = NULL
  )
  # A stored decomposition belongs to these very rows, which another machine might round otherwise.
  if (keep_data) fields[c("stream", "stand_in")] <- list(stream, input[c("x", "y")])
  with_omitted(fields, omitted_count(stream))
}

stream_a0 <- function(stream, intercept, beta) {
  zeros <- double(NCOL(beta))
  if (!intercept) {
    return(zeros)
  }
  mean <- stream$summary$mean
  if (is.null(dim(beta))) beta <- matrix(beta)
  mean[length(mean)] - drop(call_core(scores_cpp(t(mean), zeros, beta, NULL)))
}

with_stand_in <- function(fit) {
  fit$data <- fit[["stand_in"]]
  class(fit) <- class(fit)[-1]
  fit
}

#' @export
solve_at.stream_fit <- function(fit, s) {
  found <- solve_at(with_stand_in(fit), s)
  if (!is.null(fit[["stream"]])) found$a0 <- stream_a0(fit$stream, fit$intercept, found$beta)
  found
}

#' @export
knots.stream_fit <- function(Fn, ...) { # nolint: object_name_linter. The generic's name.
  stats::knots(with_stand_in(Fn), ...)
}
