# What callers of glmnet's coef() and predict() pass beside the arguments that a fit here needs.

# With `exact = TRUE` glmnet needs its data again, and would fit whatever it was given.
check_glmnet_dots <- function(.fit, .exact, ...) {
  if (...length() == 0) {
    return(invisible())
  }
  resupplied <- c("x", "y", "weights", "offset", "penalty.factor", "lower.limits", "upper.limits")
  # The method for a result of glmnet::relax.glmnet() leaves `gamma = 1` to this package.
  check_dots_among(c(if (.exact) resupplied, if (inherits(.fit, "relaxed")) "gamma"), ...)
  given <- Filter(Negate(is.null), list(...))
  for (name in intersect(names(given), resupplied)) {
    if (!is_own_argument(.fit, name, given[[name]])) {
      abort_input("`", name, "` differs from the fit's own. Leave it out, or fit again.")
    }
  }
}

is_own_argument <- function(fit, name, value) {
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
  own <- if (name == "weights") weights_of(data) else data[[name]] %||% 0
  all(as_row_values(value, name, fit$nobs, "fit") == own)
}
