#' The eigenvalues, rank and condition number of a design
#'
#' Finds the eigenvalues of \eqn{X^T X / n}{X'X / n}. The variance of least squares grows with their
#' reciprocals, so the smallest nonzero one explains the peak in risk at p = n. Ridge adds lambda to
#' each of them.
#'
#' Small eigenvalues are as accurate as an SVD of `x` gives them, and rank is judged as in
#' [ridge_path()].
#'
#' @inheritParams ridge_path
#' @param x A design as for [ridge_path()], or a [row_stream()]. For the methods, a spectrum.
#' @param lambda A numeric vector of ridge penalties, each at least 0, whose effect is to be shown.
#' @param standardize,intercept Whether to scale the columns to unit variance, and to centre them.
#'   Both are `TRUE` for the design that [ridge_path()] sees by default.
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
#' @examples
#' set.seed(1)
#' spectrum <- design_spectrum(matrix(rnorm(300 * 240), 300), lambda = c(0.1, 1))
#' spectrum
#' plot(spectrum)
#' plot(spectrum, type = "density")
#'
#' design_spectrum(Employed ~ ., longley, standardize = TRUE)
#' @export
design_spectrum <- function(x, ...) UseMethod("design_spectrum")

#' @rdname design_spectrum
#' @export
design_spectrum.default <- function(x, lambda = 0, standardize = FALSE, intercept = FALSE,
                                    weights = NULL, threads = getOption("interpolasso.threads", 1),
                                    ...) {
  check_no_dots(...)
  lambda <- if (missing(lambda)) 0 else unique(c(0, rev(check_lambda(lambda))))
  standardize <- check_flag(standardize, "standardize")
  stream <- if (inherits(x, "row_stream")) x
  if (!is.null(stream) && !is.null(weights)) refuse_for_stream("weights")
  x <- if (is.null(stream)) as_predictors(x) else stand_in(x, check_flag(intercept, "intercept"))$x
  input <- fit_input(x, double(nrow(x)), weights, intercept = intercept)
  progress <- progress_reporter("Spectrum")
  problem <- spectral_problem(input, standardize, threads)
  singular <- call_core(singular_values_cpp(problem, progress))

  rank <- length(singular)
  values <- c(singular^2, double(input$p - rank))
  smallest <- values[input$p] + lambda
  largest <- values[1] + lambda
  ridge <- list(
    lambda = lambda, smallest = smallest, largest = largest,
    condition = replace(largest / smallest, smallest == 0, Inf),
    df = vapply(lambda, function(penalty) sum(singular^2 / (singular^2 + penalty)), 0)
  )
  spectrum <- list(
    eigenvalues = values, rank = rank,
    condition = if (rank > 0) singular[1] / singular[rank] else Inf, ridge = list2DF(ridge),
    nobs = stream$nobs %||% (input$n - sum(input$weights == 0)), standardize = standardize,
    intercept = input$intercept, format_version = 1L
  )
  `class<-`(spectrum, "design_spectrum")
}

#' @rdname design_spectrum
#' @export
design_spectrum.formula <- function(formula, data = NULL, ...) {
  if (length(formula) == 2) {
    if (!is.data.frame(data)) abort_input("A formula without a response needs a data frame `data`.")
    formula[[3]] <- formula[[2]]
    formula[[2]] <- call("numeric", nrow(data))
  }
  of_columns <- function(x, y, offset = NULL, ...) design_spectrum.default(x$x, ...)
  fit_formula(of_columns, formula, data, ...)
}

#' @rdname design_spectrum
#' @export
print.design_spectrum <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  show <- function(value) format(value, digits = digits)
  writeLines(c(
    paste0(
      "Spectrum of ", count_of(x$nobs, "row"), " and ", count_of(length(x$eigenvalues), "column"),
      if (x$intercept) ", centred" else ", not centred",
      if (x$standardize) ", standardised" else ", not standardised"
    ),
    paste0("X has rank ", x$rank, " and condition number ", show(x$condition), "."),
    if (x$rank > 0) {
      paste0("The smallest nonzero eigenvalue of X'X/n is ", show(x$eigenvalues[x$rank]), ".")
    },
    "", "X'X/n + lambda I:"
  ))
  print(x$ridge, digits = digits, row.names = FALSE)
  invisible(x)
}

#' @rdname design_spectrum
#' @export
plot.design_spectrum <- function(x, type = c("values", "density"), ...) {
  draw_figure(spectrum_figure(x, type), ...)
}

#' @rdname design_spectrum
#' @exportS3Method ggplot2::autoplot
autoplot.design_spectrum <- function(object, type = c("values", "density"), ...) {
  ggplot_figure(spectrum_figure(object, type), ...)
}

spectrum_figure <- function(spectrum, type) {
  type <- check_choice(type, "type", c("values", "density"))
  if (spectrum$rank == 0) abort_input("All the eigenvalues are 0, so there is nothing to draw.")
  if (type == "density") {
    return(density_figure(spectrum))
  }
  lambda <- spectrum$ridge$lambda
  values <- outer(spectrum$eigenvalues, lambda, `+`)
  draw <- if (nrow(values) > 30) layer_lines else layer_points
  figure(
    draw(row(values), values, group = if (length(lambda) > 1) signif(lambda, 7)[col(values)]),
    if (spectrum$rank < nrow(values)) layer_vlines(spectrum$rank, "rank"),
    xlab = "Position", ylab = "Eigenvalue", log = "y", legend_title = "lambda"
  )
}

density_figure <- function(spectrum) {
  values <- spectrum$eigenvalues
  bins <- graphics::hist(values[values > 0], ceiling(2 * sqrt(spectrum$rank)), plot = FALSE)
  ratio <- length(values) / max(spectrum$nobs - spectrum$intercept, 1)
  edges <- marchenko_pastur_edges(ratio, mean(values))
  # Points crowd toward the edges, where the density is steep.
  at <- mean(edges) - diff(edges) / 2 * cospi(seq(0, 1, length.out = 300))
  law <- marchenko_pastur(at, ratio, mean(values)) * max(ratio, 1)
  figure(
    layer_bars(utils::head(bins$breaks, -1), bins$breaks[-1], bins$density, group = "Design"),
    layer_lines(at, law, group = "Marchenko-Pastur"),
    xlab = "Nonzero eigenvalue", ylab = "Density",
    ylim = c(0, 1.5 * max(bins$density, stats::median(law)))
  )
}

#' The Marchenko-Pastur law
#'
#' The limiting density of the eigenvalues of \eqn{X^T X / n}{X'X / n}, when the entries of X are
#' independent with mean 0. It lies between `variance * (1 - sqrt(p_over_n))^2` and
#' `variance * (1 + sqrt(p_over_n))^2`, so it reaches 0 only at p = n. For p > n it integrates to
#' n / p, and the other eigenvalues are 0.
#'
#' @param x A numeric vector of eigenvalues.
#' @param p_over_n The ratio of columns to rows, a positive number.
#' @param variance The variance of the entries, a positive number.
#' @return A numeric vector of densities.
#' @seealso [design_spectrum()]
#' @examples
#' curve(marchenko_pastur(x, p_over_n = 0.5), 0, 3.2, n = 500)
#' @export
marchenko_pastur <- function(x, p_over_n, variance = 1) {
  x <- check_numbers(x, "x")
  p_over_n <- check_number(p_over_n, "p_over_n", lower = 0, open = c(TRUE, FALSE))
  variance <- check_number(variance, "variance", lower = 0, open = c(TRUE, FALSE))
  edges <- marchenko_pastur_edges(p_over_n, variance)
  height <- sqrt(pmax(x - edges[1], 0)) * sqrt(pmax(edges[2] - x, 0))
  ifelse(height > 0, height / x / (2 * pi * p_over_n * variance), 0)
}

marchenko_pastur_edges <- function(p_over_n, variance) variance * (1 + c(-1, 1) * sqrt(p_over_n))^2
