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
  data <- fit_data(fit, "The plot")
  y <- data$y
  rows <- order(y)
  class <- as.character(fit$classes)[(y[rows] + 3) / 2]
  if (fit$layout$p != 2) {
    return(figure(
      layer_hlines(c(-1, 1) * fit$margin, c("", "margin")), layer_hlines(0, colour = "black"),
      layer_points(rows, training_scores(fit, NULL, "The plot")[rows], group = class),
      xlab = "Row", ylab = "Score"
    ))
  }
  points <- call_core(scores_cpp(data$x, c(0, 0), diag(2), NULL))[rows, ]
  ranges <- apply(points, 2, grDevices::extendrange)
  level_line <- function(score, dashed) {
    along <- c(-fit$beta[2], fit$beta[1]) / sqrt(sum(fit$beta^2))
    centre <- colMeans(ranges)
    foot <- centre + fit$beta * (score - fit$a0 - sum(centre * fit$beta)) / sum(fit$beta^2)
    # The legend keeps clear of a line's points.
    line <- foot + along %o% (seq(-2, 2, by = 0.02) * max(diff(ranges)))
    layer_lines(line[1, ], line[2, ], colour = "grey30", dashed = dashed)
  }
  figure(
    level_line(0, FALSE), level_line(-fit$margin, TRUE), level_line(fit$margin, TRUE),
    layer_points(points[, 1], points[, 2], group = class),
    xlab = names(fit$beta)[1], ylab = names(fit$beta)[2], xlim = ranges[, 1], ylim = ranges[, 2],
    equal_units = TRUE
  )
}
