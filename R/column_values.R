# Arguments with a value for each column, whose names may pick out columns or a formula's terms.

# The `values` in the order of the layout's columns, with `default` for those that they do not name.
# `labels` are their names. One unnamed value serves all columns if `recycle` allows it.
column_values <- function(values, labels, name, layout, default, recycle = FALSE) {
  p <- layout$p
  if (is_positional(labels, layout)) {
    if (length(values) != p && !(recycle && length(values) == 1)) {
      abort_input(
        "`", name, "` has ", count_of(length(values), "value"), ", but `x` has ",
        count_of(p, "column"), "."
      )
    }
    return(rep_len(values, p))
  }
  if (any(is_blank(labels))) abort_input("`", name, "` must name all of its values, or none.")
  repeated <- unique(labels[duplicated(labels)])
  if (length(repeated) > 0) {
    abort_input("`", name, "` names ", quote_some(repeated), " more than once.")
  }
  at <- naming_label(labels, name, layout)
  replace(values[at], is.na(at), default)
}

# A matrix of one column or row, as from coef(), has its names along its length.
value_names <- function(value) {
  if (is.null(dim(value))) {
    return(names(value))
  }
  names(drop(value)) %||% if (length(value) == 1) rownames(value)
}

# The coefficients of a path, and whatever is computed from them, come as a Matrix.
plain_vector <- function(value) {
  is_line <- isS4(value) && methods::is(value, "Matrix") && min(dim(value)) == 1
  if (is_line) as.matrix(value) else value
}

# Names say nothing if none is known, as in coef(lm(y ~ x))[-1], or if each stands at its column.
is_positional <- function(labels, layout) {
  if (is.null(labels) || all(is_blank(labels))) {
    return(TRUE)
  }
  length(labels) == layout$p &&
    (all(is_blank(labels) | labels == column_names(layout)) || !knows_any_name(labels, layout))
}

# A name is also known if it means something else: a variable that the formula leaves out, or one of
# the `earlier` columns of a fit that is being widened.
knows_any_name <- function(labels, layout) {
  known <- c(column_names(layout), layout$model$column_terms, layout$model$unused, layout$earlier)
  any(c(labels, as_fitted_names(labels, layout)) %in% known)
}

# A formula puts an unusual name in backquotes, which the user need not.
as_fitted_names <- function(labels, layout) {
  if (is.null(layout$model)) {
    return(labels)
  }
  odd <- !labels %in% c(layout$names, layout$model$column_terms) & !is_blank(labels)
  replace(labels, odd, backquote(labels[odd]))
}

# For each column, the position among `labels` of its own name, or else of its term's, or NA.
naming_label <- function(labels, name, layout) {
  columns <- column_names(layout)
  terms <- layout$model$column_terms
  fitted <- as_fitted_names(labels, layout)
  stray <- labels[!fitted %in% c(columns, terms)]
  if (length(stray) > 0) {
    of_x <- is.null(terms) || !is.null(layout$earlier)
    abort_input(
      "`", name, "` names ", quote_some(stray), ", but ",
      if (of_x) "`x` has no such column." else "the formula has no such term or column."
    )
  }
  # The variable `gb` is a term, where level b of the factor `g` only happens to have that name.
  of_columns <- replace(fitted, fitted %in% terms, NA)
  ambiguous <- intersect(of_columns, columns[duplicated(columns)])
  if (length(ambiguous) > 0) {
    abort_input("`", name, "` names ", quote_some(ambiguous), ", which is more than one column.")
  }
  at <- match(columns, of_columns)
  if (is.null(terms)) at else ifelse(is.na(at), match(terms, fitted), at)
}

# True coefficients, which must cover every column. Any others, such as an intercept, are left out.
true_coefficients <- function(truth, layout) {
  truth <- plain_vector(truth)
  values <- check_numbers(truth, "truth")
  labels <- value_names(truth)
  if (is_positional(labels, layout) || !knows_any_name(labels, layout)) {
    return(column_values(values, NULL, "truth", layout))
  }
  values[match_names(column_names(layout), as_fitted_names(labels, layout), "truth")]
}
