#' @rdname print.interpolasso_fit
#' @export
update.interpolasso_fit <- function(object, formula., # nolint: object_name_linter. As in stats.
                                    ..., evaluate = TRUE) {
  call <- object$call
  if (as.character(call[[1]]) %in% c("add_rows", "drop_rows", "add_columns")) {
    abort_input("`update()` cannot repeat a fit that `", call[[1]], "()` made. Call that again.")
  }
  if (!missing(formula.)) call$formula <- changed_formula(stats::formula(object), formula.)
  changes <- match.call(expand.dots = FALSE)$...
  if (any(is_blank(names(changes) %||% rep("", length(changes))))) {
    abort_input("The arguments to change must be named.")
  }
  for (name in names(changes)) {
    if (!is.null(changes[[name]]) || name %in% names(call)) call[[name]] <- changes[[name]]
  }
  if (!evaluate) {
    return(call)
  }
  call[[1]] <- call("::", quote(interpolasso), call[[1]])
  eval(call, parent.frame())
}

#' @export
update.cv_lasso <- update.interpolasso_fit

# update.formula() would call terms(), which needs the data for `.` and fails on wide ones.
changed_formula <- function(old, new) {
  if (!inherits(new, "formula")) {
    abort_input("`formula.` must be a formula, not ", describe(new), ".")
  }
  fill <- function(side, dot) do.call(substitute, list(side, list(. = dot)))
  left <- if (length(new) == 3) fill(new[[2]], old[[2]]) else old[[2]]
  call("~", left, fill(new[[length(new)]], old[[3]]))
}

#' @importFrom stats formula
#' @export
formula.interpolasso_fit <- function(x, ...) {
  # as.formula() passes this, for objects that bring no environment of their own.
  check_dots_among("env", ...)
  x$layout$model$formula %||% abort_input("This fit was not made from a formula.")
}
