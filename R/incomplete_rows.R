# Counts and reports the rows that are dropped for their missing values.

# `na.action` has the places of a batch's rows. Streams and updates keep only the count.
omitted_count <- function(fit) fit[["omitted"]] %||% length(fit[["na.action"]])

with_omitted <- function(result, count) `[[<-`(result, "omitted", if (count > 0) count)

# A line for print(), worded as by lm(), or NULL.
omitted_note <- function(count) {
  if (count > 0) paste0("(", count_of(count, "observation"), " deleted due to missingness)")
}

# Names the columns that have no value at all, or else those that lack some.
refuse_incomplete <- function(columns, count, name = "data") {
  empty <- names(Filter(is_empty_column, columns))
  cause <- if (length(empty) > 0) {
    paste("Every row lacks", quote_some(empty))
  } else {
    paste("Each row lacks one of", quote_some(names(Filter(anyNA, columns))))
  }
  error <- tryCatch(
    abort(c("incomplete", "input"), "`", name, "` has no complete rows. ", cause, "."),
    error = identity
  )
  error$count <- count
  stop(error)
}

is_empty_column <- function(column) length(column) > 0 && all(is.na(column))

# Evaluates `rows`. A chunk with no complete row gives a warning and only its `omitted` count.
unless_incomplete <- function(rows, na.action) {
  if (!identical(na.action, "na.omit")) {
    return(rows)
  }
  tryCatch(rows, interpolasso_incomplete_error = function(error) {
    warn_input(conditionMessage(error), " The chunk adds nothing.")
    list(omitted = error$count)
  })
}
