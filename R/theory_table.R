# The arguments and the tables that the theory and the simulations share.

check_ratios <- function(value, name) {
  value <- check_numbers(value, name, lower = 0, open = c(TRUE, FALSE))
  check_numbers(value, name, lower = 1e-100, upper = 1e100)
}

# Noise levels and penalties: 0, or of a size whose square is safe to work with.
check_scales <- function(value, name) {
  value <- check_numbers(value, name, lower = 0, upper = largest_scale)
  if (any(value > 0 & value < 1e-60)) {
    abort_input("`", name, "` must be 0 or at least 1e-60.")
  }
  value
}

check_scale <- function(value, name) check_scales(check_number(value, name), name)

# Every combination of the named vectors, the first varying fastest.
cross_cases <- function(...) {
  vectors <- list(...)
  count <- prod(lengths(vectors))
  if (count > .Machine$integer.max) abort("limit", "There are ", count, " cases, over 2^31 - 1.")
  require_memory(20 * count, "A table of so many cases")
  each <- cumprod(c(1, lengths(vectors)))[seq_along(vectors)]
  Map(function(values, each) rep(values, each = each, length.out = count), vectors, each)
}

matrix_columns <- function(table, names) {
  stats::setNames(lapply(seq_along(names), function(j) table[, j]), names)
}

# A data frame that can be plotted. `...` are attributes.
theory_table <- function(columns, kind, ...) {
  structure(
    list2DF(columns),
    class = c(paste0("interpolasso_", kind), "interpolasso_theory", "data.frame"),
    ..., format_version = 1L
  )
}

# Curves of different models get a `model` column, so that a plot keeps them apart and gives each
# its own theory.
#' @export
rbind.interpolasso_theory <- function(...) {
  tables <- Filter(is.data.frame, list(...))
  models <- lapply(tables, attr, "models")
  if (length(unique(models)) == 1 || any(lengths(models) == 0) || length(tables) < ...length()) {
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
  structure(do.call(rbind.data.frame, unname(tables)), models = known)
}
