#' Summarise any number of rows in fixed memory
#'
#' A stream takes rows a chunk at a time and keeps all that least squares needs of them, in
#' (p + 1)^2 numbers. [lasso_path()], [ridge_path()] and others [fit from it][stream_fits] as they
#' would from all the rows at once. It is plain R data, so it can be saved, or built on workers and
#' merged.
#'
#' The stream holds the columns' means and a triangular QR factor of the centred rows. So it keeps
#' its digits where a mean is 1e8 times the spread, or the design is ill-conditioned. A row costs
#' O(p^2) time, at the speed of a matrix product in chunks of a few hundred rows or more.
#'
#' The first chunk sets the columns, and later ones are matched to them by name. A chunk with a
#' missing or infinite value, or with the wrong columns, is refused whole. No call changes its
#' argument, so the stream is then as it was.
#'
#' @section Formulas:
#' With `add_rows(stream, formula, data)`, the first chunk also fixes the factor levels and the
#' bases of terms such as `poly()`. Give a categorical column as a factor with all its levels, since
#' a level that first appears later is an error. Later calls may repeat the formula or leave it out.
#'
#' Rows with missing values are dropped or refused according to `getOption("na.action")`. The stream
#' and its fits print how many were dropped. A chunk with no complete row, the first or a later one,
#' adds only to that count, with a warning that names the empty column.
#'
#' A spline such as `ns(a, 6)` takes its knots from the first chunk. There is a warning once a tenth
#' of the rows lie outside that chunk's range, as they do if they come in the order of `a`. Give
#' such a term `knots` and `Boundary.knots` that span all the data.
#'
#' @param decay A number above 0 and at most 1. Each new row multiplies the weight of all earlier
#'   rows by it, so a stream remembers about `1 / (1 - decay)` rows.
#' @param fit A stream.
#' @param x A numeric matrix, sparse matrix or data frame of rows, a vector for one row, or a
#'   formula. For `merge()` and `print()`, a stream.
#' @param y A numeric vector with a value for each row. For `merge()`, a stream with the same
#'   columns and `decay`, whose rows count as coming after those of `x`.
#' @param weights,offset Numeric vectors with a value for each row, which may be named among the
#'   columns of `data`. Weights default to 1. Either every chunk has an offset or none has.
#' @param data A data frame of rows for the formula.
#' @param threads The number of threads. The result does not depend on it.
#' @param digits The number of significant digits.
#' @param ... For `merge()`, further streams. Elsewhere it must be empty.
#' @return A list of class `"row_stream"`, whose `nobs` is the number of rows that it has seen.
#' @seealso [stream_fits], and `vignette("streaming", "interpolasso")`.
#' @examples
#' x <- as.matrix(mtcars[-1])
#' first <- add_rows(row_stream(), x[1:10, ], mtcars$mpg[1:10])
#' first <- add_rows(first, x[11:20, ], mtcars$mpg[11:20])
#' second <- add_rows(row_stream(), x[21:32, ], mtcars$mpg[21:32])
#' stream <- merge(first, second)
#' stream
#' cbind(coef(lasso_path(stream), s = 0.5), coef(lasso_path(x, mtcars$mpg), s = 0.5))
#'
#' stream <- row_stream()
#' for (chunk in split(iris, iris$Species)) stream <- add_rows(stream, Sepal.Width ~ ., chunk)
#' coef(ridge_path(stream), s = 0)
#' @export
row_stream <- function(decay = 1, ...) {
  if ("family" %in% ...names()) require_gaussian("row_stream()", as_family(list(...)[["family"]]))
  check_no_dots(...)
  structure(list(
    decay = check_number(decay, "decay", lower = 0, upper = 1, open = c(TRUE, FALSE)), nobs = 0,
    layout = NULL, offset = FALSE, summary = NULL, format_version = format_version
  ), class = "row_stream")
}

#' @rdname row_stream
#' @export
add_rows.row_stream <- function(fit, x = NULL, y = NULL, weights = NULL, offset = NULL, data = NULL,
                                threads = getOption("interpolasso.threads", 1), ...) {
  check_format(fit)
  check_no_dots(...)
  formula <- if (inherits(x, "formula")) x
  if (is.null(formula)) {
    formula <- waiting_formula(fit)
  } else {
    if (!is.null(y) && !is.null(data)) abort_input("A formula takes `data`, and no `y`.")
    check_same_formula(fit, formula)
    data <- data %||% y
    x <- y <- NULL
  }
  data <- given_data(list(model = formula %||% fit$layout$model), x, y, data)
  if (is.null(data) && (is.null(x) || is.null(y))) {
    abort_input("Give both `x` and `y`, or a formula and `data`.")
  }
  weights <- row_argument(substitute(weights), weights, data, parent.frame())
  offset <- row_argument(substitute(offset), offset, data, parent.frame())
  add_chunk(fit, formula, x, y, weights, offset, data, check_threads(threads))
}

check_same_formula <- function(stream, formula) {
  if (!is.null(stream$layout) && !identical(sides(formula), sides(stream$layout$model$formula))) {
    abort_input("The formula differs from the one that the stream began with.")
  }
}

add_chunk <- function(stream, formula, x, y, weights, offset, data, threads) {
  read <- function() {
    layout <- stream$layout %||% first_layout(x, y, formula, data, weights, offset)
    c(more_rows(layout, x, y, weights, offset, data), list(layout = layout))
  }
  is_empty <- is.null(stream$layout) && NROW(data %||% y) == 0 && NROW(data %||% x) == 0
  na.action <- stream$layout$model$na.action %||% na_action_name(getOption("na.action", "na.omit"))
  rows <- if (is_empty) list(omitted = 0) else unless_incomplete(read(), na.action)
  stream$omitted <- omitted_count(stream) + rows$omitted
  if (is.null(rows$layout)) {
    if (is.null(stream$layout) && !is.null(formula)) stream$waiting <- stored_formula(formula, data)
    return(stream)
  }
  stream$waiting <- NULL
  stream$layout <- rows$layout
  stream <- absorb_chunk(stream, rows, threads)
  if (!is.null(data)) {
    stream$layout$model <- check_spline_coverage(stream$layout$model, data, stream$nobs)
  }
  stream
}

# A formula that came with no complete row waits for the next chunk, without its environment.
stored_formula <- function(formula, data) {
  env <- environment(formula) %||% globalenv()
  environment(formula) <- topenv(env)
  list(formula = formula, constants = users_objects(setdiff(all.names(formula), names(data)), env))
}

waiting_formula <- function(stream) {
  formula <- stream$waiting$formula
  if (!is.null(formula)) {
    environment(formula) <- list2env(stream$waiting$constants, parent = environment(formula))
  }
  formula
}

first_layout <- function(x, y, formula, data, weights, offset) {
  if (!is.null(formula) && !is.null(data)) {
    extra <- list(weights = weights, offset = offset)
    rows <- formula_rows(formula, data, extra, drop_levels = FALSE)
    return(new_layout(rows$x, rows$model, time_units(rows["y"])))
  }
  if (!is.null(data)) abort_input("The first chunk of `data` needs a formula.")
  x <- plain_values(x)
  if (is.null(dim(x)) && is_numbers(x) && length(y) == 1) x <- t(x)
  x <- as_predictors(x)
  if (ncol(x) == 0) abort_input("`x` has no columns.")
  new_layout(x, NULL, time_units(list(y = y)))
}

sides <- function(formula) `attributes<-`(formula, NULL)

# Of the columns of x, and then y.
empty_summary <- function(p) {
  require_memory(4 * (p + 1)^2, "A stream of this many columns")
  zeros <- double(p + 1)
  list(weight = 0, mean = zeros, remainder = zeros, factor = matrix(0, p + 1, p + 1))
}

absorb_chunk <- function(stream, rows, threads) {
  if (length(rows$y) == 0) {
    return(stream)
  }
  if (stream$nobs == 0) {
    stream$offset <- !is.null(rows$offset)
    stream$summary <- empty_summary(stream$layout$p)
  }
  check_same_offset(stream$offset, !is.null(rows$offset), "The stream", "this chunk")
  target <- if (stream$offset) rows$y - rows$offset else rows$y
  progress <- progress_reporter("Adding rows")
  stream$summary <- call_core(
    stream_add_cpp(stream$summary, rows$x, target, rows$weights, stream$decay, threads, progress)
  )
  stream$nobs <- stream$nobs + length(target)
  stream$weightless <- sum(stream[["weightless"]], rows$weights == 0, 0)
  stream
}

#' @rdname row_stream
#' @export
merge.row_stream <- function(x, y = row_stream(x$decay), ...) Reduce(merge_streams, list(y, ...), x)

merge_streams <- function(first, second) {
  if (!inherits(second, "row_stream")) {
    abort_input("A stream merges only with streams, not with ", describe(second), ".")
  }
  if (check_format(first)$decay != check_format(second)$decay) {
    abort_input("The streams differ in `decay`: ", first$decay, " and ", second$decay, ".")
  }
  first$omitted <- second$omitted <- omitted_count(first) + omitted_count(second)
  if (first$nobs == 0 || second$nobs == 0) {
    return(if (second$nobs == 0 && !is.null(first$layout %||% first$waiting)) first else second)
  }
  earlier <- first$summary
  earlier$weight <- earlier$weight * first$decay^second$nobs
  later <- align_stream(second, first)$summary
  first$summary <- call_core(stream_merge_cpp(earlier, later, first$layout$p, first$decay))
  first$nobs <- first$nobs + second$nobs
  first$weightless <- sum(first[["weightless"]], second[["weightless"]], 0)
  first
}

# The stream with its columns in the order of the model's.
align_stream <- function(stream, model) {
  check_same_offset(model$offset, stream$offset, "One stream", "another")
  p <- model$layout$p
  if (stream$layout$p != p) {
    abort_input("The streams have ", p, " and ", stream$layout$p, " columns.")
  }
  columns <- stream_columns(stream, model$layout, "y")
  stream$layout <- model$layout
  if (!is.null(columns)) {
    order <- c(columns, p + 1)
    moved <- stream$summary
    moved[-1] <- list(moved$mean[order], moved$remainder[order], moved$factor[, order])
    # Adding the reordered factor to nothing makes it triangular again.
    stream$summary <- call_core(stream_merge_cpp(empty_summary(p), moved, p))
  }
  stream
}

# The stream's columns that stand for a layout's, or NULL if all do, in order.
stream_columns <- function(stream, layout, name) {
  meaning <- function(model) {
    by_name <- function(values) values[order(as.character(names(values)))]
    terms <- attributes(model$core)[c("predvars", "intercept")]
    codings <- lapply(model[c("levels", "contrasts", "time_units")], by_name)
    list(terms, codings, model$constants)
  }
  both_formulas <- !is.null(layout$model) && !is.null(stream$layout$model)
  if (both_formulas && !isTRUE(all.equal(meaning(layout$model), meaning(stream$layout$model), 0))) {
    abort_input(
      "The two have different formulas, factor levels or bases of terms such as poly(). ",
      "Give the levels in full, and use terms that do not depend on the data."
    )
  }
  if (!identical(layout$y_units, stream$layout$y_units) && !is.null(layout$y_units)) {
    abort_input("`y` must be ", layout$y_units, " in both.")
  }
  match_columns(layout, stream$layout$names, stream$layout$p, name)
}

#' @rdname row_stream
#' @export
print.row_stream <- function(x, digits = 4, ...) {
  check_format(x)
  check_print_dots(...)
  cat("Row stream: ", count_of(x$nobs, "row"), sep = "")
  if (x$nobs > 0) cat(" and ", count_of(x$layout$p, "column"), sep = "")
  if (x$decay < 1) cat(", decay", format(x$decay, digits = 15))
  if (x$nobs > 0 && x$summary$weight != x$nobs) {
    cat(", total weight", format(x$summary$weight, digits = digits))
  }
  writeLines(c("", omitted_note(omitted_count(x))))
  if (x$nobs > 0) cat("Columns: ", quote_some(column_names(x$layout), 6), "\n", sep = "")
  invisible(x)
}

#' @export
nobs.row_stream <- function(object, ...) nobs.interpolasso_fit(object, ...)

# The default methods would return NULL.
refuse_unfitted <- function(.what, ...) {
  check_dots_among(c("s", "exact"), ...)
  abort_input("A stream has no ", .what, ". Fit it first, as with lasso_path() or ridge_path().")
}

#' @export
coef.row_stream <- function(object, ...) refuse_unfitted("coefficients", ...)

#' @export
fitted.row_stream <- function(object, ...) refuse_unfitted("fitted values", ...)

#' @export
residuals.row_stream <- function(object, ...) refuse_unfitted("residuals", ...)

#' @export
deviance.row_stream <- function(object, ...) refuse_unfitted("deviance", ...)
