# Checks of plain arguments. Each returns the value in the type that C++ expects.

describe <- function(value) {
  if (is.atomic(value) && length(value) == 1 && !is.object(value)) {
    return(deparse(as.vector(value), control = NULL))
  }
  if (is.null(value)) "NULL" else paste0("a ", class(value)[1], " of length ", length(value))
}

check_flag <- function(value, name) {
  if (!(is.logical(value) || is.numeric(value)) || length(value) != 1 || !value %in% 0:1) {
    abort_input("`", name, "` must be TRUE or FALSE, not ", describe(value), ".")
  }
  as.logical(value)
}

# `open` says whether the lower and the upper end are left out of the range.
check_numbers <- function(value, name, lower = -Inf, upper = Inf, open = c(FALSE, FALSE),
                          whole = FALSE, finite = TRUE) {
  if (!is.numeric(value) || length(value) == 0) {
    abort_input("`", name, "` must be numeric and not empty, not ", describe(value), ".")
  }
  require_all <- function(holds, need) {
    if (all(holds)) {
      return()
    }
    at <- which(!holds)[1]
    subject <- if (length(value) == 1) "it" else paste("element", at)
    abort_input("`", name, "` must ", need, ", but ", subject, " is ", value[at], ".")
  }
  require_all(!is.na(value), "not be missing")
  if (finite) require_all(is.finite(value), "be finite")
  if (open[1]) require_all(value > lower, paste("be above", lower))
  if (open[2]) require_all(value < upper, paste("be below", upper))
  require_all(value >= lower, paste("be at least", lower))
  require_all(value <= upper, paste("be at most", upper))
  if (whole) require_all(value == round(value), "be a whole number")
  as.double(value)
}

check_number <- function(value, name, ...) {
  if (!is.numeric(value) || length(value) != 1) {
    abort_input("`", name, "` must be one number, not ", describe(value), ".")
  }
  check_numbers(value, name, ...)
}

check_count <- function(value, name, lower = 1, upper = .Machine$integer.max) {
  as.integer(check_number(value, name, lower = lower, upper = upper, whole = TRUE))
}

# As match.arg(), with a classed error that names the argument.
check_choice <- function(value, name, choices, several = FALSE) {
  if (!several && identical(value, choices)) {
    return(choices[1])
  }
  usable <- is.character(value) && length(value) >= 1 && (several || length(value) == 1)
  found <- if (usable) pmatch(value, choices, duplicates.ok = TRUE) else NA
  if (anyNA(found)) {
    given <- if (usable) value[is.na(found)][1] else value
    abort_input(
      "`", name, "` must be one of ", toString(dQuote(choices, FALSE)),
      ", not ", describe(given), "."
    )
  }
  choices[found]
}

check_threads <- function(threads) check_count(threads, "threads", upper = 1024)

check_no_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  named <- setdiff(...names(), c("", NA))
  if (length(named) == 0) abort_input("There are too many unnamed arguments.")
  abort_input("Unknown argument: ", toString(paste0("`", named, "`")), ".")
}
