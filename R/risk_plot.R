# The figure of a risk curve, a simulation or a held-out curve.

risk_figure <- function(x, what, log1p, theory = NULL, xlim = NULL) {
  along <- varied_column(x)
  x$group <- group_labels(x, grouping_columns(x, along, what))
  experiment <- !inherits(x, "interpolasso_risk_curve")
  curves <- if (experiment) simulated_theory(x, along, what, theory, xlim) else x
  axis <- if (what == "risk") risk_axis(x, curves, log1p) else plain_axis(what)
  layers <- c(
    list(ratio_marks(x, curves, along, what), axis$references),
    list(theory_layer(curves, along, what, axis, experiment)),
    if (experiment) experiment_layers(x, along, what, axis$scale, joined = is.null(curves))
  )
  log_x <- spans(c(x[[along]], xlim), if (along == "p_over_n") 5 else 30)
  do.call(figure, quote = TRUE, c(layers, list(
    xlab = axis_titles[[along]], ylab = axis$title, ylim = axis$range,
    log = paste(c("x", "y")[c(log_x, axis$log)], collapse = "")
  )))
}

risk_scale <- function(log1p) if (log1p) function(risk) log1p(pmax(risk, 0)) else identity

plain_axis <- function(what) {
  list(title = axis_titles[[what]], scale = identity, log = FALSE, ceiling = Inf)
}

risk_axis <- function(x, curves, log1p) {
  scale <- risk_scale(log1p)
  levels <- reference_levels(x)
  ends <- risk_range(x, curves, levels)
  list(
    title = if (log1p) "log(1 + risk)" else "Risk", scale = scale, range = scale(ends),
    # A risk that is 0 but for rounding has no place on a log axis, though a very high peak has.
    log = ends[1] > 1e-8 * min(ends[2], if (length(levels) > 0) max(levels)),
    references = layer_hlines(scale(levels), names(levels)),
    # A pole is drawn as a line that leaves the frame.
    ceiling = 1e3 * ends[2]
  )
}

grouping_columns <- function(x, along, what) {
  fit <- c("model", "estimator", if (!isTRUE(attr(x, "optimal"))) "lambda")
  sizes <- c("n", if (along == "lambda") "p_over_n")
  setdiff(c(if (what != "min_eigenvalue") fit, "design", sizes), along)
}

# Where a single theoretical curve falls, or without any theory the place of the peak.
ratio_marks <- function(x, curves, along, what) {
  if (along != "p_over_n") {
    return(NULL)
  }
  if (is.null(curves)) {
    return(if (min(x$p_over_n) < 1 && max(x$p_over_n) > 1) layer_vlines(1))
  }
  single <- count_distinct(curves$group) <= 1
  if (what == "risk" && single) falling_bands(curves$p_over_n, curves$risk)
}

theory_layer <- function(curves, along, what, axis, experiment) {
  if (is.null(curves)) {
    return(NULL)
  }
  heights <- axis$scale(pmin(curves[[what]], axis$ceiling))
  if (!experiment || !is.null(curves$group)) {
    return(layer_curves(curves[[along]], heights, curves$group))
  }
  layer_curves(curves[[along]], heights, rep("Theory", length(heights)), colour = "grey15")
}

varied_column <- function(x) {
  if (count_distinct(x[["n"]]) > 1 && count_distinct(x[["p"]]) == 1) {
    return("n")
  }
  by_lambda <- count_distinct(x$lambda) > max(count_distinct(x$p_over_n), 2)
  if (by_lambda && !isTRUE(attr(x, "optimal"))) "lambda" else "p_over_n"
}

experiment_layers <- function(x, along, what, scale, joined) {
  group <- x$group %||% if (!joined) rep("Simulation", nrow(x))
  at <- x[[along]]
  list(
    if (joined) layer_curves(at, scale(x[[what]]), group),
    if (what == "risk") {
      known <- !is.na(x$se)
      lower <- scale(x$risk - x$se)[known]
      layer_error_bars(at[known], lower, scale(x$risk + x$se)[known], group = group[known])
    },
    layer_points(at, scale(x[[what]]), group = group)
  )
}

# The theory for each group of a simulation, on a fine grid, or NULL where there is none. Groups
# that share one theory get one curve.
simulated_theory <- function(x, along, what, wanted, xlim) {
  models <- attr(x, "models")
  covered <- x$estimator %in% c("l1", "l2") & (wanted %||% (x$design != "custom"))
  if (is.null(models) || !any(covered) || !what %in% c("risk", "min_eigenvalue")) {
    return(NULL)
  }
  x <- x[covered, ]
  firsts <- x[!duplicated(x$group %||% rep("", nrow(x))), ]
  grid <- fine_grid(c(x[[along]], xlim[xlim > 0]), if (along == "n") x$p[1] else 1)
  curves <- lapply(seq_len(nrow(firsts)), function(i) {
    case <- firsts[i, ]
    ratios <- switch(along, p_over_n = grid, n = case$p / grid, lambda = case$p_over_n)
    lambda <- if (along == "lambda") grid else case$lambda
    curve <- risk_curve(models[[case$model %||% 1]], ratios, case$estimator, lambda)
    curve[[along]] <- grid
    # The lower edge of the Marchenko-Pastur law.
    curve$min_eigenvalue <- (1 - sqrt(curve$p_over_n))^2
    data.frame(curve)
  })
  if (count_distinct(lapply(curves, `[[`, what)) == 1 && all(covered)) {
    return(curves[[1]])
  }
  do.call(rbind, Map(cbind, curves, group = firsts$group))
}

fine_grid <- function(values, peak) {
  ends <- range(values)
  even <- seq(0, 1, length.out = 400)
  grid <- if (ends[1] > 0) ends[1] * (ends[2] / ends[1])^even else ends[2] * even^2
  sort(unique(c(grid, peak[peak > ends[1] & peak < ends[2]])))
}

# The noise floor and the risk of estimating 0, where all the models agree on them.
reference_levels <- function(x) {
  models <- attr(x, "models")
  if (is.null(models)) {
    return(c("No predictors" = attr(x, "null_risk")) %||% numeric())
  }
  shared <- function(level) {
    values <- unique(vapply(models, level, numeric(1)))
    if (length(values) == 1 && values > 0) values
  }
  c(
    numeric(),
    "Noise" = shared(function(model) model$sigma^2),
    "Zero estimator" = if (!"custom" %in% x$design) shared(function(model) model$sigma^2 + model$r2)
  )
}

# The peak at p = n is cut off, so that it does not flatten the rest.
risk_range <- function(x, curves, levels) {
  risk <- c(x$risk, if (!is.null(curves)) curves$risk)
  ratios <- c(x$p_over_n, curves$p_over_n)
  finite <- is.finite(risk)
  away <- finite & abs(log(ratios)) > 0.1
  top <- max(risk[finite], (x$risk + x[["se"]] %||% 0)[is.finite(x$risk)], levels, 0, na.rm = TRUE)
  if (any(away)) top <- min(top, 2 * max(risk[away], levels))
  c(0.92 * min(risk[finite], levels, top), if (top > 0) top else 1)
}

falling_bands <- function(ratios, risk) {
  sorted <- order(ratios)
  risk <- risk[sorted]
  falling <- risk[-1] < risk[-length(risk)] * (1 - 1e-11)
  edges <- diff(c(FALSE, falling, FALSE))
  layer_bands(ratios[sorted][edges == 1], ratios[sorted][edges == -1])
}
