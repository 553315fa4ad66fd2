# Results are plain R data that record the version of their layout. A release that changes a layout
# raises this number, and must still open the objects in tests/testthat/fixtures.
format_version <- 3L

# Returns the object. A data frame holds its version as an attribute.
check_format <- function(object) {
  version <- attr(object, "format_version") %||% .subset2(object, "format_version")
  if (length(version) == 1 && version > format_version) {
    abort(
      c("version", "input"), "This object was saved by a newer interpolasso, in format ", version,
      ". The installed one reads formats up to ", format_version, ", so please update it."
    )
  }
  object
}

# A data frame of these columns. `...` are attributes.
result_table <- function(columns, class, ...) {
  structure(as_table(columns), class = c(class, "data.frame"), ..., format_version = format_version)
}
