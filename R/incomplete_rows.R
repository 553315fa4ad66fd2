# Counts and reports the rows that are dropped for their missing values.

# `na.action` has their places among a fit's rows. The count includes those that a window has left.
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
  if (!isTRUE(na.action %in% c("na.omit", "na.exclude"))) {
    return(rows)
  }
  tryCatch(rows, interpolasso_incomplete_error = function(error) {
    warn_input(conditionMessage(error), " The chunk adds nothing.")
    list(omitted = error$count)
  })
}

# The fit's `na.action` once the rows `new`, from `data`, follow its own.
joined_omissions <- function(fit, new, data) {
  old <- fit[["na.action"]]
  if (new$omitted == 0) {
    return(old)
  }
  places <- new[["na.action"]]
  if (is.null(places)) {
    places <- seq_len(new$omitted)
    names(places) <- row.names(data) %||% places
  }
  kind <- oldClass(old) %||% sub("na.", "", fit$layout$model$na.action, fixed = TRUE)
  structure(c(unclass(old), unclass(places) + fit$nobs + length(old)), class = kind)
}

# `na.action` once only the complete rows `keep` remain. A `window` also leaves behind the
# incomplete rows before its first.
kept_omissions <- function(na.action, keep, window = FALSE) {
  if (length(na.action) == 0 || all(keep)) {
    return(na.action)
  }
  places <- unclass(na.action)
  complete <- seq_len(length(keep) + length(places))[-places]
  if (window) places <- places[places > complete[which.max(keep)]]
  places[] <- match(places, sort(c(places, complete[keep])))
  if (length(places) > 0) structure(places, class = oldClass(na.action))
}
