#' @rdname design_spectrum
#' @export
plot.design_spectrum <- function(x, type = c("values", "density"), ...) {
  draw_figure(spectrum_figure(x, type), ...)
}

#' @rdname design_spectrum
#' @exportS3Method ggplot2::autoplot
autoplot.design_spectrum <- function(object, type = c("values", "density"), ...) {
  ggplot_figure(spectrum_figure(object, type), ...)
}

spectrum_figure <- function(spectrum, type) {
  check_format(spectrum)
  type <- check_choice(type, "type", c("values", "density"))
  if (spectrum$rank == 0) abort_input("All the eigenvalues are 0, so there is nothing to draw.")
  if (type == "density") {
    return(density_figure(spectrum))
  }
  lambda <- spectrum$ridge$lambda
  values <- outer(spectrum$eigenvalues, lambda, `+`)
  draw <- if (nrow(values) > 30) layer_lines else layer_points
  figure(
    draw(row(values), values, group = if (length(lambda) > 1) signif(lambda, 7)[col(values)]),
    if (spectrum$rank < nrow(values)) layer_vlines(spectrum$rank, "rank"),
    xlab = "Position", ylab = "Eigenvalue", log = "y", legend_title = "lambda"
  )
}

density_figure <- function(spectrum) {
  values <- spectrum$eigenvalues
  bins <- graphics::hist(values[values > 0], ceiling(2 * sqrt(spectrum$rank)), plot = FALSE)
  ratio <- length(values) / max(spectrum$nobs - spectrum$intercept, 1)
  edges <- marchenko_pastur_edges(ratio, mean(values))
  # Points crowd toward the edges, where the density is steep.
  at <- mean(edges) - diff(edges) / 2 * cospi(seq(0, 1, length.out = 300))
  law <- marchenko_pastur(at, ratio, mean(values)) * max(ratio, 1)
  figure(
    layer_bars(utils::head(bins$breaks, -1), bins$breaks[-1], bins$density, group = "Design"),
    layer_lines(at, law, group = "Marchenko-Pastur"),
    xlab = "Nonzero eigenvalue", ylab = "Density",
    ylim = c(0, 1.5 * max(bins$density, stats::median(law)))
  )
}
