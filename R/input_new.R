# Reads further data in the way that a fit, or a stream, read its first.

# Returns x, the `columns` of it that stand for the layout's (NULL if all do, in order), and the
# `offset` that a formula computes. Missing values pass.
new_columns <- function(layout, x, name = "newx") {
  if (reads_variables(layout$model, x)) {
    frame <- new_frame(layout$model, x, name, response = FALSE)
    x <- expand_frame(layout$model, frame)$x
    return(list(x = x, offset = stats::model.offset(frame$core)))
  }
  x <- plain_values(x)
  if (is.null(dim(x)) && is_numbers(x) && layout$p > 1) x <- t(x)
  if (is.data.frame(x) && is_unambiguous(layout$names) && all(layout$names %in% names(x))) {
    x <- x[match_columns(layout, names(x), length(x), name) %||% TRUE]
  }
  x <- as_predictors(x, name)
  list(x = x, columns = match_columns(layout, dimnames(x)[[2]], ncol(x), name))
}

# A formula fit also takes a matrix that is already expanded.
reads_variables <- function(model, x) {
  !is.null(model) && (is.list(x) || (is.matrix(x) && all(model$required %in% colnames(x))))
}

is_unambiguous <- function(names) {
  !is.null(names) && !any(is_blank(names)) && !anyDuplicated(names)
}

match_columns <- function(layout, given, count, name) {
  wanted <- layout$names
  if (!is.null(given) && !identical(wanted, given) && setequal(given, column_names(layout))) {
    wanted <- column_names(layout)
  }
  if (all(is_blank(given)) || identical(wanted, given)) wanted <- NULL
  if (is_unambiguous(wanted)) {
    return(match_names(wanted, given, name))
  }
  if (count != layout$p) {
    abort_input("`", name, "` has ", count, " columns, but the fit has ", layout$p, ".")
  }
  moved <- which(given != wanted & !is_blank(given) & given %in% wanted)
  if (length(moved) > 0) {
    abort_input(
      "Column `", given[moved[1]], "` of `", name, "` has moved, and the fit's repeated or empty ",
      "names cannot be matched. Give the columns in the fit's order."
    )
  }
  NULL
}

match_names <- function(wanted, given, name) {
  at <- match(wanted, given)
  if (anyNA(at)) abort_input("`", name, "` has no column ", quote_some(wanted[is.na(at)]), ".")
  repeated <- if (anyDuplicated(given)) intersect(given[duplicated(given)], wanted)
  if (length(repeated) > 0) {
    abort_input("`", name, "` has more than one column named ", quote_some(repeated), ".")
  }
  at
}

# More training rows, as list(x, y, weights, offset) with x's columns in the layout's order, and the
# count `omitted` and places `na.action` of incomplete ones. Where the layout has a formula they
# come from `data`, and `weights` and `offset` are row_argument()s. `family` is the fit's. It reads
# y as in fit_input(), and is returned too, since new rows can bring new strata.
more_rows <- function(layout, x, y, weights = NULL, offset = NULL, data = NULL,
                      family = families$gaussian) {
  if (!is.null(data)) {
    if (is.null(layout$model)) abort_input("`data` needs a formula. Give `x` and `y` instead.")
    frame <- new_frame(layout$model, data, "data", response = TRUE)
    extra <- list(weights = weights, offset = offset, strata = formula_strata(layout$model, data))
    frame <- complete_rows(frame, extra, layout$model$na.action)
    rows <- frame_rows(layout$model, frame)
    refuse_bad_variable(rows$x, rows$y, layout$model$formula[[2]])
    return(checked_rows(rows, layout, family))
  }
  if (is.null(x) || is.null(y)) abort_input("Give both `x` and `y`, or `data` for a formula.")
  new <- new_columns(layout, x, "x")
  if (!on_disk(new$x)) x <- new$x
  x <- if (is.null(new$columns)) new$x else as_predictors(x[, new$columns, drop = FALSE])
  rows <- list(x = x, y = y, weights = weights, offset = add_offsets(new$offset, offset))
  checked_rows(rows, layout, family)
}

# The data frame for a formula, which may stand in the place of `x`, or NULL for `x` and `y`.
given_data <- function(layout, x, y, data) {
  if (!is.null(data) && !is.null(x %||% y)) abort_input("Give `x` and `y`, or `data`, not both.")
  if (is.null(y) && is.data.frame(x) && !is.null(layout$model)) data <- x
  as_model_data(data, "data")
}

checked_rows <- function(rows, layout, family = families$gaussian) {
  n <- nrow(rows$x)
  check_time_units(layout$y_units, rows["y"], "the new rows")
  read <- read_response(family, rows$y, n, as_weights(rows$weights, n, all_zero = TRUE))
  list(
    x = rows$x, y = read$y, omitted = length(rows$na.action), na.action = rows$na.action,
    weights = read$weights, offset = read_offset(family, rows$offset, n), family = read$family
  )
}

add_offsets <- function(first, second) {
  if (is.null(first) || is.null(second)) {
    return(first %||% second)
  }
  if (NCOL(first) > 1) {
    second <- as_row_matrix(second, "offset", nrow(first), finite = FALSE)
    return(first + in_class_order(second, filled_names(first), "offset"))
  }
  first + as_row_values(second, "offset", length(first), finite = FALSE)
}

check_same_offset <- function(first, second, first_name, second_name) {
  if (first && !second) abort_input(first_name, " has an `offset`, but ", second_name, " has none.")
  if (second && !first) abort_input(first_name, " has no `offset`, but ", second_name, " has one.")
}

new_frame <- function(model, data, name, response) {
  data <- as_model_data(data, name)
  match_names(c(model$required, if (response) model$response), names(data), name)
  check_time_units(model$time_units, data, paste0("`", name, "`"))
  terms <- if (response) model$core else stats::delete.response(model$core)
  environment(terms) <- model_environment(model)
  if (response && !is.null(model[["status_codes"]])) {
    terms <- with_status_codes(terms, model$status_codes, data, name)
  }
  frame <- read_frame(model, terms, data, name)
  # A difference of times takes its units from its values.
  check_time_units(model$term_units, frame$core, paste0("`", name, "`"))
  for (column in intersect(names(model$time_units), names(frame$core))) {
    frame$core[[column]] <- as.double(frame$core[[column]])
  }
  classes <- attr(model$core, "dataClasses")[-1]
  classes <- classes[classes == "numeric" | startsWith(classes, "nmatrix")]
  numeric <- !model$simple %in% names(model$levels)
  check_numeric(c(frame$core[names(classes)], frame$simple[numeric]), name)
  for (column in names(classes)) {
    width <- as.integer(sub("numeric", "1", sub("nmatrix.", "", classes[[column]], fixed = TRUE)))
    if (NCOL(frame$core[[column]]) != width) {
      abort_input("`", column, "` must have ", count_of(width, "column"), ", as it has in the fit.")
    }
    # A column of nothing but NA is logical, and would be coded as a factor.
    storage.mode(frame$core[[column]]) <- "double"
  }
  frame
}

check_numeric <- function(columns, name) {
  wrong <- Filter(Negate(is_numbers), columns[!is_plain_column_cpp(columns)])
  if (length(wrong) > 0) {
    if (is_empty_column(wrong[[1]])) refuse_incomplete(wrong, NROW(wrong[[1]]), name)
    abort_input(
      "`", names(wrong)[1], "` is numeric in the fit, but of class ", class(wrong[[1]])[1],
      " in `", name, "`."
    )
  }
}

check_time_units <- function(units, data, place) {
  for (column in names(units)) {
    values <- data[[column]]
    if (!identical(time_units(list(values)), units[[column]]) && !all(is.na(values))) {
      abort_input("`", column, "` must be ", units[[column]], " in ", place, ", as in the fit.")
    }
  }
}
