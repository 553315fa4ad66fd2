#' Tidy a fit
#'
#' Methods for the `tidy()` and `glance()` of the generics and broom packages.
#'
#' @param x A fit.
#' @param s For a path, a numeric vector of values of lambda or of steps. The default is the grid.
#' @param return_zeros Whether coefficients that are 0 get a row.
#' @param penalty parsnip's name for `s`.
#' @param gamma For a relaxed path, one number from 0 to 1: see [predict.interpolasso_fit()].
#' @param ... Must be empty.
#' @return A tibble. `tidy()` has a row for each coefficient, with its `term` and `estimate`. For a
#'   path it also has the `step` along it, the value of `s` under its own name, such as `lambda`,
#'   and on a Lasso's grid `dev.ratio`, unless `gamma` blends two fits. With several linear
#'   predictors it starts with the `class` or `response`. `glance()` has one row, which describes
#'   the whole fit.
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fit <- lasso_path(mpg ~ ., mtcars)
#' generics::tidy(fit, s = 1)
#' generics::glance(fit)
#' @exportS3Method generics::tidy
tidy.interpolasso_fit <- function(x, s = NULL, return_zeros = FALSE, penalty = NULL, ...,
                                  gamma = 1) {
  check_no_dots(...)
  if (!is.null(s) && !is.null(penalty)) abort_input("Give `s` or `penalty`, not both.")
  s <- s %||% penalty
  coefficients <- stats::coef(x, s = s, gamma = check_gamma(x, gamma))
  if (!is.list(coefficients)) {
    return(as_tidy(tidy_columns(coefficients, x, s, return_zeros, gamma)))
  }
  parts <- lapply(coefficients, tidy_columns, x, s, return_zeros, gamma)
  owner <- list(rep(names(parts), vapply(parts, function(part) length(part$term), 0L)))
  names(owner) <- if (is.null(x[["classnames"]])) "response" else "class"
  as_tidy(c(owner, do.call(Map, c(list(c), unname(parts)))))
}

tidy_columns <- function(coefficients, x, s, return_zeros, gamma) {
  if (!is_path(x)) coefficients <- as.matrix(coefficients)
  entries <- if (check_flag(return_zeros, "return_zeros")) {
    values <- as.matrix(coefficients)
    list(row = c(row(values)), column = c(col(values)), value = c(values))
  } else {
    nonzero_entries(coefficients)
  }
  term <- rownames(coefficients)[entries$row]
  if (!is_path(x)) {
    return(list(term = term, estimate = entries$value))
  }
  table <- fit_overview(x)$table
  if (gamma < 1) table$dev.ratio <- if (gamma == 0) table$dev.relaxed
  along <- if (is.null(s)) table[c(1, which(names(table) == "dev.ratio"))] else list(unname(s))
  names(along)[1] <- names(table)[1]
  c(
    list(term = term, step = entries$column, estimate = entries$value),
    lapply(along, `[`, entries$column)
  )
}

#' @rdname tidy.interpolasso_fit
#' @exportS3Method generics::glance
glance.interpolasso_fit <- function(x, ...) {
  check_no_dots(...)
  table <- fit_overview(x)$table
  if (is_path(x)) {
    table <- list(nulldev = x[["nulldev"]], solutions = nrow(table))
    if (!is.null(x[["kkt"]])) table$kkt <- max(x$kkt, x[["relaxed"]]$kkt, na.rm = TRUE)
  }
  as_tidy(c(table[lengths(table) > 0], list(nobs = x$nobs, nvars = x$layout$p)))
}

# A tibble, which is a plain data frame until the tibble package is loaded.
as_tidy <- function(columns) {
  `class<-`(list2DF(lapply(columns, unname)), c("tbl_df", "tbl", "data.frame"))
}
