#' Plot the margin and test error against p/n
#'
#' Theory is a line. A simulation adds its means, with bars of one standard error either way. The
#' ratios at which the classes cannot be separated are shaded.
#'
#' @param x,object A result of [margin_theory()] or [simulate_margin()].
#' @param what One or more of `"margin"`, `"error"` and `"cosine"`, each of which gets a panel.
#' @param ... Settings such as `xlim`.
#' @return `plot()` draws the figure, and `autoplot()` returns it as a ggplot.
#' @examples
#' plot(margin_theory(10^seq(-1, 1, by = 0.02), signal = 3))
#' @export
plot.interpolasso_margins <- function(x, what = c("margin", "error"), ...) {
  draw_figure(margin_figure(x, what), ...)
  invisible(x)
}

#' @rdname plot.interpolasso_margins
#' @exportS3Method ggplot2::autoplot
autoplot.interpolasso_margins <- function(object, what = c("margin", "error"), ...) {
  ggplot_figure(margin_figure(object, what), ...)
}

margin_figure <- function(curve, what) {
  check_format(curve)
  what <- check_choice(what, "what", c("margin", "error", "cosine"), several = TRUE)
  setting <- attr(curve, "setting") %||% abort_input("The plot needs all of the result's columns.")
  simulated <- !is.null(curve$separable)
  at <- curve$p_over_n
  ends <- range(at)
  threshold <- separability_threshold(setting$signal)
  theory <- curve[order(at), ]
  if (simulated) {
    grid <- c(exp(seq(log(ends[1]), log(ends[2]), length.out = 80)), threshold * 1.001)
    grid <- sort(pmin(pmax(grid, ends[1], 1e-4), ends[2]))
    theory <- margin_theory(grid, setting$signal, setting$norm, setting$prior)
  }
  titles <- c(
    margin = if (setting$norm == "l1") "Margin times sqrt(p)" else "Margin",
    error = "Test error", cosine = "Cosine with the truth"
  )
  panel <- function(name) {
    mean <- curve[[name]]
    se <- curve[[paste0(name, "_se")]]
    has <- which(se > 0)
    figure(
      if (threshold > ends[1]) layer_bands(ends[1], min(threshold, ends[2])),
      layer_lines(theory$p_over_n, theory[[name]], group = if (simulated) "Theory"),
      layer_error_bars(at[has], (mean - se)[has], (mean + se)[has], group = "Simulation"),
      if (simulated) layer_points(at, mean, group = "Simulation"),
      xlab = "p / n", main = titles[[name]], log = "x"
    )
  }
  figure_panels(lapply(what, panel), columns = length(what))
}
