#' Plot a fit
#'
#' A Lasso path is drawn as in glmnet: a line for each column that is ever nonzero, with the number
#' of nonzero coefficients along the top. Lambda = 0 has no logarithm, so it is drawn just past the
#' rest and marked. A single fit is drawn as a spike for each nonzero coefficient, with
#' its name if there are few columns.
#'
#' The columns of a group share a colour. Each class of a multinomial fit, or each response, has a
#' panel, with up to nine on a page.
#'
#' @param x,object A fit.
#' @param xvar What the horizontal axis shows: `"lambda"` for its logarithm, `"norm"` for the l1
#'   norm of the coefficients, or `"dev"` for the share of the null deviance explained.
#' @param label Whether to name the lines at their ends. Where names would overlap, the larger
#'   coefficient keeps its name.
#' @param sign.lambda -1 plots -log(lambda), as glmnet 5 does, and 1 plots log(lambda).
#' @param type.coef `"coef"`, or `"2norm"` for one panel that has the l2 norm of each column's
#'   coefficients over all classes or responses.
#' @param gamma For a relaxed path, one number from 0 to 1: see [predict.interpolasso_fit()].
#'   Solutions that have no refit are left out, with a warning.
#' @param ... For `plot()`, graphical parameters: those of [plot.default()], such as `main`,
#'   `xlim`, `col`, `lty`, `pch` and `type`, and those of [par()] that style axes and text. Lines
#'   and groups take the values of a vector in turn. Any other argument is an error.
#' @return `autoplot()` gives a ggplot.
#' @examples
#' fit <- lasso_path(mpg ~ ., mtcars)
#' plot(fit, label = TRUE)
#' plot(fit, xvar = "norm")
#' plot(lasso_path(Species ~ ., iris, family = "multinomial"), label = TRUE)
#' plot(min_norm(mpg ~ ., mtcars))
#' @export
plot.lasso_path <- function(x, xvar = c("lambda", "norm", "dev"), label = FALSE, sign.lambda = -1,
                            ..., type.coef = c("coef", "2norm"), gamma = 1) {
  figures <- lasso_figures(x, xvar, label, sign.lambda, type.coef, gamma)
  # More panels than this would leave no room inside their margins.
  for (page in split(figures, (seq_along(figures) - 1) %/% 9)) draw_figure(in_panels(page), ...)
}

#' @rdname plot.lasso_path
#' @exportS3Method ggplot2::autoplot
autoplot.lasso_path <- function(object, xvar = c("lambda", "norm", "dev"), label = FALSE,
                                sign.lambda = -1, ..., type.coef = c("coef", "2norm"), gamma = 1) {
  ggplot_figure(in_panels(lasso_figures(object, xvar, label, sign.lambda, type.coef, gamma)), ...)
}

in_panels <- function(figures) {
  if (length(figures) == 1) figures[[1]] else figure_panels(figures, ceiling(sqrt(length(figures))))
}

#' @rdname plot.lasso_path
#' @export
plot.min_norm <- function(x, ...) draw_figure(coefficient_figure(x), ...)

#' @rdname plot.lasso_path
#' @exportS3Method ggplot2::autoplot
autoplot.min_norm <- function(object, ...) ggplot_figure(coefficient_figure(object), ...)

# A figure for each linear predictor, or one of their norms.
lasso_figures <- function(fit, xvar, label, sign.lambda, type.coef, gamma) {
  xvar <- check_choice(xvar, "xvar", c("lambda", "norm", "dev"))
  as_norms <- check_choice(type.coef, "type.coef", c("coef", "2norm")) == "2norm"
  found <- solutions(fit, gamma = gamma)
  sizes <- Matrix::colSums(abs(found$beta))
  shown <- which(!is.na(sizes))
  if (length(shown) == 0) abort_input("There is nothing to plot, since no solution has a refit.")
  axis <- switch(xvar,
    lambda = log_lambda_axis(fit$lambda[shown], sign.lambda),
    norm = list(at = sizes[shown], label = "L1 norm"),
    dev = list(
      at = explained_share(fit, found, gamma)[shown], label = "Share of deviance explained"
    )
  )
  used <- sort(used_columns(fit$beta))
  parts <- if (is.matrix(found$a0)) each_predictor(found, fit) else list(found)
  parts <- lapply(parts, function(part) {
    beta <- as.matrix(part$beta[used, shown, drop = FALSE])
    `rownames<-`(beta, column_names(fit$layout)[used])
  })
  if (as_norms) parts <- list(sqrt(Reduce(`+`, lapply(parts, `^`, 2))))
  # A column has one colour in every panel, which the rest of its group shares.
  group <- fit$settings[["group"]][used] %||% used
  colours <- rep_len(figure_colours(), length(used))[match(group, unique(group))]
  lapply(seq_along(parts), function(k) {
    nonzero <- parts[[k]] != 0
    own <- rowSums(nonzero) > 0
    top <- list(at = axis$at, labels = as.integer(colSums(nonzero)), title = "Nonzero coefficients")
    figure <- path_figure(axis, parts[[k]][own, , drop = FALSE], label, top, colours[own])
    if (as_norms) figure$ylab <- "L2 norm of the coefficients"
    figure["main"] <- list(names(parts)[k])
    figure
  })
}

explained_share <- function(fit, found, gamma) {
  if (gamma %in% 0:1) {
    return((if (gamma == 1) fit else fit$relaxed)$dev.ratio)
  }
  1 - solution_deviance(fit, found, NULL, gamma) / fit$nulldev
}

path_figure <- function(axis, beta, label, top, colours = NULL) {
  draw <- if (ncol(beta) > 1) layer_lines else layer_points
  labels <- if (check_flag(label, "label") && nrow(beta) > 0) end_labels(axis$at, beta, colours)
  marks <- draw(
    axis$at[col(beta)], c(beta),
    group = c(row(beta)), colour = colours[row(beta)], legend = FALSE
  )
  figure(
    layer_hlines(0), axis$zero, marks, labels$layer,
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

end_labels <- function(at, beta, colours) {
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
  layer <- layer_text(end, unname(last), text, leftward, group = seq_along(last), colour = colours)
  list(layer = layer, xlim = range(at, end + if (leftward) -room else room))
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
