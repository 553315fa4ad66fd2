#' Max-margin classifier
#'
#' Finds the hyperplane that separates two classes by the widest margin: the \eqn{\beta} of norm 1,
#' and any intercept \eqn{b}, that maximise \eqn{\min_i y_i (x_i^T \beta + b)} for labels of -1 and
#' 1. With the l2 norm this is the hard-margin support vector machine. With the l1 norm it is the
#' sparse classifier to which boosting converges.
#'
#' The margin is exact, not that of a soft-margin fit with a large cost. Each fit carries a dual
#' solution, checked against all the data, whose bound on the margin is within 1e-8 of it,
#' relatively. The only allowance is rounding error, which is larger where the margin is below
#' about 1e-7 of the size of the rows. Classes that cannot be separated give an error of class
#' `interpolasso_inseparable_error`. An l1 margin below about 1e-9 of the size of the rows may be
#' too small to certify, which is an error too.
#'
#' Columns are not standardised, and their units change the answer. The l2 norm with more columns
#' than rows usually needs only two n by n matrices. Otherwise the solvers hold up to about
#' `4 * ncol(x)` rows as a dense matrix, also where `x` is sparse.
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
#'   * `gap`: how far the margin is below that bound, relatively.
#'   * `support`: the positions of the support vectors, the rows with \eqn{u_i > 0}.
#'   * `classes`: the negative and the positive class.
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
  input$y <- 2L * (as.vector(input$y) == as.vector(classes[2])) - 1L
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
  classes <- unique(unname(y))
  if (length(classes) != 2) {
    abort_input(
      "`y` must have two classes, but it has ", length(classes), ": ", quote_some(classes), "."
    )
  }
  classes[order(classes, method = "radix")]
}

#' Classes, scores and plots of a max-margin classifier
#'
#' A row's score is \eqn{x^T \beta + b}. Its class is the positive one where the score is above 0.
#' `residuals()` gives how far each training row lies beyond the margin, which is 0 for support
#' vectors. With two columns the plot shows the points, the boundary and the margin; otherwise it
#' shows each row's score.
#'
#' @param object,x A fit from [max_margin()].
#' @param newx,newdata New rows, as in [predict.interpolasso_fit()]. Without them, the result is for
#'   the training rows.
#' @param type `"class"`; `"score"` or its synonym `"link"`; `"coefficients"`; or `"nonzero"`.
#' @param ... For the plots, settings such as `main` or `xlim`.
#' @return Classes have the type that `y` had. Scores and residuals are numeric vectors.
#' @examples
#' flowers <- droplevels(iris[1:100, ])
#' fit <- max_margin(Species ~ ., flowers)
#' predict(fit, flowers[c(1, 100), ])
#' predict(fit, flowers[c(1, 100), ], type = "score")
#' plot(fit)
#' @export
predict.max_margin <- function(object, newx = NULL,
                               type = c("class", "score", "link", "coefficients", "nonzero"),
                               newdata = NULL, ...) {
  check_no_dots(...)
  type <- check_choice(type, "type", c("class", "score", "link", "coefficients", "nonzero"))
  linear <- if (type %in% c("class", "score")) "link" else type
  result <- predict.interpolasso_fit(object, newx, type = linear, newdata = newdata)
  if (type != "class") {
    return(result)
  }
  stats::setNames(object$classes[1 + (result > 0)], names(result))
}

#' @rdname predict.max_margin
#' @export
fitted.max_margin <- function(object, ...) {
  check_no_dots(...)
  predict.max_margin(object)
}

#' @rdname predict.max_margin
#' @export
residuals.max_margin <- function(object, ...) {
  check_no_dots(...)
  beyond <- training_scores(object, NULL, "`residuals()`") * object$data$y - object$margin
  stats::naresid(object$na.action, beyond)
}

#' @export
fit_overview.max_margin <- function(fit) {
  list(
    title = paste("Max-margin classifier,", fit$norm, "norm"),
    table = data.frame(
      margin = fit$margin, gap = fit$gap, df = sum(fit$beta != 0), support = length(fit$support)
    ),
    notes = paste0("Scores above 0 mean ", fit$classes[2], ", and others ", fit$classes[1], ".")
  )
}

#' @rdname predict.max_margin
#' @export
plot.max_margin <- function(x, ...) {
  draw_figure(classifier_figure(x), ...)
  invisible(x)
}

#' @rdname predict.max_margin
#' @exportS3Method ggplot2::autoplot
autoplot.max_margin <- function(object, ...) ggplot_figure(classifier_figure(object), ...)

classifier_figure <- function(fit) {
  y <- fit_data(fit, "The plot")$y
  rows <- order(y)
  class <- as.character(fit$classes)[(y[rows] + 3) / 2]
  if (fit$layout$p != 2) {
    return(figure(
      layer_hlines(c(-1, 1) * fit$margin, c("", "margin")), layer_hlines(0, colour = "black"),
      layer_points(rows, training_scores(fit, NULL, "The plot")[rows], group = class),
      xlab = "Row", ylab = "Score"
    ))
  }
  points <- as.matrix(fit$data$x[rows, ])
  limits <- apply(points, 2, grDevices::extendrange)
  level_line <- function(score, dashed) {
    along <- c(-fit$beta[2], fit$beta[1]) / sqrt(sum(fit$beta^2))
    centre <- colMeans(limits)
    foot <- centre + fit$beta * (score - fit$a0 - sum(centre * fit$beta)) / sum(fit$beta^2)
    ends <- foot + along %o% (c(-2, 2) * max(diff(limits)))
    layer_lines(ends[1, ], ends[2, ], colour = "grey30", dashed = dashed)
  }
  figure(
    level_line(0, FALSE), level_line(-fit$margin, TRUE), level_line(fit$margin, TRUE),
    layer_points(points[, 1], points[, 2], group = class),
    xlab = names(fit$beta)[1], ylab = names(fit$beta)[2], xlim = limits[, 1], ylim = limits[, 2],
    equal_units = TRUE
  )
}
