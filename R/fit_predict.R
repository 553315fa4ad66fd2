#' Coefficients, predictions and residuals of a fit
#'
#' These methods serve every fit in the package. A path is solved exactly at any `s`, on its grid or
#' off it, and is never interpolated.
#'
#' Where both the fit and `newx` have column names, columns are matched by name and others are
#' ignored. Otherwise they are taken in order. A formula fit reads its variables with the factor
#' levels and contrasts that it was fitted with. A row with a missing value in a column whose
#' coefficient is not 0 is predicted as `NA`.
#'
#' @param object A fit.
#' @param newx,newdata A numeric matrix, sparse matrix or data frame of new rows, or a vector for
#'   one row. Give one of the two. Without either, the result is the fitted values.
#' @param s For a path, a numeric vector of values of lambda, or of steps for gradient descent. The
#'   default is the whole grid.
#' @param type One string. For `predict()`:
#'
#'   * `"link"`: the linear predictor, offset included.
#'   * `"response"`: the mean, such as a probability, or in Cox's model the relative risk
#'     `exp(link)`. `fitted()` gives this too.
#'   * `"class"`: the name of the likeliest class.
#'   * `"coefficients"`, or `"nonzero"` for the positions of the nonzero ones.
#'
#'   For `residuals()`, `"response"` is `y` less the fitted mean, with classes as 0 and 1 and counts
#'   of classes as shares. `"pearson"` and `"deviance"` are weighted, as in [stats::glm()]. A
#'   multinomial fit has no `"deviance"`. Cox's model has the unweighted `"martingale"` residuals,
#'   which are also its `"response"`, and `"deviance"`. They are `NA` in a row of weight 0.
#' @param gamma For a Lasso path with `relax = TRUE`, a number from 0 to 1. The coefficients are
#'   `gamma` times the penalised ones plus `1 - gamma` times their refit at that very `s`. For
#'   `coef()` and `predict()`, several values give a list of results. Where there is no refit, an
#'   explicit `s` is an error, and the whole grid has `NA` with a warning of class
#'   `interpolasso_refit_warning`.
#' @param newoffset Where the fit had an `offset` argument, a numeric vector with a value for each
#'   new row, or a matrix with a column for each class or response. An `offset()` in a formula is
#'   read from the new data.
#' @param exact Accepted as in glmnet. The result is always exact.
#' @param ... With `exact = TRUE`, the data and limits that glmnet would need again. They are not
#'   needed, and must be the fit's own. Any other argument is an error.
#' @return For a path, `coef()` gives a (p + 1) by `length(s)` matrix with the intercept first,
#'   sparse for the Lasso, and the others give a matrix with a column for each `s`. For a single fit
#'   they give vectors, and `coef()` has an intercept only where one was fitted. `type = "nonzero"`
#'   gives a list with an integer vector for each `s`, or one vector for a single fit. `deviance()`
#'   gives each solution's deviance, which for squared loss is the weighted residual sum of squares.
#'
#'   Cox's model has no row for an intercept. With K classes of a multinomial or K responses,
#'   `coef()` gives a list of K matrices, and predictions and residuals are n by K by `length(s)`
#'   arrays. `type = "nonzero"` then gives a list for each class, unless they share their columns.
#'
#'   `family()` gives the name of a Lasso path's family, or the object if it was given one.
#' @seealso [changing_data]
#' @examples
#' fit <- lasso_path(mpg ~ wt + hp + factor(cyl), mtcars)
#' coef(fit, s = c(1, 0))
#' predict(fit, data.frame(cyl = 6, hp = 110, wt = 3), s = 0.5)
#' head(residuals(fit, s = 0.5))
#'
#' species <- lasso_path(Species ~ ., iris, family = "multinomial", lambda = c(0.1, 0.01))
#' predict(species, iris[c(1, 51, 101), ], s = 0.05, type = "response")
#'
#' relaxed <- lasso_path(mpg ~ ., mtcars, relax = TRUE)
#' coef(relaxed, s = 1, gamma = 0)
#' @export
predict.interpolasso_fit <- function(object, newx = NULL, s = NULL,
                                     type = c(
                                       "link", "response", "coefficients", "nonzero", "class"
                                     ),
                                     exact = TRUE, newoffset = NULL, newdata = NULL, ...,
                                     gamma = 1) {
  check_format(object)
  check_glmnet_dots(object, check_flag(exact, "exact") && !missing(exact), ...)
  type <- check_choice(type, "type", c("link", "response", "coefficients", "nonzero", "class"))
  if (type == "coefficients") {
    return(coef.interpolasso_fit(object, s = s, gamma = gamma))
  }
  if (type == "nonzero") {
    return(for_each_gamma(object, gamma, function(gamma) nonzero_positions(object, s, gamma)))
  }
  # glmnet's method for relaxed fits passes these on even where they are missing.
  if (missing(newx)) newx <- NULL
  if (missing(newoffset)) newoffset <- NULL
  if (!is.null(newx) && !is.null(newdata)) abort_input("Give `newx` or `newdata`, not both.")
  if (is.null(newx %||% newdata)) {
    if (!is.null(newoffset)) abort_input("`newoffset` needs `newx`.")
    return(for_each_gamma(object, gamma, function(gamma) {
      eta <- training_scores(object, s, "Predicting without `newx`", gamma)
      stats::napredict(object$na.action, on_scale(eta, type, fit_family(object)))
    }))
  }
  name <- if (is.null(newx)) "newdata" else "newx"
  new <- new_columns(object$layout, newx %||% newdata, name)
  offset <- new_offset(object, new, newoffset, name)
  for_each_gamma(object, gamma, function(gamma) {
    found <- solutions(object, s, gamma)
    eta <- linear_predictors(object, found, new$x, offset, new$columns, dimnames(new$x)[[1]])
    on_scale(eta, type, fit_family(object))
  })
}

# From linear predictors to predictions of a `type`.
on_scale <- function(eta, type, family) {
  if (type != "class") {
    return(if (type == "link") eta else family$mean(eta, family))
  }
  if (is.null(family$classify) || is.null(family[["classnames"]])) {
    abort_input(
      "`type = \"class\"` needs a binomial or multinomial fit, but the family is ",
      family$title(family), "."
    )
  }
  classes <- family$classify(eta, family)
  classes[] <- family$classnames[c(classes)]
  classes
}

#' @rdname predict.interpolasso_fit
#' @export
coef.interpolasso_fit <- function(object, s = NULL, exact = TRUE, ..., gamma = 1) {
  check_glmnet_dots(object, check_flag(exact, "exact") && !missing(exact), ...)
  for_each_gamma(object, gamma, function(gamma) {
    found <- solutions(object, s, gamma)
    if (!is_path(object)) {
      return(c(if (object$intercept) c("(Intercept)" = unname(object$a0)), object$beta))
    }
    if (!is.matrix(found$a0)) {
      return(coefficient_matrix(found, object))
    }
    lapply(each_predictor(found, object), coefficient_matrix, object)
  })
}

coefficient_matrix <- function(found, fit) {
  names <- column_names(fit$layout)
  beta <- found$beta
  if (is.null(fit$a0)) {
    return(sparse_matrix(beta@i, beta@p, beta@x, nrow(beta), list(names, found$labels)))
  }
  labels <- list(c("(Intercept)", names), found$labels)
  if (!isS4(beta)) {
    return(`dimnames<-`(rbind(found$a0, beta), labels))
  }
  slots <- prepend_row_cpp(found$a0, beta)
  sparse_matrix(slots$i, slots$p, slots$x, nrow(beta) + 1L, labels)
}

#' @rdname predict.interpolasso_fit
#' @export
fitted.interpolasso_fit <- function(object, s = NULL, ..., gamma = 1) {
  check_no_dots(...)
  eta <- training_scores(object, s, "`fitted()`", gamma)
  stats::napredict(object$na.action, on_scale(eta, "response", fit_family(object)))
}

#' @rdname predict.interpolasso_fit
#' @importFrom stats nobs
#' @export
nobs.interpolasso_fit <- function(object, ...) {
  # sigma() and step() pass this, and there is nothing to fall back on.
  check_dots_among("use.fallback", ...)
  object$nobs
}

new_offset <- function(fit, new, newoffset, name) {
  if (!is.null(newoffset)) {
    if (!fit$offset) abort_input("`newoffset` was given, but the fit has no offset.")
    newoffset <- read_offset(fit_family(fit), newoffset, nrow(new$x), "newoffset", name, FALSE)
  }
  in_formula <- !is.null(new$offset) && !isTRUE(fit$layout$model$offset_argument)
  if (in_formula && !is.null(newoffset)) {
    abort_input("`newoffset` was given, but the formula already reads the offset from the data.")
  }
  if (fit$offset && !in_formula && is.null(newoffset)) {
    abort_input("The fit has an offset, so `newoffset` is needed.")
  }
  add_offsets(read_offset(fit_family(fit), new$offset, nrow(new$x), finite = FALSE), newoffset)
}

training_scores <- function(fit, s, need, gamma = 1) {
  data <- fit_data(fit, need)
  found <- solutions(fit, s, gamma)
  linear_predictors(fit, found, data$x, data$offset, row_names = chunk_row_names(data$x))
}

# offset + a0 + x beta, for the result `found` of solutions(): an n by L matrix, an n by K by L
# array for several predictors, or a vector for a single fit. `columns` is from new_columns().
linear_predictors <- function(fit, found, x, offset = NULL, columns = NULL, row_names = NULL) {
  several <- is.matrix(found$a0)
  beta <- if (several) side_by_side(found$beta, fit$layout$p) else found$beta
  result <- call_core(scores_cpp(x, found$a0, beta, columns))
  if (!is.null(offset)) result <- result + c(offset)
  if (!is_path(fit)) {
    return(stats::setNames(drop(result), row_names))
  }
  if (several) dim(result) <- c(nrow(result), dim(found$a0))
  dimnames(result) <- c(list(row_names), if (several) list(rownames(fit$a0)), list(found$labels))
  result
}

# The row, column and value of each nonzero, by column.
nonzero_entries <- function(beta) {
  if (isS4(beta)) {
    return(list(row = beta@i + 1L, column = rep(seq_len(ncol(beta)), diff(beta@p)), value = beta@x))
  }
  at <- unname(which(beta != 0, arr.ind = TRUE))
  list(row = at[, 1], column = at[, 2], value = beta[at])
}

# As in glmnet, each class has a list of its own unless the classes share their columns.
nonzero_positions <- function(fit, s, gamma) {
  found <- solutions(fit, s, gamma)
  if (!is_path(fit)) {
    return(nonzero_entries(found$beta)$row)
  }
  by_solution <- function(found) {
    entries <- nonzero_entries(found$beta)
    columns <- (entries$row - 1L) %% fit$layout$p + 1L
    stats::setNames(split(columns, factor(entries$column, seq_along(found$labels))), found$labels)
  }
  if (!is.matrix(found$a0)) {
    return(by_solution(found))
  }
  if (joins_predictors(fit_family(fit))) {
    return(lapply(by_solution(found), function(columns) sort(unique(columns))))
  }
  lapply(each_predictor(found, fit), by_solution)
}
