#' Plot the iterations of AMP
#'
#' Draws a column of the trace against the iteration. The risk is drawn as points, against state
#' evolution's prediction as a line where the fit had a `prior`.
#'
#' @param x,object A fit from [amp()].
#' @param what One or more of `"risk"`, `"kkt"`, `"objective"`, `"df"`, `"threshold"` and
#'   `"lambda"`, each of which gets a panel. The default is the risk where the fit had `truth` or a
#'   `prior`, and otherwise the error in the optimality conditions.
#' @param ... Settings such as `xlim` or `log`.
#' @return `plot()` draws the figure, and `autoplot()` returns it as a ggplot.
#' @examples
#' plot(amp(mpg ~ ., mtcars, lambda = 0.5), what = c("kkt", "objective"))
#' @export
plot.amp <- function(x, what = NULL, ...) {
  draw_figure(amp_figure(x, what), ...)
  invisible(x)
}

#' @rdname plot.amp
#' @exportS3Method ggplot2::autoplot
autoplot.amp <- function(object, what = NULL, ...) ggplot_figure(amp_figure(object, what), ...)

amp_figure <- function(fit, what) {
  check_format(fit)
  trace <- fit$trace
  labels <- c(
    risk = "Excess risk", kkt = "KKT error / lambda", objective = "Objective", df = "Nonzeros",
    threshold = "Threshold", lambda = "Lambda"
  )
  has_risk <- any(c("excess_risk", "predicted_excess") %in% names(trace))
  what <- check_choice(what %||% if (has_risk) "risk" else "kkt", "what", names(labels), TRUE)
  if ("risk" %in% what && !has_risk) abort_input("The risk needs a fit with `truth` or a `prior`.")
  if (nrow(trace) == 0) abort_input("The fit has no iterations to plot.")
  panel <- function(name) {
    values <- trace[[if (name == "risk") "excess_risk" else name]]
    figure(
      if (name == "risk") {
        layer_lines(trace$iteration, trace$predicted_excess, group = "State evolution")
      },
      layer_points(trace$iteration, values, group = toupper(trace$method)),
      xlab = "Iteration", ylab = if (length(what) == 1) labels[[name]] else "",
      main = if (length(what) > 1) labels[[name]], log = if (all(values > 0)) "y" else ""
    )
  }
  if (length(what) == 1) panel(what) else figure_panels(lapply(what, panel))
}
