# The tables that the theory and the simulations share.

# Every combination of the named vectors, the first varying fastest.
cross_cases <- function(...) {
  vectors <- list(...)
  count <- prod(lengths(vectors))
  if (count > .Machine$integer.max) abort("limit", "There are ", count, " cases, over 2^31 - 1.")
  require_memory(20 * count, "A table of so many cases")
  each <- cumprod(c(1, lengths(vectors)))[seq_along(vectors)]
  Map(function(values, each) rep(values, each = each, length.out = count), vectors, each)
}

# A data frame that can be plotted. `...` are attributes.
theory_table <- function(columns, kind, ...) {
  result_table(columns, c(paste0("interpolasso_", kind), "interpolasso_theory"), ...)
}

# subset() would drop the attributes from which a plot draws its theory.
#' @export
`[.interpolasso_theory` <- function(x, ...) {
  result <- NextMethod()
  if (is.data.frame(result) && identical(names(result), names(x))) {
    lost <- setdiff(names(attributes(x)), names(attributes(result)))
    for (name in lost) attr(result, name) <- attr(x, name)
  }
  result
}

#' @export
`[.interpolasso_margins` <- `[.interpolasso_theory`

# Curves of different models get a `model` column, so that a plot keeps them apart and gives each
# its own theory.
#' @export
rbind.interpolasso_theory <- function(...) {
  tables <- Filter(is.data.frame, list(...))
  settings <- list(...)[...names() %in% names(formals(rbind.data.frame))]
  models <- lapply(tables, attr, "models")
  has_other_rows <- length(tables) + length(settings) < ...length()
  if (length(unique(models)) == 1 || any(lengths(models) == 0) || has_other_rows) {
    return(rbind.data.frame(...))
  }
  known <- list()
  for (i in seq_along(tables)) {
    labels <- names(models[[i]]) %||% format(models[[i]][[1]])
    unique_labels <- utils::tail(make.unique(c(names(known), labels), sep = " "), length(labels))
    same <- mapply(identical, known[labels], models[[i]])
    unique_labels[same] <- labels[same]
    given <- tables[[i]]$model %||% rep(labels, nrow(tables[[i]]))
    tables[[i]]$model <- unique_labels[match(given, labels)]
    known[unique_labels] <- models[[i]]
  }
  structure(do.call(rbind.data.frame, c(unname(tables), settings)), models = known)
}
