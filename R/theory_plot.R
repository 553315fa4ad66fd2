#' Plot risk curves, simulations and state evolution
#'
#' Theory is drawn as lines, and experiments as points with bars of one standard error. A single
#' theoretical risk curve is shaded where it falls. Dotted lines mark the noise floor and the risk
#' of estimating 0. Join results with [rbind()] to draw them together.
#'
#' A result of [state_evolution()] is drawn against `lambda`, or against `delta` if that has more
#' values. The others are drawn against `p_over_n`, or against `n` or `lambda` if only that varies.
#'
#' @param x,object A result of [risk_curve()], [turning_points()], [simulate_risk()],
#'   [empirical_risk_curve()], [state_evolution()], [optimal_lambda()], [state_evolution_steps()] or
#'   [phase_transition()].
#' @param what The name of the column to draw, such as `"train"` or `"min_eigenvalue"` for an
#'   experiment, or `"fdp"` for state evolution. The default is the risk.
#' @param log1p `TRUE` to draw log(1 + risk) on a log axis, as Li and Wei do, and `FALSE` to draw
#'   the risk itself. It applies to risk curves and experiments.
#' @param theory `TRUE` to add the theory to a simulation of `"l1"` or `"l2"`. By default it is
#'   added unless the design was a function.
#' @param xlim Two numbers: the ends of the horizontal axis. A simulation's theory extends to them.
#' @param ... For `plot`, graphical parameters such as `main`, `ylim`, `log` and `col`.
#' @return `plot` returns `x`, invisibly, and `autoplot` a ggplot.
#' @examples
#' model <- sparse_model(eps = 0.01, snr = 2)
#' plot(risk_curve(model, estimator = c("l1", "l2")))
#' plot(state_evolution(prior_sparse(0.1, 3), 0.5, lambda = 0:40 / 10), what = "fdp")
#' if (requireNamespace("ggplot2", quietly = TRUE)) ggplot2::autoplot(risk_curve(model))
#' @export
plot.interpolasso_theory <- function(x, what = NULL, ..., log1p = FALSE, theory = NULL,
                                     xlim = NULL) {
  draw_figure(theory_figure(x, what, log1p, theory, xlim), ...)
  invisible(x)
}

#' @rdname plot.interpolasso_theory
#' @exportS3Method ggplot2::autoplot
autoplot.interpolasso_theory <- function(object, what = NULL, ..., log1p = FALSE, theory = NULL,
                                         xlim = NULL) {
  ggplot_figure(theory_figure(object, what, log1p, theory, xlim), ...)
}

# The columns that each kind of result needs for its figure.
figure_columns <- list(
  interpolasso_state_evolution = c("delta", "lambda"), interpolasso_steps = "step",
  interpolasso_phase_transition = "delta", interpolasso_turning_points = c("p_over_n", "type"),
  interpolasso_risk_curve = c("p_over_n", "estimator", "lambda"),
  interpolasso_simulation = c("p_over_n", "estimator", "lambda", "n", "p", "se", "design"),
  interpolasso_empirical_curve = c("p_over_n", "estimator", "lambda", "n", "p", "se")
)

axis_titles <- list(
  p_over_n = "p / n", n = "Training rows, n", p = "Columns, p", lambda = quote(lambda),
  delta = quote(delta == n / p), alpha = quote(alpha), tau = quote(tau), step = "Step",
  risk = "Risk", train = "Training error", min_eigenvalue = "Smallest nonzero eigenvalue",
  mse = "Squared error of a coefficient", support = "Share of nonzero estimates",
  tpp = "True positive proportion", fdp = "False discovery proportion",
  rho = "Nonzeros for each row", eps = "Nonzeros for each column"
)

theory_figure <- function(x, what, log1p, theory, xlim = NULL) {
  check_format(x)
  kind <- intersect(class(x), names(figure_columns))[1]
  what <- what %||% if (kind == "interpolasso_phase_transition") "rho" else "risk"
  lacking <- setdiff(figure_columns[[kind]], names(x))
  if (length(lacking) > 0) abort_input("The plot needs the column ", quote_some(lacking), ".")
  what <- check_choice(what, "what", intersect(names(axis_titles), names(x)))
  log1p <- check_flag(log1p, "log1p")
  if (!is.null(theory)) theory <- check_flag(theory, "theory")
  if (!is.null(xlim) && length(check_numbers(xlim, "xlim")) != 2) {
    abort_input("`xlim` must be two numbers, not ", describe(xlim), ".")
  }
  if (nrow(x) == 0 && kind != "interpolasso_turning_points") abort_input("`x` has no rows.")
  result <- switch(kind,
    interpolasso_turning_points = turning_figure(x, log1p),
    interpolasso_state_evolution = fixed_point_figure(x, what),
    interpolasso_steps = figure(
      layer_lines(x$step, x[[what]]), layer_points(x$step, x[[what]]),
      xlab = "Step", ylab = axis_titles[[what]]
    ),
    interpolasso_phase_transition = transition_figure(x[order(x$delta), ], what),
    risk_figure(x, what, log1p, theory, xlim)
  )
  result$xlim <- xlim
  # An axis that is asked to reach 0 cannot be logarithmic.
  if (any(xlim <= 0)) result$log <- sub("x", "", result$log)
  result
}

count_distinct <- function(values) length(unique(values))

# Labels such as "l1, lambda = 0.5" from those of the columns that vary, or NULL if none does.
group_labels <- function(table, columns) {
  varies <- function(name) count_distinct(stats::na.omit(table[[name]])) > 1
  labels <- NULL
  for (name in Filter(varies, columns)) {
    values <- table[[name]]
    text <- if (is.numeric(values)) paste(name, "=", signif(values, 7)) else values
    joined <- if (is.null(labels)) text else paste0(labels, ", ", text)
    labels <- ifelse(is.na(values), labels %||% "", joined)
  }
  labels
}

# Whether the values are positive and vary by this factor, and so suit a log axis.
spans <- function(values, factor = 30) {
  values <- values[is.finite(values)]
  length(values) > 0 && min(values) > 0 && max(values) >= factor * min(values)
}

# Lines, or points where each line would have only one.
layer_curves <- function(x, y, group = NULL, ...) {
  sorted <- if (is.null(group)) order(x) else order(match(group, unique(group)), x)
  layer <- if (length(x) > max(count_distinct(group), 1)) layer_lines else layer_points
  layer(x[sorted], y[sorted], group = group[sorted], legend = count_distinct(group) <= 12, ...)
}

fixed_point_figure <- function(x, what) {
  by_lambda <- count_distinct(x$lambda) > count_distinct(x$delta)
  along <- if (by_lambda) "lambda" else "delta"
  # optimal_lambda() has one lambda for each delta, and they form one curve.
  other <- if (by_lambda) "delta" else if (anyDuplicated(x$delta)) "lambda"
  figure(
    layer_curves(x[[along]], x[[what]], group_labels(x, other)),
    xlab = axis_titles[[along]], ylab = axis_titles[[what]],
    log = paste0("", if (spans(x[[along]])) "x", if (spans(x[[what]])) "y")
  )
}

transition_figure <- function(x, what) {
  figure(
    layer_ribbon(x$delta, 0, x[[what]]), layer_curves(x$delta, x[[what]]),
    layer_text(max(x$delta), 0.1 * max(x[[what]]), "Exact recovery", ends = TRUE),
    xlab = axis_titles$delta, ylab = axis_titles[[what]]
  )
}

turning_figure <- function(x, log1p) {
  curve <- attr(x, "curve")
  if (is.null(curve)) abort_input("The plot needs the whole result of turning_points().")
  ends <- log10(range(0.1, 10, x$p_over_n)) + c(-1, 1)
  ratios <- sort(c(1, 10^seq(ends[1], ends[2], length.out = 600)))
  marks <- layer_points(x$p_over_n, risk_scale(log1p)(x$risk), colour = "black")
  whole <- risk_curve(curve$model, ratios, curve$estimator, curve$lambda)
  result <- risk_figure(whole, "risk", log1p)
  result$layers[[length(result$layers) + 1]] <- marks
  result
}
