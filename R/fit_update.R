#' Update a fit when its data change
#'
#' Adds rows, drops rows or adds columns, and solves again from the fit's own solution. Means,
#' scales and n all follow the data. The result agrees with a fresh fit under the same certificate,
#' in objective and fitted values, and in coefficients where these are unique.
#'
#' Each returns a new fit and leaves its argument as it was. The two share their data: only small
#' chunks are copied, to be merged, and chunks that a window has left are released. The saving is
#' greatest for one lambda or a few, since a long path is followed again from its start.
#'
#' A path keeps its values of lambda, and the columns that `exclude` chose. A formula fit keeps its
#' factor levels and the bases of terms such as `poly()`, and treats new rows as a
#' [stream][row_stream] does: incomplete ones are added to the count that it prints, and a warning
#' tells of a chunk with no complete row, or of a spline whose knots do not cover the rows.
#'
#' A path also keeps its family, its classes and its groups, and a relaxed one is relaxed again. A
#' new class is an error, and so is the loss of a class's last row. New rows may bring new strata.
#'
#' With `na.action = na.exclude`, residuals and fitted values stay padded to line up with all the
#' rows given, less those dropped and those before a window's first. `which` and `window` count only
#' complete rows.
#'
#' @param fit A fit from [lasso_path()] or [min_norm()] that has its data. `add_rows()` also takes a
#'   [row_stream()].
#' @param x For `add_rows()`, a matrix or data frame of new rows, or a vector for one row, matched
#'   to the fit's columns as in [predict.interpolasso_fit()]. For `add_columns()`, a numeric matrix,
#'   data frame or vector with a row for each of the fit's. A formula fit needs them named.
#' @param y The response of the new rows, in any form that the fit's family takes.
#' @param weights,offset Numeric vectors with a value for each new row, which may be named among the
#'   columns of `data`. Weights that the fit read from columns of its data are read from `data`
#'   too, and otherwise default to 1. An offset is needed exactly if the fit had one, and is a
#'   matrix if that one was.
#' @param data For a formula fit, a data frame of new rows, in place of `x` and `y`.
#' @param window A count. Only that many of the newest rows are kept, in the same solve.
#' @param which The positions of the rows to drop among the fit's current rows, or a logical vector
#'   with a value for each.
#' @param penalty.factor,lower.limits,upper.limits For the new columns of a path, as in
#'   [lasso_path()]. Names pick among the new columns. The factors are on the scale of those
#'   first given, and default to 1.
#' @param group For the new columns of a path, a vector of labels as in [lasso_path()]. A column
#'   joins the fit's group of that label, if there is one. By default each is a group of its own.
#' @param lambda For a path, a numeric vector of penalties to replace its own.
#' @param threads The number of threads.
#' @param ... Must be empty.
#' @return A fit of the same class.
#' @seealso [changing_data]
#' @examples
#' x <- as.matrix(mtcars[-1])
#' y <- mtcars$mpg
#' fit <- lasso_path(x[1:20, 1:8], y[1:20], lambda = 0.5)
#' fit <- add_columns(fit, x[1:20, 9:10])
#' for (i in 21:32) fit <- add_rows(fit, x[i, ], y[i], window = 25)
#' fit <- drop_rows(fit, 1)
#' cbind(coef(fit), coef(lasso_path(x[9:32, ], y[9:32], lambda = 0.5)))
#' @export
add_rows <- function(fit, ...) UseMethod("add_rows")

#' @rdname add_rows
#' @export
add_rows.default <- function(fit, x = NULL, y = NULL, weights = NULL, offset = NULL, data = NULL,
                             window = NULL, lambda = NULL,
                             threads = getOption("interpolasso.threads", 1), ...) {
  check_no_dots(...)
  rows <- updatable_data(fit, "add_rows")
  model <- fit$layout$model
  data <- given_data(fit$layout, x, y, data)
  weights <- row_argument(substitute(weights), weights, data, parent.frame())
  offset <- row_argument(substitute(offset), offset, data, parent.frame())
  weights <- weights %||% own_weights(model, data)
  new <- unless_incomplete(
    more_rows(fit$layout, x, y, weights, offset, data, fit_family(fit)), model$na.action
  )
  fit$omitted <- omitted_count(fit) + new$omitted
  fit$na.action <- joined_omissions(fit, new, data)
  if (!is.null(new$x)) {
    rows <- join_rows(rows, new)
    fit$family <- stored_family(new$family)
  }
  count <- NROW(rows$y)
  if (!is.null(data)) fit$layout$model <- check_spline_coverage(model, data, count)
  keep <- seq_len(count) > count - check_count(window %||% count, "window")
  fit$na.action <- kept_omissions(fit$na.action, keep, window = TRUE)
  changes <- list(row_change(new, 1), row_change(select_rows(rows, !keep), -1))
  refit(fit, select_rows(rows, keep), lambda, threads, match.call(), "add_rows", changes)
}

#' @rdname add_rows
#' @export
drop_rows <- function(fit, which, lambda = NULL, threads = getOption("interpolasso.threads", 1)) {
  old <- updatable_data(fit, "drop_rows")
  n <- fit$nobs
  if (is.logical(which)) which <- base::which(as_row_values(which, "which", n, "fit") == 1)
  if (length(which) > 0) which <- check_numbers(which, "which", lower = 1, upper = n, whole = TRUE)
  keep <- !seq_len(n) %in% which
  if (!any(keep)) abort_input("`which` drops all ", count_of(n, "row"), " of the fit.")
  fit$na.action <- kept_omissions(fit$na.action, keep)
  changes <- list(row_change(select_rows(old, !keep), -1))
  refit(fit, select_rows(old, keep), lambda, threads, match.call(), "drop_rows", changes)
}

#' @rdname add_rows
#' @export
add_columns <- function(fit, x, penalty.factor = NULL, lower.limits = -Inf, upper.limits = Inf,
                        lambda = NULL, threads = getOption("interpolasso.threads", 1),
                        group = NULL) {
  data <- updatable_data(fit, "add_columns")
  x <- as_predictors(x)
  omitted <- fit$na.action
  if (!on_disk(x) && nrow(x) == fit$nobs + length(omitted) && length(omitted) > 0) {
    x <- x[-omitted, , drop = FALSE]
  }
  if (nrow(x) != fit$nobs) {
    abort_input("`x` has ", nrow(x), " rows, but the fit has ", fit$nobs, ".")
  }
  if (ncol(x) > 0) {
    layout <- widen_layout(fit$layout, dimnames(x)[[2]], ncol(x))
    fit$settings <- widen_settings(fit, layout, group, penalty.factor, lower.limits, upper.limits)
    fit$layout <- layout
    data$x <- append_columns(data$x, secured(x))
  }
  refit(fit, data, lambda, threads, match.call(), "add_columns")
}

updatable_data <- function(fit, name) {
  if (!inherits(fit, c("lasso_path", "min_norm"))) {
    abort_input("`fit` must come from lasso_path() or min_norm(), not be ", describe(fit), ".")
  }
  fit_data(fit, paste0("`", name, "()`"))
}

# Weights that the fit read from columns of its data are read from those of the new rows.
own_weights <- function(model, data) {
  if (is.null(model$weights) || is.null(data)) {
    return(NULL)
  }
  match_names(all.vars(model$weights), names(data), "data")
  row_argument(model$weights, NULL, data, environment(model$formula))
}

row_change <- function(rows, sign) list(x = rows$x, weights = sign * weights_of(rows))

# A fit of one solution keeps the solver's last tableau, which the next update corrects for the
# rows that changed. A path has no use for one, since it ends far from where it starts.
update_grid <- function(fit, lambda, changes) {
  changes <- Filter(function(change) length(change$weights) > 0, changes)
  start <- c(warm_start(fit, lambda[1]), list(
    snapshot = fit[["snapshot"]], changed_rows = list(rows = lapply(changes, `[[`, "x")),
    changed_weights = unlist(lapply(changes, `[[`, "weights"))
  ))
  list(lambda = lambda, start = start, keep_snapshot = length(lambda) == 1)
}

join_rows <- function(old, new) {
  check_same_offset(!is.null(old$offset), !is.null(new$offset), "The fit", "the new data")
  # The solver would count rows from the fit's first, and would not see a row outside the window.
  if (!on_disk(new$x)) check_finite(new$x)
  bind <- function(first, second) if (is.matrix(first)) rbind(first, second) else c(first, second)
  list(
    x = append_rows(old$x, secured(new$x)), y = bind(old$y, new$y),
    weights = if (!is.null(old$weights %||% new$weights)) c(weights_of(old), weights_of(new)),
    offset = bind(old$offset, new$offset)
  )
}

select_rows <- function(data, keep) {
  if (all(keep)) {
    return(data)
  }
  c(list(x = keep_rows(data$x, keep)), lapply(data[c("y", "weights", "offset")], take_rows, keep))
}

# `layout` has the new columns after the fit's own.
widen_settings <- function(fit, layout, group, penalty.factor, ...) {
  count <- layout$p - fit$layout$p
  names <- utils::tail(column_names(layout), count)
  model <- if (!is.null(layout$model)) list(column_terms = names)
  earlier <- c(column_names(fit$layout), fit$layout$model$column_terms, fit$layout$model$unused)
  own <- list(p = count, names = names, model = model, earlier = earlier)
  labels <- if (!is.null(group)) column_groups(group, own)
  added <- column_settings(own, spread_over_groups(penalty.factor, group, labels, own), ...)
  settings <- fit$settings
  if (!is_path(fit) && any(lengths(c(added, list(group))) > 0)) {
    abort_input("A fit from min_norm() takes no `penalty.factor`, no limits and no `group`.")
  }
  for (name in names(column_defaults)) {
    if (is.null(settings[[name]] %||% added[[name]])) next
    settings[[name]] <- c(
      settings[[name]] %||% rep(column_defaults[[name]], fit$layout$p),
      added[[name]] %||% rep(column_defaults[[name]], count)
    )
  }
  widen_groups(settings, labels, fit$layout$p, count)
}

widen_layout <- function(layout, names, count) {
  if (!is.null(layout$model)) {
    layout$model <- widen_model(layout$model, names)
    names <- backquote(names)
  }
  if (!is.null(layout$names %||% names)) {
    layout$names <- c(layout$names %||% character(layout$p), names %||% character(count))
  }
  layout$p <- layout$p + count
  layout
}

# The new columns become simple variables that follow all others.
widen_model <- function(model, names) {
  if (!is_unambiguous(names)) {
    abort_input("A formula fit needs a distinct name for each new column.")
  }
  taken <- intersect(names, c(model$required, model$response))
  if (length(taken) > 0) {
    abort_input("The formula already has the variable ", quote_some(taken), ".")
  }
  before <- length(model$simple)
  model$order <- c(model$order + length(names) * (model$order > before), before + seq_along(names))
  model$simple <- c(model$simple, names)
  model$required <- c(model$required, names)
  if (!is.null(model$column_terms)) model$column_terms <- c(model$column_terms, backquote(names))
  for (name in names) model$formula[[3]] <- call("+", model$formula[[3]], as.name(name))
  model
}

refit <- function(fit, data, lambda, threads, call, name, changes = list()) {
  as_weights(data$weights, NROW(data$y))
  call <- light_call(call, name)
  omitted <- omitted_count(fit)
  input <- settled(as_input(data, fit))
  if (is_path(fit)) {
    lambda <- if (is.null(lambda)) fit$lambda else check_lambda(lambda)
    grid <- update_grid(fit, lambda, changes)
    solved <- solve_lasso(input, fit$settings, fit$standardize, grid, threads)
    result <- new_lasso_path(solved, input, fit$settings, fit$standardize, call)
    result$snapshot <- solved$snapshot
    result$call <- call
    result <- with_refits(result, solved, input, threads)
  } else {
    if (!is.null(lambda)) abort_input("A fit from min_norm() takes no `lambda`.")
    grid <- update_grid(fit, 0, changes)
    fields <- min_norm_fields(input, fit$norm, fit$standardize, threads, grid)
    result <- new_fit(fields, "min_norm", input, call, fit$standardize)
    result$call <- call
  }
  with_omitted(result, omitted)
}

# do.call() and Reduce() put values in a call, and an earlier fit there would never be released.
light_call <- function(call, name) {
  arguments <- as.list(call)[-1]
  heavy <- !vapply(arguments, is.language, NA) & lengths(arguments) > 1
  arguments[heavy] <- lapply(names(arguments)[heavy], as.name)
  as.call(c(as.name(name), arguments))
}
