#' Print, summarise and refit
#'
#' `print()` shows the size of a fit, whether it has an intercept and is standardised, and a line
#' for each solution. It also counts the rows that were dropped for missing values, and gives the
#' rank of a fit at lambda = 0 where that is not full. `summary()` adds the strongest coefficients
#' of one solution. `update()` repeats the call with changed arguments.
#'
#' A coefficient's strength is its standardised effect: its value times the weighted standard
#' deviation of its column, which does not depend on the column's units.
#'
#' A Lasso path also prints any family but `"gaussian"`, with the class that a binomial fit models,
#' or Cox's rule for ties. With groups, its table counts the nonzero `groups`. A relaxed path has
#' `dev.relaxed`, the share of the deviance that each refit explains, and says how many solutions
#' have none.
#'
#' @param x,object A fit, or for `print()` its summary.
#' @param rows The most solutions to print, spread evenly along the path, or for a summary the most
#'   coefficients. `Inf` prints them all.
#' @param digits The number of significant digits.
#' @param s For a path, the one value of lambda or number of steps to summarise. The default is the
#'   end of the path.
#' @param gamma For a relaxed path, one number from 0 to 1: see [predict.interpolasso_fit()].
#' @param formula. Changes to the formula, as in [stats::update.formula()].
#' @param evaluate `FALSE` returns the new call in place of the new fit.
#' @param ... For `update()`, the arguments to change. `NULL` removes one. For `print()`, settings
#'   of [print.default()] for the tables.
#' @return `summary()` gives a list with the `table` of solutions, the nonzero `coefficients` at
#'   `s`, strongest first, their standardised `effects`, and the `residuals` there if the fit has
#'   its data and one linear predictor. With several, a name starts with its class or response.
#' @examples
#' fit <- lasso_path(mpg ~ ., mtcars)
#' fit
#' summary(fit, s = 0.5)
#' update(fit, . ~ . - wt, nlambda = 5)
#' @export
print.interpolasso_fit <- function(x, digits = max(3, getOption("digits") - 3), rows = 12, ...) {
  check_print_dots(...)
  overview <- fit_overview(x)
  cat(fit_heading(x, overview$title), "", sep = "\n")
  total <- nrow(overview$table)
  rows <- min(total, check_rows(rows))
  shown <- round(seq(1, total, length.out = rows))
  print(overview$table[shown, , drop = FALSE], digits = digits, row.names = total > 1, ...)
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
    family_note(fit_family(fit)), omitted_note(omitted_count(fit)), rank_note(fit)
  )
}

family_note <- function(family) {
  classes <- if (!family$several) family[["classnames"]]
  modelled <- sprintf(", for the probability of `%s` against `%s`", classes[2], classes[1])
  if (!scales_ridge(family)) paste0("Family: ", family$title(family), modelled)
}

rank_note <- function(fit) {
  full <- min(weighted_rows(fit) - fit$intercept, fit$layout$p)
  if (isTRUE(fit[["rank"]] < full)) {
    sprintf("At lambda = 0 the numerical rank is %d, of a possible %.0f", fit[["rank"]], full)
  }
}

#' @rdname print.interpolasso_fit
#' @export
summary.interpolasso_fit <- function(object, s = NULL, rows = 20, ..., gamma = 1) {
  check_no_dots(...)
  overview <- fit_overview(object)
  if (is_path(object)) s <- check_number(s %||% utils::tail(overview$table[[1]], 1), "s")
  found <- solutions(object, s, gamma)
  entries <- nonzero_entries(found$beta)
  p <- object$layout$p
  columns <- (entries$row - 1L) %% p + 1L
  terms <- column_names(object$layout)[columns]
  classes <- rownames(object$a0)
  if (!is.null(classes)) terms <- sprintf("%s: %s", classes[(entries$row - 1L) %/% p + 1L], terms)
  slopes <- stats::setNames(entries$value, terms)
  effects <- slopes * fit_spreads(object, columns)
  # Sizes that tie but for rounding keep the order of their columns.
  ranking <- order(-signif(abs(if (length(effects) > 0) effects else slopes), 9))
  has_residuals <- is.double(object[["data"]]$y) && is.null(classes)
  structure(list(
    heading = c(fit_heading(object, overview$title), overview$notes), table = overview$table, s = s,
    gamma = if (is_relaxed(object)) gamma,
    intercept = if (object$intercept) stats::setNames(as.vector(found$a0), classes),
    coefficients = slopes[ranking], effects = if (length(effects) > 0) effects[ranking],
    rows = check_rows(rows),
    residuals = if (has_residuals) drop(stats::residuals(object, s = s, gamma = gamma))
  ), class = "interpolasso_summary")
}

check_rows <- function(rows) floor(check_number(rows, "rows", lower = 1, finite = FALSE))

# The standard deviations of these columns. The oldest fits without data give NULL.
fit_spreads <- function(fit, columns) {
  if (!is.null(fit[["spreads"]])) {
    return(fit$spreads$value[match(columns, fit$spreads$column)])
  }
  rows <- fit[["stand_in"]] %||% if (!is.null(fit[["data"]])) fit_data(fit, "`summary()`")
  if (!is.null(rows)) column_spreads(rows, columns)
}

#' @rdname print.interpolasso_fit
#' @export
print.interpolasso_summary <- function(x, digits = max(3, getOption("digits") - 3), rows = x$rows,
                                       ...) {
  check_print_dots(...)
  most <- check_rows(rows %||% Inf)
  cat(x$heading, "", sep = "\n")
  if (is.null(x$s)) {
    print(x$table, digits = digits, row.names = FALSE, ...)
  } else {
    blend <- if (!is.null(x[["gamma"]])) paste(" and gamma =", x$gamma)
    cat("At ", names(x$table)[1], " = ", format(x$s, digits = digits), blend, ":\n", sep = "")
  }
  if (!is.null(x$residuals)) {
    cat("\nResiduals:\n")
    quartiles <- stats::quantile(x$residuals, na.rm = TRUE, names = FALSE)
    print(stats::setNames(quartiles, c("Min", "1Q", "Median", "3Q", "Max")), digits = digits)
  }
  count <- length(x$coefficients)
  order <- if (count > 1) if (is.null(x[["effects"]])) ", largest first" else ", strongest first"
  end <- if (count > 0 || !is.null(x$intercept)) ":\n" else ".\n"
  cat("\n", count_of(count, "nonzero coefficient"), order, end, sep = "")
  table <- cbind(Estimate = x$coefficients, "Standardised effect" = x[["effects"]])
  table <- table[seq_len(min(count, most)), , drop = FALSE]
  if (!is.null(x$intercept)) {
    first <- cbind(x$intercept, NA)[, seq_len(ncol(table)), drop = FALSE]
    rownames(first) <- paste0(sprintf("%s: ", names(x$intercept)), "(Intercept)")
    table <- rbind(`colnames<-`(first, colnames(table)), table)
  }
  settings <- utils::modifyList(list(digits = digits, na.print = ""), list(...))
  if (nrow(table) > 0) do.call(print, c(list(table), settings))
  if (count > most) cat(most, "of", count, "are shown; rows = Inf shows all.\n")
  invisible(x)
}
