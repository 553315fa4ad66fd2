#' @rdname predict.cv_lasso
#' @export
plot.cv_lasso <- function(x, sign.lambda = -1, ..., se.bands = TRUE) {
  draw_figure(cv_figure(x, sign.lambda, se.bands), ...)
}

#' @rdname predict.cv_lasso
#' @exportS3Method ggplot2::autoplot
autoplot.cv_lasso <- function(object, sign.lambda = -1, ..., se.bands = TRUE) {
  ggplot_figure(cv_figure(object, sign.lambda, se.bands), ...)
}

cv_figure <- function(cv, sign.lambda, se.bands) {
  axis <- log_lambda_axis(check_format(cv)$lambda, sign.lambda)
  relaxed <- cv[["relaxed"]]
  chosen <- unique(cv_choices(cv)$index[, "Lambda"])
  labels <- if (length(chosen) == 2) c("min", "1se") else "min and 1se"
  labels[cv$lambda[chosen] == 0] <- paste(labels[cv$lambda[chosen] == 0], "at lambda = 0")
  curves <- if (is.null(relaxed)) path_error_layers else relaxed_error_layers
  do.call(figure, quote = TRUE, c(
    curves(cv, axis$at, check_flag(se.bands, "se.bands")),
    list(
      layer_vlines(axis$at[chosen], labels), if (all(cv$lambda[chosen] > 0)) axis$zero,
      xlab = axis$label, ylab = unname(cv$name), legend_title = if (!is.null(relaxed)) "gamma",
      top = list(at = axis$at, labels = cv$nzero, title = "Nonzero coefficients")
    )
  ))
}

path_error_layers <- function(cv, at, se.bands) {
  list(
    if (se.bands) layer_error_bars(at, cv$cvlo, cv$cvup, colour = "grey45"),
    layer_points(at, cv$cvm, colour = figure_colours()[2])
  )
}

# Bands for every gamma would hide each other, so only the best one has its band.
relaxed_error_layers <- function(cv, at, se.bands) {
  table <- error_table(cv)
  table$at <- rep_len(at, nrow(table))
  table <- table[is.finite(table$estimate), ]
  best <- table[table$gamma == cv$relaxed$gamma.min & is.finite(table$std.error), ]
  chosen <- chosen_table(cv)
  draw <- if (length(at) > 1) layer_lines else layer_points
  list(
    if (se.bands) layer_ribbon(best$at, best$conf.low, best$conf.high, colour = "grey60"),
    draw(table$at, table$estimate, group = table$gamma),
    layer_points(at[chosen$Index], chosen$Measure, colour = "black")
  )
}
