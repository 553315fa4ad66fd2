# What callers of glmnet's coef() and predict() pass beside the arguments that a fit here needs.

# With `exact = TRUE` glmnet needs its data again, and would fit whatever it was given.
check_glmnet_dots <- function(.fit, .exact, ...) {
  if (...length() == 0) {
    return(invisible())
  }
  resupplied <- c("x", "y", "weights", "offset", "penalty.factor", "lower.limits", "upper.limits")
  check_dots_among(if (.exact) resupplied, ...)
  given <- Filter(Negate(is.null), list(...))
  for (name in intersect(names(given), resupplied)) {
    if (!is_own_argument(.fit, name, given[[name]], given[["y"]])) {
      abort_input("`", name, "` differs from the fit's own. Leave it out, or fit again.")
    }
  }
}

is_own_argument <- function(fit, name, value, y) {
  field <- chartr(".", "_", name)
  if (field %in% names(column_defaults)) {
    arguments <- list(penalty.factor = NULL, lower.limits = NULL, upper.limits = NULL)
    arguments[[name]] <- value
    given <- do.call(column_settings, c(list(fit$layout), arguments))
    default <- column_defaults[[field]]
    return(all((given[[field]] %||% default) == (fit$settings[[field]] %||% default)))
  }
  # A fit without its data answers on its grid alone, as glmnet's would.
  if (is.null(fit[["data"]])) {
    return(TRUE)
  }
  data <- fit_data(fit, "`exact = TRUE`")
  if (name == "x") {
    return(call_core(same_entries_cpp(as_predictors(value), data$x)))
  }
  family <- fit_family(fit)
  n <- fit$nobs
  if (name == "offset") {
    return(all(read_offset(family, value, n, name, "fit") == (data$offset %||% 0)))
  }
  if (name == "y") {
    return(all(read_response(family, value, n)$y == data$y))
  }
  weights <- as_row_values(value, name, n, "fit")
  # The fit's weights include any numbers of trials in y.
  if (!is.null(y)) weights <- read_response(family, y, n, weights)$weights
  all(weights == weights_of(data))
}
