# Checks the Lasso's arguments, glmnet's among them.

# What a fit needs, beside its data, to solve the same problem again. NULL is the default.
lasso_settings <- function(input, alpha, penalty.factor, exclude, lower.limits, upper.limits, tol,
                           group = NULL, y = input$y) {
  labels <- if (!is.null(group)) column_groups(group, input$layout)
  if (!is.null(group)) {
    penalty.factor <- spread_over_groups(penalty.factor, group, labels, input$layout)
  }
  # A function for `exclude` gets numbers as they are fitted, and any other response as given.
  if (input$family$name == "gaussian") y <- input$y
  settings <- c(
    list(
      alpha = check_number(alpha, "alpha", lower = 0, upper = 1),
      tol = check_number(tol, "tol", lower = 0, upper = 1, open = c(TRUE, TRUE)),
      exclude = excluded_columns(exclude, input$layout, input$given, y, input$weights)
    ),
    column_settings(input$layout, penalty.factor, lower.limits, upper.limits),
    if (!is.null(group)) group_settings(labels)
  )
  if (!is.null(group)) check_group_factors(settings, input$layout$p)
  factors <- penalty_factors(settings, input$layout$p)
  if (!is.null(factors) && all(factors == 0)) abort_input("`penalty.factor` must not all be 0.")
  settings
}

column_settings <- function(layout, penalty.factor, lower.limits, upper.limits) {
  per_column <- function(value, name, field, ..., recycle = TRUE) {
    if (is.null(value) || (recycle && identical(value, column_defaults[[field]]))) {
      return(NULL)
    }
    value <- plain_vector(value)
    numbers <- if (is.logical(value)) as.double(value) else value
    numbers <- check_numbers(numbers, name, ..., finite = FALSE)
    column_values(numbers, value_names(value), name, layout, column_defaults[[field]], recycle)
  }
  list(
    penalty_factor = per_column(
      penalty.factor, "penalty.factor", "penalty_factor",
      lower = 0, recycle = FALSE
    ),
    lower_limits = per_column(lower.limits, "lower.limits", "lower_limits", upper = 0),
    upper_limits = per_column(upper.limits, "upper.limits", "upper_limits", lower = 0)
  )
}

excluded_columns <- function(exclude, layout, x, y, weights) {
  if (is.function(exclude)) {
    exclude <- exclude(x = unshared(x), y = y, weights = weights %||% rep(1, NROW(y)))
  }
  if (length(exclude) == 0) {
    return(NULL)
  }
  exclude <- plain_vector(exclude)
  if (is.character(exclude)) {
    return(which(!is.na(naming_label(unique(exclude), "exclude", layout))))
  }
  if (is.logical(exclude) && !anyNA(exclude)) {
    return(which(column_values(as.vector(exclude), value_names(exclude), "exclude", layout, FALSE)))
  }
  as.integer(check_numbers(exclude, "exclude", lower = 1, upper = layout$p, whole = TRUE))
}

# A formula passes on its own intercept, which nobody asked for.
check_intercept_applies <- function(intercept, input) {
  if (intercept && !input$family$has_intercept && is.null(input$call)) {
    warn_input("`intercept = TRUE` changes nothing, since Cox's model has no intercept.")
  }
}

lasso_grid <- function(lambda, nlambda, ratio, dfmax, pmax) {
  grid <- list()
  if (!is.null(lambda)) grid$lambda <- check_lambda(lambda)
  if (!identical(nlambda, lasso_defaults$nlambda)) nlambda <- check_count(nlambda, "nlambda")
  grid$nlambda <- as.double(nlambda)
  if (!is.null(ratio)) {
    grid$lambda_min_ratio <- check_number(ratio, "lambda.min.ratio", 0, 1, open = c(FALSE, TRUE))
  }
  count <- function(value, name) check_number(value, name, lower = 0, finite = FALSE)
  if (!is.null(pmax)) grid$pmax <- count(pmax, "pmax")
  if (!is.null(dfmax %||% pmax)) {
    grid$dfmax <- floor(min(count(dfmax %||% Inf, "dfmax"), grid$pmax, .Machine$integer.max))
  }
  grid
}

check_lambda <- function(lambda) {
  lambda <- check_numbers(lambda, "lambda", lower = 0)
  if (is.unsorted(-lambda)) sort(lambda, decreasing = TRUE) else lambda
}

# The settings of glmnet.control(). All but the limits on size steer an iterative solver.
glmnet_controls <- c(
  "thresh", "maxit", "dfmax", "pmax", "trace.it", "fdev", "devmax", "eps", "big", "mnlam", "pmin",
  "exmx", "prec", "mxit", "itrace", "epsnr", "mxitnr"
)

# Returns the `dfmax`, `pmax`, `maxp` and `path` among the arguments that only glmnet has.
glmnet_arguments <- function(..., control = list(), pmax = NULL, maxp = NULL, path = NULL, thresh,
                             maxit, type.gaussian, trace.it, type.logistic) {
  check_no_dots(...)
  if (!is.null(control) && (!is.list(control) || length(names(control)) != length(control))) {
    abort_input("`control` must be a named list, not ", describe(control), ".")
  }
  unknown <- setdiff(names(control), glmnet_controls)
  if (length(unknown) > 0) abort_input("Unknown setting in `control`: ", quote_some(unknown), ".")
  list(dfmax = control[["dfmax"]], pmax = pmax %||% control[["pmax"]], maxp = maxp, path = path)
}

# glmnet's third argument is the family. Returns the name of the argument of lasso_path.default()
# to which R has matched such a family, or NULL. `frame` is that method's.
misplaced_family <- function(call, caller, frame) {
  given <- names(match.call(function(x, y, ...) NULL, call, envir = caller))[-1]
  if (all(nzchar(given))) {
    return(NULL)
  }
  positional <- names(formals(lasso_path.default))
  positional <- positional[seq_len(match("...", positional) - 1)]
  slot <- setdiff(positional, positional[pmatch(given, positional, 0)])[1]
  if (is.na(slot) || !is_family_argument(frame[[slot]])) {
    return(NULL)
  }
  if ("family" %in% given) abort_input("`family` is given twice: by name and by position.")
  if (sum(!nzchar(given)) > 1) abort_input("The arguments after the family must be named.")
  slot
}

# A formula method leaves the argument unnamed.
with_named_family <- function(call, slot) {
  at <- match(c("", slot), names(call)[-1])
  names(call)[at[!is.na(at)][1] + 1] <- "family"
  call
}
