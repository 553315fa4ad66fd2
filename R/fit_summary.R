#' Print, summarise and refit
#'
#' `print()` shows the size of a fit, whether it has an intercept and is standardised, and a line
#' for each solution. `summary()` adds the largest coefficients of one solution. `update()` repeats
#' the call with changed arguments.
#'
#' @param x,object A fit.
#' @param rows The most solutions to print, spread evenly along the path. `Inf` prints them all.
#' @param digits The number of significant digits.
#' @param s For a path, the one value of lambda or number of steps to summarise. The default is the
#'   end of the path.
#' @param formula. Changes to the formula, as in [stats::update.formula()].
#' @param evaluate `FALSE` returns the new call in place of the new fit.
#' @param ... For `update()`, the arguments to change. `NULL` removes one.
#' @return `summary()` gives a list with the `table` of solutions, the nonzero `coefficients` at
#'   `s`, largest first, and the `residuals` there if the fit has its data.
#' @examples
#' fit <- lasso_path(mpg ~ ., mtcars)
#' fit
#' summary(fit, s = 0.5)
#' update(fit, . ~ . - wt, nlambda = 5)
#' @export
print.interpolasso_fit <- function(x, digits = max(3, getOption("digits") - 3), rows = 12, ...) {
  overview <- fit_overview(x)
  cat(fit_heading(x, overview$title), "", sep = "\n")
  total <- nrow(overview$table)
  rows <- min(total, check_number(rows, "rows", lower = 1, finite = FALSE))
  shown <- round(seq(1, total, length.out = rows))
  print(overview$table[shown, , drop = FALSE], digits = digits, row.names = total > 1)
  if (length(shown) < total) {
    cat(length(shown), "of", total, "solutions are shown; print(rows = Inf) shows all.\n")
  }
  writeLines(as.character(overview$notes))
  invisible(x)
}

fit_heading <- function(fit, title) {
  call <- deparse(fit$call, width.cutoff = 70, nlines = 4)
  if (length(call) == 4) call[4] <- "    ..."
  c(
    title, paste0(c("Call: ", rep("", length(call) - 1)), call),
    paste0(
      count_of(fit$nobs, "row"), " and ", count_of(fit$layout$p, "column"), ", ",
      if (fit$intercept) "with an intercept, " else "no intercept, ",
      if (fit$standardize) "standardised" else "not standardised"
    ),
    if (!is.null(fit$na.action)) paste0("(", stats::naprint(fit$na.action), ")")
  )
}

#' @rdname print.interpolasso_fit
#' @export
summary.interpolasso_fit <- function(object, s = NULL, ...) {
  check_no_dots(...)
  overview <- fit_overview(object)
  if (is_path(object)) s <- check_number(s %||% utils::tail(overview$table[[1]], 1), "s")
  found <- solutions(object, s)
  entries <- nonzero_entries(found$beta)
  slopes <- stats::setNames(entries$value, column_names(object$layout)[entries$row])
  has_residuals <- is.double(object[["data"]]$y)
  structure(list(
    heading = c(fit_heading(object, overview$title), overview$notes), table = overview$table, s = s,
    intercept = if (object$intercept) unname(found$a0),
    # Sizes that tie but for rounding keep the order of their columns.
    coefficients = slopes[order(-signif(abs(slopes), 9))],
    residuals = if (has_residuals) drop(stats::residuals(object, s = s))
  ), class = "interpolasso_summary")
}

#' @export
print.interpolasso_summary <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  cat(x$heading, "", sep = "\n")
  if (is.null(x$s)) {
    print(x$table, digits = digits, row.names = FALSE)
  } else {
    cat("At ", names(x$table)[1], " = ", format(x$s, digits = digits), ":\n", sep = "")
  }
  if (!is.null(x$residuals)) {
    cat("\nResiduals:\n")
    quartiles <- stats::quantile(x$residuals, na.rm = TRUE, names = FALSE)
    print(stats::setNames(quartiles, c("Min", "1Q", "Median", "3Q", "Max")), digits = digits)
  }
  most <- 20
  count <- length(x$coefficients)
  cat("\n", count_of(count, "nonzero coefficient"), sep = "")
  cat(if (count > most) paste(", of which the largest", most, "are"), ":\n", sep = "")
  shown <- c("(Intercept)" = x$intercept, utils::head(x$coefficients, most))
  if (length(shown) > 0) print(shown, digits = digits)
  invisible(x)
}
