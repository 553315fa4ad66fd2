# A spline such as ns(a, 6) takes its knots from the first rows, and later ones may lie elsewhere.

# For each such term, the `call` of its variable, the `range` of that, and the count of later rows
# `outside` it.
spline_coverage <- function(core, data, env) {
  calls <- as.list(attr(attr(core, "terms"), "variables"))[-1]
  coverage <- list()
  for (k in seq_along(calls)) {
    call <- calls[[k]]
    if (!is.call(call) || is.null(attr(core[[k]], "Boundary.knots"))) next
    fitted <- attr(core[[k]], "knots")
    has_own_knots <- "knots" %in% names(call) || length(fitted) == 0
    if (has_own_knots && "Boundary.knots" %in% names(call)) next
    variable <- call[["x"]] %||% call[[2]]
    ends <- range(as.double(eval(variable, data, env)), na.rm = TRUE)
    coverage[[names(core)[k]]] <- list(call = variable, range = ends, outside = 0)
  }
  coverage
}

# Rows in random order leave a few outside the first ones' range, and do no harm.
most_uncovered_share <- 0.1

# Returns the model with these rows counted. `total` counts all rows so far. A term warns once.
check_spline_coverage <- function(model, data, total) {
  for (term in names(model$splines)) {
    spline <- model$splines[[term]]
    values <- as.double(eval(spline$call, data, model_environment(model)))
    ends <- spline$range
    spline$outside <- spline$outside + sum(values < ends[1] | values > ends[2], na.rm = TRUE)
    uncovered <- spline$outside > most_uncovered_share * total
    model$splines[[term]] <- if (!uncovered) spline
    if (!uncovered) next
    warn_input(
      "The knots of `", term, "` come from the first chunk, whose range of ", signif(ends[1], 4),
      " to ", signif(ends[2], 4), " does not cover ", count_of(spline$outside, "later row"),
      ". Give the term `knots` and `Boundary.knots` that span all the data, or shuffle the rows."
    )
  }
  model
}
