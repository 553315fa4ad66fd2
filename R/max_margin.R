#' Max-margin classifier
#'
#' Finds the hyperplane that separates two classes by the widest margin: the \eqn{\beta} of norm 1,
#' and any intercept \eqn{b}, that maximise \eqn{\min_i y_i (x_i^T \beta + b)} for labels of -1 and
#' 1. With the l2 norm this is the hard-margin support vector machine. With the l1 norm it is the
#' sparse classifier to which boosting converges.
#'
#' The margin is exact, not that of a soft-margin fit with a large cost. Each fit carries a dual
#' solution, checked against all the data, whose bound on the margin is within 1e-8 of it,
#' relatively. The only allowance is rounding error, which each column is granted at its own size.
#'
#' Classes that cannot be separated give an error of class `interpolasso_inseparable_error`. That
#' too rests on a proof, in which the columns' units play no part: some rows' convex hulls meet, to
#' about 1e-14 of their entries in each column. Where the margin is so near the rounding errors of
#' `x` that neither proof holds, the error has the class `interpolasso_convergence_error`.
#'
#' Columns are not standardised, and their units change the answer. The l2 norm with more columns
#' than rows usually needs only two n by n matrices. Otherwise the solvers hold up to about
#' `4 * ncol(x)` rows as a dense matrix, also where `x` is sparse. Its empty columns cost nothing.
#'
#' @param x A numeric matrix, sparse matrix or data frame, with a row for each observation.
#' @param y A vector of two classes: a factor, whose second level is the positive class, or logical
#'   values, numbers such as 0 and 1 or -1 and 1, or strings, of which the larger is positive.
#' @param norm `"l2"` or `"l1"`: the norm of the coefficients.
#' @param intercept Whether to fit an intercept, which does not count in the norm. A formula decides
#'   this itself.
#' @param threads The number of threads.
#' @param formula,data A formula, and a data frame of its variables.
#' @param ... With a formula, the other arguments, and `subset`, `na.action` and `contrasts` as in
#'   [lm()].
#' @return A fit of class `max_margin`, with the fields
#'   * `beta`, `a0`: the coefficients, of norm 1, and the intercept.
#'   * `margin`: the least of \eqn{y_i (x_i^T \beta + b)}.
#'   * `dual`: weights \eqn{u \ge 0} on the rows, with sum 1. No margin exceeds the l2 norm of
#'     \eqn{\sum_i u_i y_i x_i}, or for `norm = "l1"` its largest absolute entry.
#'   * `gap`: how far the margin is below that bound, relatively and beyond rounding error. It is
#'     at most 1e-8.
#'   * `rounding`: a bound on the relative error that rounding leaves in the margin. It is near
#'     1e-14 unless large terms cancel in the scores, and never above 0.01.
#'   * `support`: the positions of the support vectors, the rows with \eqn{u_i > 0}.
#'   * `classes`: the negative and the positive class.
#'   * `work`: the `engines` that ran, with their `pivots` and `passes`.
#' @seealso [predict.max_margin()], [margin_theory()], `vignette("max-margin")`.
#' @examples
#' flowers <- droplevels(iris[1:100, ])
#' fit <- max_margin(Species ~ Petal.Length + Petal.Width, flowers)
#' fit
#' coef(fit)
#' plot(fit)
#'
#' # The l1 norm uses few columns.
#' coef(max_margin(flowers[1:4], flowers$Species, norm = "l1", intercept = TRUE))
#' @export
max_margin <- function(x, ...) UseMethod("max_margin", leading_argument(x, ...))

#' @rdname max_margin
#' @export
max_margin.default <- function(x, y, norm = c("l2", "l1"), intercept = FALSE,
                               threads = getOption("interpolasso.threads", 1), ...) {
  check_no_dots(...)
  norm <- check_choice(norm, "norm", c("l2", "l1"))
  input <- fit_input(x, y, intercept = intercept, classes = TRUE)
  classes <- two_classes(input$y)
  input$y <- 2L * match(input$y, classes) - 3L
  progress <- progress_reporter("Maximising the margin")
  threads <- check_threads(threads)
  fields <- call_core(withCallingHandlers(
    max_margin_cpp(input$x, as.double(input$y), norm, input$intercept, threads, progress),
    "interpolasso::NotSeparable" = function(error) {
      abort(c("inseparable", "input"), conditionMessage(error))
    }
  ))
  fields <- c(fields, list(support = which(fields$dual > 0), norm = norm, classes = classes))
  new_fit(fields, "max_margin", input, match.call(), standardize = FALSE)
}

#' @rdname max_margin
#' @export
max_margin.formula <- function(formula, data = NULL, ...) {
  fit_formula(max_margin.default, formula, data, ...)
}

# In y's own type. Strings are ordered by their bytes, so that the locale does not choose the sign.
two_classes <- function(y) {
  if (!is.factor(y) && !is_numbers(y) && !is.character(y)) {
    abort_input("`y` must be a factor, or logical, numeric or character, not ", describe(y), ".")
  }
  if (is.numeric(y) && !all(is.finite(y))) refuse_row(y, "y", which(!is.finite(y))[1])
  classes <- unique(y)
  if (length(classes) != 2) {
    abort_input(
      "`y` must have two classes, but it has ", length(classes), ": ", quote_some(classes), "."
    )
  }
  ranks <- if (is.character(classes)) order(classes, method = "radix") else unclass(classes)
  if (ranks[1] > ranks[2]) classes[2:1] else classes
}
