#' The eigenvalues, rank and condition number of a design
#'
#' Finds the eigenvalues of \eqn{X^T X / n}{X'X / n}. The variance of least squares grows with their
#' reciprocals, so the smallest nonzero one explains the peak in risk at p = n. Ridge adds lambda to
#' each of them.
#'
#' Small eigenvalues are as accurate as an SVD of `x` gives them. The rank is the numerical rank of
#' [ridge_path()], in which the columns' units play no part.
#'
#' @inheritParams ridge_path
#' @param x A design as for [ridge_path()], or a [row_stream()]. For the methods, a spectrum.
#' @param lambda A numeric vector of ridge penalties, each at least 0, whose effect is to be shown.
#' @param standardize,intercept Whether to scale the columns to unit variance, and to centre them.
#'   Both are `TRUE` for the design that [ridge_path()] sees by default. Where a constant column
#'   is standardised it acts as the intercept, so the others are centred.
#' @param object A spectrum.
#' @param type `"values"` draws the eigenvalues in order, before and after adding each lambda.
#'   `"density"` draws a histogram of the nonzero ones, under the [marchenko_pastur()] law of
#'   independent entries with the same mean square.
#' @param digits The number of significant digits.
#' @param formula,data A model formula, which needs no response, and a data frame. The columns are
#'   centred unless the formula has `- 1`.
#' @param ... With a formula, the arguments of the default method and those in [formulas]. For
#'   `plot()`, graphical parameters.
#' @return A list of class `"design_spectrum"`:
#'
#'   * `eigenvalues`: all p of them, falling, with exact zeros past the `rank`.
#'   * `condition`: the condition number of X, its largest singular value over its smallest nonzero
#'     one, as from `kappa(x, exact = TRUE)`.
#'   * `ridge`: a data frame with a row for 0 and for each `lambda`, of the `smallest` and `largest`
#'     eigenvalue of \eqn{X^T X / n + \lambda I}{X'X / n + lambda I}, that matrix's `condition`
#'     number, and ridge's degrees of freedom `df`.
#'   * `nobs`: the number of rows.
#'   * `work`: as in [ridge_path()].
#' @examples
#' set.seed(1)
#' spectrum <- design_spectrum(matrix(rnorm(300 * 240), 300), lambda = c(0.1, 1))
#' spectrum
#' plot(spectrum)
#' plot(spectrum, type = "density")
#'
#' design_spectrum(Employed ~ ., longley, standardize = TRUE)
#' @export
design_spectrum <- function(x, ...) UseMethod("design_spectrum", leading_argument(x, ...))

#' @rdname design_spectrum
#' @export
design_spectrum.default <- function(x, lambda = 0, standardize = FALSE, intercept = FALSE,
                                    weights = NULL, threads = getOption("interpolasso.threads", 1),
                                    ...) {
  check_no_dots(...)
  lambda <- if (missing(lambda)) 0 else unique(c(0, rev(check_lambda(lambda))))
  standardize <- check_flag(standardize, "standardize")
  x <- as_predictors(x)
  input <- fit_input(x, double(dim(x)[1]), weights, intercept = intercept)
  progress <- progress_reporter("Spectrum")
  problem <- spectral_problem(input, standardize, threads)
  found <- call_core(singular_values_cpp(problem, progress))

  singular <- found$singular
  rank <- length(singular)
  values <- c(singular^2, double(input$p - rank))
  smallest <- values[input$p] + lambda
  largest <- values[1] + lambda
  ridge <- list(
    lambda = lambda, smallest = smallest, largest = largest,
    condition = replace(largest / smallest, smallest == 0, Inf),
    df = c(as.double(rank), vapply(lambda[-1], function(at) sum(values / (values + at)), 0))
  )
  spectrum <- list(
    eigenvalues = values, rank = rank,
    condition = if (rank > 0) singular[1] / singular[rank] else Inf, ridge = as_table(ridge),
    nobs = input$n - sum(input$weights == 0), standardize = standardize,
    intercept = input$intercept, work = found$work, format_version = format_version
  )
  `class<-`(spectrum, "design_spectrum")
}

#' @rdname design_spectrum
#' @export
design_spectrum.row_stream <- function(x, ..., intercept = FALSE, weights = NULL) {
  if (!is.null(weights)) refuse_for_stream("weights")
  rows <- stand_in(x, check_flag(intercept, "intercept"))
  spectrum <- design_spectrum.default(rows$x, ..., intercept = intercept)
  spectrum$nobs <- weighted_rows(x)
  with_omitted(spectrum, omitted_count(x))
}

#' @rdname design_spectrum
#' @export
design_spectrum.formula <- function(formula, data = NULL, ...) {
  if (length(formula) == 2) {
    if (!is.data.frame(data)) abort_input("A formula without a response needs a data frame `data`.")
    formula[[3]] <- formula[[2]]
    formula[[2]] <- call("numeric", nrow(data))
  }
  of_design <- function(x, y, offset = NULL, ...) {
    with_omitted(design_spectrum.default(x$x, ...), omitted_count(x))
  }
  fit_formula(of_design, formula, data, ...)
}

#' @rdname design_spectrum
#' @export
print.design_spectrum <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  check_format(x)
  check_print_dots(...)
  show <- function(value) format(value, digits = digits)
  writeLines(c(
    paste0(
      "Spectrum of ", count_of(x$nobs, "row"), " and ", count_of(length(x$eigenvalues), "column"),
      if (x$intercept) ", centred" else ", not centred",
      if (x$standardize) ", standardised" else ", not standardised"
    ),
    omitted_note(omitted_count(x)),
    paste0("X has rank ", x$rank, " and condition number ", show(x$condition), "."),
    if (x$rank > 0) {
      paste0("The smallest nonzero eigenvalue of X'X/n is ", show(x$eigenvalues[x$rank]), ".")
    },
    "", "X'X/n + lambda I:"
  ))
  print(x$ridge, digits = digits, row.names = FALSE, ...)
  invisible(x)
}
