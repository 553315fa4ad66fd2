#' A model for caret
#'
#' Pass the result as the `method` of `caret::train()`, in place of `"glmnet"`. It tunes `alpha` and
#' `lambda`, with one path for each `alpha`. Further arguments of `train()` go to [lasso_path()].
#' `caret::varImp()` and `caret::predictors()` take a `lambda`, whose default is the tuned one.
#'
#' @return A list in caret's format for custom models.
#' @seealso [parsnip_engine]
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' set.seed(1)
#' caret::train(
#'   mpg ~ ., mtcars,
#'   method = caret_lasso(), tuneGrid = expand.grid(alpha = 1, lambda = c(0.1, 0.5, 1)),
#'   trControl = caret::trainControl("cv", 4)
#' )
#' @export
caret_lasso <- function() {
  list(
    label = "Exact Lasso and elastic net", library = "interpolasso", type = "Regression",
    parameters = data.frame(
      parameter = c("alpha", "lambda"), class = "numeric",
      label = c("Mixing Percentage", "Regularization Parameter")
    ),
    grid = caret_grid, loop = caret_loop, fit = caret_fit, predict = caret_predict, prob = NULL,
    predictors = function(x, ...) names(which(caret_slopes(x, ...) != 0)),
    varImp = function(object, ...) data.frame(Overall = abs(caret_slopes(object, ...))),
    sort = function(x) x[order(-x$lambda, x$alpha), ]
  )
}

caret_grid <- function(x, y, len = 3, search = "grid") {
  largest <- lasso_path(x, y, nlambda = 1)$lambda
  decades <- -log10(default_lambda_ratio_cpp(nrow(x), ncol(x)))
  if (search == "grid") {
    lambda <- largest * 10^(-decades * seq_len(len) / (len + 1))
    return(expand.grid(alpha = seq(1, 0.1, length.out = len), lambda = lambda))
  }
  data.frame(alpha = stats::runif(len), lambda = largest * 10^-stats::runif(len, 0, decades))
}

# One fit for each alpha, at its largest lambda. The other values are solved when predicted.
caret_loop <- function(grid) {
  lambdas <- lapply(split(grid$lambda, match(grid$alpha, grid$alpha)), sort, decreasing = TRUE)
  list(
    loop = data.frame(alpha = unique(grid$alpha), lambda = unname(vapply(lambdas, `[`, 0, 1))),
    submodels = unname(lapply(lambdas, function(lambda) data.frame(lambda = lambda[-1])))
  )
}

# caret calls these by its own argument names.
caret_fit <- function(x, y, wts, param, lev, last, classProbs, ...) { # nolint: object_name_linter.
  lasso_path(x, y, lambda = param$lambda, alpha = param$alpha, weights = wts, ...)
}

caret_predict <- function(modelFit, newdata, submodels = NULL) { # nolint: object_name_linter.
  predictions <- stats::predict(modelFit, newdata, s = c(modelFit$lambda, submodels$lambda))
  if (is.null(submodels)) predictions[, 1] else unname(split(predictions, col(predictions)))
}

caret_slopes <- function(fit, lambda = NULL, ...) {
  check_no_dots(...)
  beta <- solutions(fit, check_number(lambda %||% fit$lambda, "lambda", lower = 0))$beta
  stats::setNames(beta[, 1], column_names(fit$layout))
}
