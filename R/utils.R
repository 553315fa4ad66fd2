`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value

# Objects that cost more to make than a small fit does.
memo <- new.env(parent = emptyenv())

require_memory <- function(doubles, what) {
  if (doubles > 1e6) call_core(require_memory_cpp(doubles, what))
}

is_blank <- function(names) is.na(names) | !nzchar(names)

# "`a`, `b`, `c` and 7 more"
quote_some <- function(values, most = 3) {
  shown <- toString(paste0("`", utils::head(values, most), "`"))
  if (length(values) > most) paste(shown, "and", length(values) - most, "more") else shown
}

count_of <- function(count, noun) {
  paste0(format(count, scientific = FALSE), " ", noun, if (count != 1) "s")
}

nan_as_na <- function(values) replace(values, is.nan(values), NA)

matrix_columns <- function(table, names) {
  stats::setNames(lapply(seq_along(names), function(j) table[, j]), names)
}

# As list2DF() for columns of one length, whose checks would take longer than a small fit.
as_table <- function(columns) {
  rows <- .set_row_names(length(columns[[1]]))
  `attributes<-`(columns, list(names = names(columns), class = "data.frame", row.names = rows))
}

# Weights of at most 1, whose sum cannot overflow.
relative_weights <- function(weights) if (!is.null(weights)) weights / max(weights)
