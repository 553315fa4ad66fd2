#' A model for caret
#'
#' Pass the result as the `method` of `caret::train()`, in place of `"glmnet"`. It tunes `alpha` and
#' `lambda`, with one path for each `alpha`. Further arguments of `train()` go to [lasso_path()].
#'
#' A factor response is fitted as `"binomial"` or `"multinomial"`, and has class probabilities. For
#' any other family pass it to `train()`, as in `family = "poisson"`. Numeric predictions are on the
#' scale of the response.
#'
#' `caret::varImp()` and `caret::predictors()` take a `lambda`, whose default is the tuned one. The
#' importance is the size of a coefficient, with a column for each class of a multinomial.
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
    label = "Exact Lasso and elastic net", library = "interpolasso",
    type = c("Regression", "Classification"),
    parameters = data.frame(
      parameter = c("alpha", "lambda"), class = "numeric",
      label = c("Mixing Percentage", "Regularization Parameter")
    ),
    grid = caret_grid, loop = caret_loop, fit = caret_fit, predict = caret_predict,
    prob = caret_prob, levels = function(x) x[["obsLevels"]],
    predictors = function(x, ...) names(which(rowSums(caret_sizes(x, ...)) > 0)),
    varImp = function(object, ...) as.data.frame(caret_sizes(object, ...)),
    sort = function(x) x[order(-x$lambda, x$alpha), ]
  )
}

caret_family <- function(y) {
  if (is.numeric(y)) "gaussian" else if (nlevels(as.factor(y)) > 2) "multinomial" else "binomial"
}

# caret does not tell the grid the family, but canonical links all start at the same lambda.
caret_grid <- function(x, y, len = 3, search = "grid") {
  largest <- lasso_path(x, y, nlambda = 1, family = caret_family(y))$lambda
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

# nolint start: object_name_linter. caret calls these by its own argument names.
caret_fit <- function(x, y, wts, param, lev, last, classProbs, ..., family = caret_family(y)) {
  lasso_path(x, y, lambda = param$lambda, alpha = param$alpha, weights = wts, family = family, ...)
}

caret_predict <- function(modelFit, newdata, submodels = NULL) {
  type <- if (identical(modelFit[["problemType"]], "Classification")) "class" else "response"
  s <- c(modelFit$lambda, submodels$lambda)
  predictions <- stats::predict(modelFit, newdata, s = s, type = type)
  if (is.null(submodels)) predictions[, 1] else unname(split(predictions, col(predictions)))
}

caret_prob <- function(modelFit, newdata, submodels = NULL) {
  s <- c(modelFit$lambda, submodels$lambda)
  mean <- stats::predict(modelFit, newdata, s = s, type = "response")
  tables <- lapply(seq_along(s), class_probabilities, mean, modelFit, modelFit[["obsLevels"]])
  if (is.null(submodels)) tables[[1]] else tables
}
# nolint end

# A data frame with a column for each of the `levels`, from solution `at` of the predicted means. A
# level that the fit's rows lacked has probability 0.
class_probabilities <- function(at, mean, fit, levels) {
  known <- if (is.matrix(mean)) c(1 - mean[, at], mean[, at]) else mean[, , at]
  levels <- as.character(levels %||% fit$classnames)
  table <- matrix(0, nrow(mean), length(levels))
  table[, match(fit$classnames, levels)] <- known
  as_table(matrix_columns(table, levels))
}

# The sizes of the coefficients, with a column for each predictor.
caret_sizes <- function(fit, lambda = NULL, ...) {
  check_no_dots(...)
  found <- solutions(fit, check_number(lambda %||% fit$lambda, "lambda", lower = 0))
  names <- list(column_names(fit$layout), rownames(fit$a0) %||% "Overall")
  matrix(abs(found$beta[, 1]), fit$layout$p, dimnames = names)
}
