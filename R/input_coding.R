# Turns the variables of a formula into columns of numbers, as model.matrix() does.

factor_codings <- function(columns, contrasts, drop_levels) {
  columns <- columns[!is_plain_column_cpp(columns)]
  columns <- columns[vapply(columns, is_categorical, NA)]
  if (length(columns) == 0 && length(contrasts) == 0) {
    return(list(levels = columns, contrasts = columns))
  }
  if (length(names(contrasts)) != length(contrasts)) {
    abort_input("`contrasts` must be a named list, not ", describe(contrasts), ".")
  }
  unknown <- setdiff(names(contrasts), names(columns))
  if (length(unknown) > 0) abort_input("`contrasts` names no factor: ", quote_some(unknown), ".")
  levels <- lapply(columns, function(column) {
    if (is.logical(column)) {
      return(c("FALSE", "TRUE"))
    }
    column <- as.factor(column)
    levels <- levels(column)
    if (drop_levels) levels[tabulate(column, length(levels)) > 0] else levels
  })
  single <- names(levels)[lengths(levels) < 2]
  if (length(single) > 0) {
    abort_input("A factor needs two levels or more, but ", quote_some(single), " has only one.")
  }
  warn_of_numbers_as_text(columns, levels)
  given <- as.list(contrasts)[names(columns)]
  list(levels = levels, contrasts = Map(factor_contrast, columns, levels, given, names(columns)))
}

# A contrast matrix, or the name of a function, chosen and checked as in lm().
factor_contrast <- function(column, levels, given, name) {
  own <- attr(column, "contrasts")
  if (is.null(given) && !is.null(own) && nlevels(column) > length(levels)) {
    warn_input("The contrasts of `", name, "` are dropped, since it has levels that no row uses.")
    own <- NULL
  }
  if (is.null(given)) {
    return(own %||% getOption("contrasts")[[1 + is.ordered(column)]])
  }
  context <- paste0("`contrasts` does not suit the ", length(levels), " levels of `", name, "`")
  with_input_errors(context = context, {
    coded <- with_contrast(levels, given)
    if (is.character(given)) stats::contrasts(coded)
    attr(coded, "contrasts")
  })
}

# A factor with these levels and no values. As in model.matrix(), only a matrix is never padded.
with_contrast <- function(levels, contrast) {
  empty <- factor(character(), levels, exclude = NULL)
  stats::`contrasts<-`(empty, if (is.matrix(contrast)) ncol(contrast), contrast)
}

# One stray entry, or decimal commas, make a reader leave a column of numbers as text.
warn_of_numbers_as_text <- function(columns, levels) {
  many <- lengths(levels) > most_numbered_levels
  for (j in which(many | vapply(columns, is.character, NA))) {
    matches <- function(pattern) grepl(pattern, levels[[j]], perl = TRUE, useBytes = TRUE)
    numbers <- matches("^ *[-+$]?[0-9][0-9., ]*([eE][-+]?[0-9]+)?%? *$")
    # Digits alone are codes, and a factor without commas may be one by intent.
    odd <- matches("[0-9],[0-9]") | (many[j] & is.character(columns[[j]]) & !matches("^[0-9]+$"))
    if (mean(numbers) < least_share_of_numbers || !any(odd)) next
    warn_input(
      "`", names(columns)[j], "` holds numbers as text, such as \"", levels[[j]][odd][1],
      "\", so it is coded as a factor of ", length(levels[[j]]), " levels. Convert it to numbers, ",
      "or read it with `dec = \",\"` if it has decimal commas."
    )
  }
}

most_numbered_levels <- 10
least_share_of_numbers <- 0.75

# The model matrix `x`, without its column of ones, and the label of each column's term. With
# `share`, x may be a data frame instead.
expand_frame <- function(model, frame, share = FALSE) {
  pieces <- frame$simple
  simple <- backquote(model$simple)
  labels <- as.list(simple)
  coding <- match(model$simple, names(model$levels))
  for (j in which(!is.na(coding))) {
    levels <- model$levels[[coding[j]]]
    require_memory(as.double(nrow(frame$core)) * length(levels), "The design matrix")
    contrast <- as.matrix(stats::contrasts(with_contrast(levels, model$contrasts[[coding[j]]])))
    pieces[[j]] <- contrast[as.integer(as_fitted_factor(pieces[[j]], levels, model$simple[j])), ]
    labels[[j]] <- paste0(labels[[j]], colnames(contrast) %||% seq_len(ncol(contrast)))
  }
  terms <- seq_along(attr(model$core, "term.labels"))
  if (length(terms) > 0) {
    core <- core_matrix(model, frame$core)
    by_term <- split(seq_len(ncol(core)), factor(attr(core, "assign"), terms))
    pieces <- c(pieces, lapply(by_term, function(j) core[, j]))
    labels <- c(labels, lapply(by_term, function(j) colnames(core)[j]))
  }
  labels <- labels[model$order]
  names <- unlist(labels, use.names = FALSE)
  n <- nrow(frame$core)
  rows <- row.names(frame$core)
  is_given <- c(is.na(coding), logical(length(terms)))
  x <- if (share) {
    share_columns(pieces[model$order], is_given[model$order], n, rows, names)
  } else {
    bind_columns(pieces[model$order], n, rows, names)
  }
  list(
    x = x,
    column_terms = rep(c(simple, attr(model$core, "term.labels"))[model$order], lengths(labels))
  )
}

# Copying a wide table takes half as long as fitting it. So where most columns need no coding, the
# result is a data frame that shares them with the user's, which C++ reads in place. Its attribute
# `shared` has their positions. `is_given` tells which pieces are the user's own columns.
share_columns <- function(pieces, is_given, n, row_names, column_names) {
  ready <- is_plain_column_cpp(pieces, integers = FALSE) & lengths(pieces) == n
  if (2 * sum(ready) < length(column_names)) {
    return(bind_columns(pieces, n, row_names, column_names))
  }
  own <- rep(ready, lengths(pieces) %/% n)
  columns <- vector("list", length(own))
  columns[own] <- pieces[ready]
  if (!all(own)) {
    coded <- bind_columns(pieces[!ready], n, NULL, column_names[!own])
    columns[!own] <- lapply(seq_len(ncol(coded)), function(j) coded[, j])
  }
  shared <- which(own)[is_given[ready]]
  attributes(columns) <- list(
    names = column_names, row.names = row_names, class = "data.frame", shared = shared
  )
  columns
}

core_matrix <- function(model, core) {
  factors <- intersect(names(core), names(model$levels))
  for (name in factors) core[[name]] <- as_fitted_factor(core[[name]], model$levels[[name]], name)
  widths <- vapply(core, function(column) max(nlevels(column), NCOL(column)), 0)
  in_term <- attr(attr(core, "terms"), "factors") > 0
  require_memory(nrow(core) * sum(exp(log(widths) %*% in_term)), "The design matrix")
  contrasts <- if (length(factors) > 0) model$contrasts[factors]
  with_input_errors(
    stats::model.matrix(attr(core, "terms"), core, contrasts.arg = contrasts),
    "The formula cannot be expanded"
  )
}

as_fitted_factor <- function(column, levels, name) {
  codes <- match(as.character(column), levels)
  new <- unique(as.character(column)[is.na(codes) & !is.na(column)])
  if (length(new) > 0) {
    abort_input("`", name, "` has a level that the fit has not seen: ", quote_some(new), ".")
  }
  structure(codes, levels = levels, class = "factor")
}

backquote <- function(names) {
  # make.names() is slow, and names such as x12 are surely syntactic.
  odd <- which(!grepl("^[A-Za-z][A-Za-z_.]*[0-9]+$", names, perl = TRUE, useBytes = TRUE))
  if (length(odd) == 0) {
    return(names)
  }
  odd <- odd[make.names(names[odd]) != names[odd]]
  names[odd] <- encodeString(names[odd], quote = "`")
  names
}
