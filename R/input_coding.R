# Turns the variables of a formula into columns of numbers, as model.matrix() does.

factor_codings <- function(columns, contrasts, drop_levels) {
  columns <- columns[!is_plain_column_cpp(columns)]
  columns <- columns[vapply(columns, is_categorical, NA)]
  if (length(names(contrasts)) != length(contrasts)) {
    abort_input("`contrasts` must be a named list, not ", describe(contrasts), ".")
  }
  unknown <- setdiff(names(contrasts), names(columns))
  if (length(unknown) > 0) abort_input("`contrasts` names no factor: ", quote_some(unknown), ".")
  levels <- lapply(columns, function(column) {
    if (is.logical(column)) {
      return(c("FALSE", "TRUE"))
    }
    levels(if (drop_levels) droplevels(as.factor(column)) else as.factor(column))
  })
  single <- names(levels)[lengths(levels) < 2]
  if (length(single) > 0) {
    abort_input("A factor needs two levels or more, but ", quote_some(single), " has only one.")
  }
  defaults <- unname(getOption("contrasts"))
  codings <- Map(function(column, levels, given) {
    if (is.function(given)) given <- given(levels)
    own <- if (nlevels(column) == length(levels)) attr(column, "contrasts")
    given %||% own %||% defaults[1 + is.ordered(column)]
  }, columns, levels, as.list(contrasts)[names(columns)])
  list(levels = levels, contrasts = codings)
}

# The model matrix, without its column of ones. With `share` it may be a data frame instead.
expand_frame <- function(model, frame, share = FALSE) {
  pieces <- frame$simple
  labels <- as.list(backquote(model$simple))
  coding <- match(model$simple, names(model$levels))
  for (j in which(!is.na(coding))) {
    levels <- model$levels[[coding[j]]]
    contrast <- model$contrasts[[coding[j]]]
    require_memory(as.double(nrow(frame$core)) * length(levels), "The design matrix")
    if (is.character(contrast)) contrast <- match.fun(contrast)(levels)
    contrast <- as.matrix(contrast)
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
  labels <- unlist(labels[model$order], use.names = FALSE)
  bind <- if (share) share_columns else bind_columns
  bind(pieces[model$order], nrow(frame$core), row.names(frame$core), labels)
}

# Copying a wide table takes half as long as fitting it. So where most columns need no coding, the
# result is a data frame that shares them with the user's, which C++ reads in place.
share_columns <- function(pieces, n, row_names, column_names) {
  ready <- is_plain_column_cpp(pieces, integers = FALSE) & lengths(pieces) == n
  if (2 * sum(ready) < length(column_names)) {
    return(bind_columns(pieces, n, row_names, column_names))
  }
  own <- rep(ready, lengths(pieces) %/% n)
  coded <- bind_columns(pieces[!ready], n, NULL, column_names[!own])
  columns <- vector("list", length(own))
  columns[own] <- pieces[ready]
  columns[!own] <- lapply(seq_len(ncol(coded)), function(j) coded[, j])
  structure(columns, names = column_names, row.names = row_names, class = "data.frame")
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
  odd <- odd[make.names(names[odd]) != names[odd]]
  names[odd] <- encodeString(names[odd], quote = "`")
  names
}
