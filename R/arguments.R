# Checks of plain arguments. Each returns the value in the type that C++ expects.

describe <- function(value) {
  if (is.atomic(value) && length(value) == 1 && !is.object(value)) {
    return(deparse(as.vector(value), control = NULL))
  }
  article <- if (grepl("^[aeiou]", class(value)[1])) "an" else "a"
  if (is.null(value)) "NULL" else paste(article, class(value)[1], "of length", length(value))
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
  value <- own_copy(as.double(if (is.object(value)) plain_values(value) else value))
  if (anyNA(value)) refuse_number(value, name, is.na(value), "not be missing")
  if (finite && any(is.infinite(value))) refuse_number(value, name, is.infinite(value), "be finite")
  low <- if (open[1]) value <= lower else value < lower
  if (any(low)) refuse_number(value, name, low, c("be at least", "be above")[1 + open[1]], lower)
  high <- if (open[2]) value >= upper else value > upper
  if (any(high)) refuse_number(value, name, high, c("be at most", "be below")[1 + open[2]], upper)
  broken <- whole & value != floor(value)
  if (any(broken)) refuse_number(value, name, broken, "be a whole number")
  value
}

refuse_number <- function(value, name, fails, ...) {
  at <- which(fails)[1]
  subject <- if (length(value) == 1) "it" else paste("element", at)
  abort_input("`", name, "` must ", paste(...), ", but ", subject, " is ", value[at], ".")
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

check_threads <- function(threads) {
  if (identical(threads, 1)) 1L else check_count(threads, "threads", upper = 1024)
}

check_no_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  named <- setdiff(...names(), c("", NA))
  if (length(named) == 0) abort_input("There are too many unnamed arguments.")
  abort_input("Unknown argument: ", toString(paste0("`", named, "`")), ".")
}

# For a method to which R or another package passes arguments of these names.
check_dots_among <- function(.allowed, ...) {
  names <- ...names() %||% character(...length())
  unknown <- names[!names %in% .allowed]
  do.call(check_no_dots, stats::setNames(vector("list", length(unknown)), unknown))
}

# Printing a list hands these settings to the method of each element.
check_print_dots <- function(...) check_dots_among(names(formals(print.default))[-1], ...)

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

# Squares of ratios of such values neither overflow nor underflow.
largest_scale <- 1e60

check_sizes <- function(value, name, upper = .Machine$integer.max) {
  check_numbers(value, name, lower = 1, upper = upper, whole = TRUE)
}
