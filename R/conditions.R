# Every error has the classes "interpolasso_<kind>_error" and "interpolasso_error". The pieces are
# pasted and never interpolated, so users' text stays text.
abort <- function(kind, ...) {
  classes <- c(paste0("interpolasso_", kind, "_error"), "interpolasso_error")
  stop(errorCondition(paste0(...), class = classes))
}

abort_input <- function(...) abort("input", ...)

# A warning's classes follow the same pattern.
warn <- function(kind, ...) {
  classes <- c(paste0("interpolasso_", kind, "_warning"), "interpolasso_warning")
  warning(warningCondition(paste0(...), class = classes))
}

warn_input <- function(...) warn("input", ...)

# Rcpp gives a condition the name of its C++ type as a class.
core_error_kinds <- c(
  "interpolasso::InputError" = "input",
  "interpolasso::ConvergenceError" = "convergence",
  "interpolasso::LimitError" = "limit"
)

# Evaluates a call into C++ and gives its errors the package's classes.
call_core <- function(expr) {
  withCallingHandlers(expr, "C++Error" = function(error) {
    if (inherits(error, "std::bad_alloc")) abort("limit", "There is not enough memory.")
    kind <- core_error_kinds[class(error)[1]]
    abort(if (is.na(kind)) "internal" else kind, conditionMessage(error))
  })
}

# Gives the errors of R's modelling functions the package's class.
with_input_errors <- function(expr, context) {
  withCallingHandlers(expr, simpleError = function(error) {
    abort_input(context, ": ", conditionMessage(error))
  })
}
