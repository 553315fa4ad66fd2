#' Score a fit on new rows
#'
#' Computes every measure of the fit's family, as [cv_lasso()] defines them, at each `s`. Each is a
#' weighted mean over the rows, or a share of pairs of rows. So Cox's deviance is divided by the sum
#' of the weights, where `glmnet::assess.glmnet()` gives a total.
#'
#' glmnet's `assess.glmnet()`, `confusion.glmnet()` and `roc.glmnet()` also take a Lasso path, a
#' result of [cv_lasso()], or its `fit.preval`. `glmnet::Cindex()` takes a column of predictions.
#'
#' @param fit A result of [lasso_path()] or [cv_lasso()], or any other fit of a regression.
#' @param newx A numeric matrix, sparse matrix, `big.matrix` or data frame of m new rows, as in
#'   [predict.interpolasso_fit()]. Without `newx` or `newdata`, the fit's own rows are scored.
#' @param newy The response of those m rows, in any form that the family takes.
#' @param s For a path, a numeric vector of values of lambda, by default its whole grid. For a
#'   result of [cv_lasso()], also `"lambda.1se"`, the default, or `"lambda.min"`.
#' @param newdata For a formula fit, a data frame that has the response too, in place of `newx` and
#'   `newy`. Incomplete rows are treated as the fit's own were.
#' @param weights A numeric vector of length m, each at least 0, which may be named among the
#'   columns of `newdata`. By default all are 1.
#' @param newoffset Where the fit had an `offset` argument, a numeric vector of length m, or a
#'   matrix with a column for each class or response. It may be named among the columns of
#'   `newdata`.
#' @param gamma For a relaxed fit, one number from 0 to 1. The default is 1 for a path, and as in
#'   [predict.cv_lasso()] for a result of [cv_lasso()].
#' @return A data frame with a row for each `s`. Its columns are `lambda` (`steps` for gradient
#'   descent, and neither for a single fit) and those of `deviance`, `class`, `auc`, `C`, `mse` and
#'   `mae` that the family has. A measure is `NA` where a prediction is, or where the rows do not
#'   define it, such as the AUC of one class.
#' @seealso [error_curve()]
#' @examples
#' train <- seq_len(nrow(iris)) %% 3 > 0
#' fit <- lasso_path(Species ~ ., iris[train, ], family = "multinomial")
#' assess(fit, newdata = iris[!train, ], s = c(0.1, 0.01))
#' @export
assess <- function(fit, newx = NULL, newy = NULL, s = NULL, newdata = NULL, weights = NULL,
                   newoffset = NULL, gamma = NULL) {
  if (inherits(fit, "cv_lasso")) {
    chosen <- cv_choice(fit, s %||% "lambda.1se", gamma)
    s <- chosen$s
    gamma <- chosen$gamma
    fit <- fit$glmnet.fit
  }
  if (!inherits(fit, "interpolasso_fit") || inherits(fit, "max_margin")) {
    abort_input("`fit` must be a regression such as lasso_path() fits, not ", describe(fit), ".")
  }
  if (!is.null(newdata) && !is.null(newx %||% newy)) {
    abort_input("Give `newx` and `newy`, or `newdata`, not both.")
  }
  data <- if (is.null(newy)) given_data(check_format(fit)$layout, newx, NULL, newdata)
  weights <- row_argument(substitute(weights), weights, data, parent.frame())
  newoffset <- row_argument(substitute(newoffset), newoffset, data, parent.frame())
  rows <- if (!is.null(data)) {
    scored_frame(fit, data, weights, newoffset)
  } else if (!is.null(newx %||% newy %||% weights %||% newoffset)) {
    scored_matrix(fit, newx, newy, weights, newoffset)
  } else {
    stored_input(fit, "`assess()` without new rows")
  }
  if (NROW(rows$y) == 0) abort_input("There are no new rows to score.")
  weights <- relative_weights(as_weights(rows$weights, NROW(rows$y)))

  family <- rows$family
  found <- solutions(fit, s, gamma %||% 1)
  eta <- linear_predictors(fit, found, rows$x, rows$offset, rows[["columns"]])
  spec <- family$spec(family, rows)
  y <- family$core_y(rows)
  scores <- sapply(names(family_measures(family)), simplify = FALSE, function(name) {
    measure <- core_measure(name, family)
    nan_as_na(call_core(measure_cpp(measure, spec, y, weights, eta, predictor_count(family))))
  })
  grid <- if (is_path(fit)) as.list(fit_overview(fit)$table[1])
  if (!is.null(s)) grid[[1]] <- as.double(s)
  as_table(c(grid, scores))
}

scored_frame <- function(fit, data, weights, newoffset) {
  rows <- with_new_names(
    more_rows(fit$layout, NULL, NULL, weights, newoffset, data, fit_family(fit)),
    c("data", "offset")
  )
  takes_offset <- isTRUE(fit$layout$model$offset_argument)
  if (takes_offset != !is.null(newoffset)) {
    abort_input("`newoffset` is needed exactly if the fit had an `offset` argument.")
  }
  rows
}

scored_matrix <- function(fit, newx, newy, weights, newoffset) {
  if (is.null(newx) || is.null(newy)) {
    abort_input("Give both `newx` and `newy`, or `newdata` for a formula fit.")
  }
  new <- new_columns(fit$layout, newx)
  rows <- list(x = new$x, y = newy, weights = weights)
  rows <- with_new_names(checked_rows(rows, fit$layout, fit_family(fit)), c("x", "y"))
  rows$offset <- new_offset(fit, new, newoffset, "newx")
  c(rows, list(columns = new$columns))
}

# The readers of rows speak of the arguments of a fitting function, which here start with "new".
with_new_names <- function(expr, names) {
  pattern <- paste0("(the new )?`(", paste(names, collapse = "|"), ")`")
  withCallingHandlers(expr, interpolasso_input_error = function(error) {
    abort_input(gsub(pattern, "`new\\2`", conditionMessage(error), ignore.case = TRUE))
  })
}
