#' Plot a fit
#'
#' A Lasso path is drawn as in glmnet: a line for each column that is ever nonzero, with the number
#' of nonzero coefficients along the top. Lambda = 0 has no logarithm, so it is drawn just past the
#' rest and marked. A single fit is drawn as a spike for each nonzero coefficient, with
#' its name if there are few columns.
#'
#' @param x,object A fit.
#' @param xvar What the horizontal axis shows: `"lambda"` for its logarithm, `"norm"` for the l1
#'   norm of the coefficients, or `"dev"` for the share of the null deviance explained.
#' @param label Whether to name the lines at their ends. Where names would overlap, the larger
#'   coefficient keeps its name.
#' @param sign.lambda -1 plots -log(lambda), as glmnet 5 does, and 1 plots log(lambda).
#' @param ... For `plot()`, graphical parameters: those of [plot.default()], such as `main`,
#'   `xlim`, `col`, `lty`, `pch` and `type`, and those of [par()] that style axes and text. Lines
#'   and groups take the values of a vector in turn. Any other argument is an error.
#' @return `autoplot()` gives a ggplot.
#' @examples
#' fit <- lasso_path(mpg ~ ., mtcars)
#' plot(fit, label = TRUE)
#' plot(fit, xvar = "norm")
#' plot(min_norm(mpg ~ ., mtcars))
#' @export
plot.lasso_path <- function(x, xvar = c("lambda", "norm", "dev"), label = FALSE, sign.lambda = -1,
                            ...) {
  draw_figure(lasso_figure(x, xvar, label, sign.lambda), ...)
}

#' @rdname plot.lasso_path
#' @exportS3Method ggplot2::autoplot
autoplot.lasso_path <- function(object, xvar = c("lambda", "norm", "dev"), label = FALSE,
                                sign.lambda = -1, ...) {
  ggplot_figure(lasso_figure(object, xvar, label, sign.lambda), ...)
}

#' @rdname plot.lasso_path
#' @export
plot.min_norm <- function(x, ...) draw_figure(coefficient_figure(x), ...)

#' @rdname plot.lasso_path
#' @exportS3Method ggplot2::autoplot
autoplot.min_norm <- function(object, ...) ggplot_figure(coefficient_figure(object), ...)

lasso_figure <- function(fit, xvar, label, sign.lambda) {
  check_format(fit)
  axis <- switch(check_choice(xvar, "xvar", c("lambda", "norm", "dev")),
    lambda = log_lambda_axis(fit$lambda, sign.lambda),
    norm = list(at = Matrix::colSums(abs(fit$beta)), label = "L1 norm"),
    dev = list(at = fit$dev.ratio, label = "Share of deviance explained")
  )
  used <- sort(unique(fit$beta@i)) + 1L
  top <- list(at = axis$at, labels = fit$df, title = "Nonzero coefficients")
  path_figure(axis, as.matrix(fit$beta[used, , drop = FALSE]), label, top)
}

path_figure <- function(axis, beta, label, top) {
  draw <- if (ncol(beta) > 1) layer_lines else layer_points
  labels <- if (check_flag(label, "label") && nrow(beta) > 0) end_labels(axis$at, beta)
  figure(
    layer_hlines(0), axis$zero,
    draw(axis$at[col(beta)], c(beta), group = c(row(beta)), legend = FALSE), labels$layer,
    xlab = axis$label, ylab = "Coefficient", xlim = labels$xlim %||% range(axis$at), top = top
  )
}

# The positions `at`, the axis `label`, and a layer that marks where `zero` stands in for log(0).
log_lambda_axis <- function(lambda, sign.lambda) {
  if (!check_number(sign.lambda, "sign.lambda") %in% c(-1, 1)) {
    abort_input("`sign.lambda` must be 1 or -1, not ", sign.lambda, ".")
  }
  logs <- log(lambda)
  span <- if (any(lambda > 0)) range(logs[lambda > 0]) else c(0, 0)
  logs[lambda == 0] <- span[1] - 0.06 * max(diff(span), 1)
  at <- sign.lambda * logs
  list(
    at = at, label = if (sign.lambda < 0) quote(-log(lambda)) else quote(log(lambda)),
    zero = layer_vlines(unique(at[lambda == 0]), "lambda = 0")
  )
}

end_labels <- function(at, beta) {
  last <- beta[, ncol(beta)]
  gap <- diff(range(beta, 0)) / 20
  shown <- Reduce(
    function(kept, j) if (all(abs(last[kept] - last[j]) >= gap)) c(kept, j) else kept,
    order(-abs(last)), integer()
  )
  end <- at[length(at)]
  leftward <- end < at[1]
  room <- diff(range(at)) * min(0.4, 0.03 + 0.017 * max(nchar(rownames(beta)[shown])))
  # Every line keeps a row, so that the names take their lines' colours.
  text <- ifelse(seq_along(last) %in% shown, rownames(beta), "")
  list(
    layer = layer_text(end, unname(last), text, ends = leftward, group = seq_along(last)),
    xlim = range(at, end + if (leftward) -room else room)
  )
}

coefficient_figure <- function(fit) {
  check_format(fit)
  used <- unname(which(fit$beta != 0))
  values <- unname(fit$beta[used])
  p <- length(fit$beta)
  named <- p <= 15 && !is.null(fit$layout$names)
  figure(
    layer_hlines(0), layer_error_bars(used, pmin(values, 0), pmax(values, 0)),
    layer_points(used, values),
    if (named) layer_text(used, values, paste("", names(fit$beta)[used]), colour = "grey20"),
    xlab = "Column", ylab = "Coefficient", xlim = c(1, p + named * max(1, p / 8))
  )
}
