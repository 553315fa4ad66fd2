# The figure of a risk curve, a simulation or a held-out curve.

risk_figure <- function(x, what, log1p, theory = NULL, xlim = NULL) {
  along <- swept_column(x)
  fit <- c("model", "estimator", if (!isTRUE(attr(x, "optimal"))) "lambda")
  settings <- c(if (what != "min_eigenvalue") fit, "design")
  if (along != "n") settings <- c(settings, "n")
  if (along == "lambda") settings <- c(settings, "p_over_n")
  x$group <- group_labels(x, setdiff(settings, along))
  is_risk <- what == "risk"
  experiment <- !inherits(x, "interpolasso_risk_curve")
  curves <- if (experiment) simulated_theory(x, along, what, theory, xlim) else x
  scale <- if (log1p && is_risk) function(risk) log1p(pmax(risk, 0)) else identity
  levels <- if (is_risk) reference_levels(x)
  limits <- if (is_risk) risk_limits(x, curves, levels)
  one_curve <- !is.null(curves) && count_distinct(curves$group) <= 1
  # The pole is drawn as a line that leaves the frame.
  heights <- if (is_risk) pmin(curves$risk, 1e3 * limits[2]) else curves[[what]]
  measured <- if (experiment) experiment_layers(x, along, what, scale, joined = is.null(curves))
  crosses_one <- min(x$p_over_n) < 1 && max(x$p_over_n) > 1
  layers <- list(
    if (is_risk && one_curve && along == "p_over_n") descent_bands(curves$p_over_n, curves$risk),
    if (is_risk) layer_hlines(scale(levels), names(levels)),
    if (is.null(curves) && along == "p_over_n" && crosses_one) layer_vlines(1, "p = n"),
    if (experiment && one_curve) {
      layer_curves(curves[[along]], scale(heights), rep("Theory", length(heights)), colour = "grey15")
    } else if (!is.null(curves)) {
      layer_curves(curves[[along]], scale(heights), curves$group)
    }
  )
  log_y <- is_risk && limits[1] > 1e-8 * limits[2]
  do.call(figure, quote = TRUE, c(layers, measured, list(
    xlab = axis_titles[[along]], ylim = if (is_risk) scale(limits),
    ylab = if (log1p && is_risk) "log(1 + risk)" else axis_titles[[what]],
    log = paste0("", if (spans(c(x[[along]], xlim), if (along == "p_over_n") 5 else 30)) "x", if (log_y) "y")
  )))
}

swept_column <- function(x) {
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
risk_limits <- function(x, curves, levels) {
  risk <- c(x$risk, if (!is.null(curves)) curves$risk)
  ratios <- c(x$p_over_n, curves$p_over_n)
  finite <- is.finite(risk)
  away <- finite & abs(log(ratios)) > 0.1
  top <- max(risk[finite], (x$risk + x[["se"]] %||% 0)[is.finite(x$risk)], levels, 0, na.rm = TRUE)
  if (any(away)) top <- min(top, 2 * max(risk[away], levels))
  c(0.92 * min(risk[finite], levels, top), if (top > 0) top else 1)
}

descent_bands <- function(ratios, risk) {
  sorted <- order(ratios)
  risk <- risk[sorted]
  falling <- risk[-1] < risk[-length(risk)] * (1 - 1e-11)
  edges <- diff(c(FALSE, falling, FALSE))
  layer_bands(ratios[sorted][edges == 1], ratios[sorted][edges == -1])
}
