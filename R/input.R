# What every fitting function does with its data. Its default method starts with fit_input() and
# ends with new_fit(), and its formula method is one call of fit_formula(). min_norm() is a short
# example.

# Returns a list of
#   x        what glue::as_matrix() reads: a result of as_predictors() or of share_columns(). Its
#            values are not scanned here, since Design does that.
#   given    x for a user's function to read, which differs only for a big.matrix
#   y        as the family reads it, or with `classes = TRUE` the labels as they were given
#   target   for the Gaussian family, y less the offset
#   weights  NULL or a double vector, which includes any numbers of trials
#   offset   NULL, a double vector, or for several predictors an n by K matrix
#   family   the family object, which has now seen the response
#   n, p, intercept
#   layout   how to read more data in the same way: see new_columns() and more_rows()
#   stream   NULL, or the stream for whose rows x and y stand in
fit_input <- function(x, y, weights = NULL, offset = NULL, intercept = FALSE, classes = FALSE,
                      family = families$gaussian) {
  if (missing(x)) abort_input("`x` is missing. Give a matrix, or a formula as the first argument.")
  if (missing(y)) abort_input("`y` is missing.")
  if (inherits(y, "formula")) abort_input("Give the formula first, and then `data`.")
  expanded <- if (inherits(x, "interpolasso_expanded")) x
  given <- x
  x <- if (is.null(expanded)) as_predictors(x) else expanded$x
  size <- dim(x)
  if (size[1] == 0) abort_input("`x` has no rows.")
  if (size[2] == 0) abort_input("`x` has no columns.")
  n <- size[1]
  y_units <- if (is.object(y)) time_units(list(y = y))
  if (!is.null(expanded$stream)) require_gaussian("row_stream()", family)
  weights <- as_weights(weights, n)
  if (classes) family$read <- read_labels
  read <- read_response(family, y, n, weights)
  offset <- read_offset(read$family, offset, n)
  settled(list(
    x = x, given = if (on_disk(x)) given else x,
    y = read$y, target = squared_target(family, read$y, offset),
    weights = read$weights, offset = offset, family = read$family, n = n, p = size[2],
    intercept = check_flag(intercept, "intercept") && family$has_intercept,
    layout = expanded$stream$layout %||% new_layout(x, expanded$model, y_units),
    call = expanded$call, na.action = expanded$na.action, stream = expanded$stream
  ))
}

squared_target <- function(family, y, offset) {
  if (family$name == "gaussian") if (is.null(offset)) y else y - offset
}

# The input, once its family has checked all the rows together.
settled <- function(input) {
  if (!is.null(input$weights) && all(input$weights == 0)) {
    abort_input("`y` has no counts in the rows that have weight.")
  }
  input$family <- input$family$settle(input$family, input)
  input
}

from_stream <- function(input) !is.null(input[["stream"]])

new_layout <- function(x, model, y_units) {
  list(p = dim(x)[2], names = own_copy(dimnames(x)[[2]]), model = model, y_units = y_units)
}

# A double matrix, a dgCMatrix or a big_design(). One that is already so is never copied.
as_predictors <- function(x, name = "x") {
  if (inherits(x, "interpolasso_big")) {
    return(x)
  }
  if (is.object(x)) x <- plain_values(x)
  if (isS4(x)) {
    return(s4_predictors(x, name))
  }
  if (is.data.frame(x)) {
    return(frame_predictors(x, name))
  }
  if (!is_numbers(x) || length(dim(x)) > 2) {
    given <- if (is.matrix(x)) paste("a", typeof(x), "matrix") else describe(x)
    abort_input("`", name, "` must be a numeric matrix or data frame, not ", given, ".")
  }
  if (!is.matrix(x)) {
    return(matrix(as.double(x), dimnames = list(names(x), NULL)))
  }
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

# x for R's own matrix functions, from any form that lies in memory.
unshared <- function(x) if (is.data.frame(x)) as_predictors(x) else x

is_numbers <- function(value) is.numeric(value) || is.logical(value)

# Ordinary numbers in place of 64-bit integers or a sparse vector. Without bit64 loaded, and in
# compiled code, an integer64's bits would be read as those of a double.
plain_values <- function(value) {
  if (isS4(value)) {
    return(if (endsWith(class(value)[1], "sparseVector")) methods::as(value, "vector") else value)
  }
  if (!inherits(value, "integer64")) {
    return(value)
  }
  shape <- attributes(value)[intersect(c("names", "dim", "dimnames"), names(attributes(value)))]
  `attributes<-`(integer64_values_cpp(value), shape)
}

s4_predictors <- function(x, name) {
  # inherits() would attach bigmemory to look up the class of an object read from a file.
  if (class(x)[1] %in% c("big.matrix", "big.matrix.descriptor")) {
    return(big_design(x, name))
  }
  if (inherits(x, "dgCMatrix")) {
    return(x)
  }
  if (methods::is(x, "sparseMatrix")) {
    return(methods::as(methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix"))
  }
  if (!methods::is(x, "Matrix")) {
    abort_input("`", name, "` must be a numeric matrix or data frame, not a ", class(x)[1], ".")
  }
  as_predictors(as.matrix(x), name)
}

frame_predictors <- function(x, name) {
  columns <- as.list(x)
  labels <- names(columns)
  for (j in which(!is_plain_column_cpp(columns))) {
    column <- plain_values(columns[[j]])
    if (!is_numbers(column)) {
      abort_input(
        "Column `", labels[j], "` of `", name, "` is of class ", class(column)[1],
        ", not numeric. Convert it, or use a formula, which codes factors."
      )
    }
    columns[[j]] <- as.double(column)
  }
  if (any(lengths(columns) != nrow(x))) labels <- unlist(Map(spread_names, labels, x), FALSE, FALSE)
  bind_columns(columns, nrow(x), if (.row_names_info(x) > 0) row.names(x), labels)
}

# Names the columns of a matrix inside a data frame, as as.matrix() does.
spread_names <- function(label, column) {
  if (NCOL(column) == 1) label else paste0(label, ".", colnames(column) %||% seq_len(ncol(column)))
}

bind_columns <- function(pieces, n, row_names, column_names) {
  require_memory(as.double(n) * length(column_names), "The design matrix")
  call_core(bind_columns_cpp(pieces, n, length(column_names), list(row_names, column_names)))
}

# One value a row, from a vector or anything with one column.
one_per_row <- function(value, name, n, rows_of = "x") {
  if (is.object(value)) value <- plain_values(value)
  if (length(dim(value)) > 1) {
    if (prod(dim(value)[-1]) != 1) {
      abort_input("`", name, "` must have one column, not ", prod(dim(value)[-1]), ".")
    }
    value <- if (is.data.frame(value)) plain_values(value[[1]]) else as.vector(value)
  }
  if (length(value) != n) {
    abort_input(
      "`", name, "` has ", count_of(length(value), "value"), ", but `", rows_of, "` has ",
      count_of(n, "row"), "."
    )
  }
  value
}

as_row_values <- function(value, name, n, rows_of = "x", finite = TRUE) {
  value <- one_per_row(value, name, n, rows_of)
  if (!is_numbers(value)) abort_input("`", name, "` must be numeric, not ", describe(value), ".")
  value <- own_copy(as.double(value))
  if (finite && !all(is.finite(value))) refuse_row(value, name, which(!is.finite(value))[1])
  value
}

# A double matrix with n rows, from a matrix, a data frame or for one column a vector.
as_row_matrix <- function(value, name, n, rows_of = "x", finite = TRUE) {
  if (is.null(dim(value)) && n == 1 && is_numbers(value)) value <- t(value)
  value <- as_predictors(value, name)
  if (on_disk(value)) abort_input("`", name, "` must be a matrix in memory.")
  if (isS4(value)) value <- as.matrix(value)
  if (nrow(value) != n || ncol(value) == 0) {
    abort_input(
      "`", name, "` has ", count_of(nrow(value), "row"), " and ", count_of(ncol(value), "column"),
      ", but `", rows_of, "` has ", count_of(n, "row"), "."
    )
  }
  bad <- if (finite) which(!is.finite(value))
  if (length(bad) > 0) refuse_value(value[bad[1]], name, (bad[1] - 1) %% n + 1)
  matrix(as.vector(value), n, ncol(value), dimnames = list(NULL, colnames(value)))
}

refuse_row <- function(values, name, row) refuse_value(values[row], name, row)

refuse_value <- function(value, name, place) {
  kind <- if (is.na(value)) "a missing" else "an infinite"
  abort_input("`", name, "` has ", kind, " value in row ", place, ".")
}

as_labels <- function(y, n) {
  y <- one_per_row(y, "y", n)
  if (!is.atomic(y)) abort_input("`y` must be a vector of classes, not ", describe(y), ".")
  if (anyNA(y)) refuse_row(y, "y", which(is.na(y))[1])
  # addNA() makes the missing values a class.
  if (anyNA(levels(y))) levels(y) <- replace(levels(y), is.na(levels(y)), "<NA>")
  y
}

read_labels <- function(y, n, weights, family) {
  list(y = as_labels(y, n), weights = weights, family = family)
}

as_weights <- function(weights, n, all_zero = FALSE) {
  if (is.null(weights)) {
    return(NULL)
  }
  weights <- as_row_values(weights, "weights", n)
  if (any(weights < 0)) {
    row <- which(weights < 0)[1]
    abort_input("`weights` must be at least 0, but row ", row, " has ", weights[row], ".")
  }
  if (!all_zero && all(weights == 0)) abort_input("`weights` must not all be 0.")
  weights
}

# As in glmnet, a column without a name is called V1, V2 and so on.
column_names <- function(layout) {
  names <- layout$names
  if (!is.null(names) && !anyNA(names) && all(nzchar(names))) {
    return(names)
  }
  if (length(memo$names) < layout$p) memo$names <- sprintf("V%d", seq_len(layout$p))
  defaults <- if (length(memo$names) == layout$p) memo$names else memo$names[seq_len(layout$p)]
  if (is.null(names)) defaults else ifelse(is_blank(names), defaults, names)
}

check_finite <- function(x) {
  if (is.finite(sum(x))) {
    return(invisible())
  }
  at <- Matrix::which(is.na(x) | is.infinite(x), arr.ind = TRUE)
  if (nrow(at) > 0) refuse_value(x[at[1, 1], at[1, 2]], "x", paste(at[1, ], collapse = ", column "))
}

weights_of <- function(rows) rows$weights %||% rep(1, NROW(rows$y))
