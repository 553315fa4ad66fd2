#' Cross-validate the Lasso
#'
#' Chooses lambda for [lasso_path()] by K-fold cross-validation, with the fields of
#' `glmnet::cv.glmnet()` and the same folds for a given seed. Every fold is solved exactly on the
#' one grid, without a copy of `x`. Held-out rows are scored a block at a time, so only
#' `keep = TRUE` needs memory for n by `length(lambda)` numbers. Well-conditioned data with many
#' more rows than columns are reduced, as in [row_stream()], to a summary of each fold. The folds,
#' and any growth of the grid, are then solved and certified on summaries.
#'
#' While the smallest error lies at the end of an automatic grid, the grid grows by a factor of ten,
#' down to 1e-6 of its start and then to 0. It does not grow past `dfmax`, nor if `lambda` or `pmax`
#' is given. If a step of that growth cannot be certified or does not fit in memory, the result is
#' that of the grid so far, with a warning of class `interpolasso_convergence_warning`.
#'
#' Folds run on `threads` threads. If a `future::plan()` is set, they are shared among its workers,
#' and `threads` counts per worker. The result is the same either way.
#'
#' @inheritParams lasso_path
#' @param nfolds The number of folds, at least 2. With fewer rows, each row is a fold.
#' @param foldid A vector of length n that gives each row's fold, in place of random ones.
#' @param type.measure `"mse"` or `"mae"`. `"default"` and `"deviance"` mean `"mse"`.
#' @param keep Whether to keep the held-out predictions and the folds.
#' @param exclude As in [lasso_path()]. A function runs again on a copy of each fold's training
#'   rows.
#' @param grouped Whether the standard error is that of the folds' means, or of single rows. As in
#'   glmnet, rows are used when folds have fewer than 3 on average. Unlike in glmnet, rows and folds
#'   of weight 0 do not count, so they change nothing.
#' @param alignment Must be `"lambda"`, since all folds share one grid.
#' @param parallel,gamma Accepted as in glmnet, and not used.
#' @param ... Other arguments of [lasso_path()], such as `alpha` and `weights`.
#' @return A list of class `"cv_lasso"`:
#'
#'   * `lambda`, `cvm`, `cvsd`, `cvup`, `cvlo` and `nzero`: for each lambda, the mean held-out
#'     error, its standard error, their sum and difference, and the number of nonzero coefficients.
#'   * `lambda.min`, where `cvm` is smallest; `lambda.1se`, the largest lambda within one standard
#'     error of that; and `index`, their positions.
#'   * `glmnet.fit`: the [lasso_path()] fit to all rows.
#'   * `work`: the `engines` that solved the folds, with their total `pivots` and `passes`. A result
#'     from streams lacks it.
#'   * With `keep = TRUE`, the n by `length(lambda)` matrix `fit.preval`, and `foldid`.
#' @seealso [predict.cv_lasso()]
#' @examples
#' set.seed(1)
#' cv <- cv_lasso(mpg ~ ., mtcars, nfolds = 5)
#' cv
#' coef(cv, s = "lambda.min")
#' plot(cv)
#' @export
cv_lasso <- function(x, ...) UseMethod("cv_lasso", leading_argument(x, ...))

#' @rdname cv_lasso
#' @export
cv_lasso.default <- function(x, y, nfolds = 10, foldid = NULL, type.measure = "mse", keep = FALSE,
                             lambda = NULL, exclude = NULL, grouped = TRUE, alignment = "lambda",
                             parallel = FALSE, gamma = NULL,
                             threads = getOption("interpolasso.threads", 1), keep.data = TRUE,
                             ...) {
  # Another family is refused before its response is.
  at <- match("family", ...names(), 0L)
  family <- if (at > 0) as_family(...elt(at)) else families$gaussian
  input <- fit_input(x, y, family = family)
  measure <- as_measure(family, type.measure)
  check_choice(alignment, "alignment", "lambda")
  flags <- list(keep = keep, grouped = grouped, parallel = parallel, keep.data = keep.data)
  flags <- Map(check_flag, flags, names(flags))
  foldid <- foldid %||% random_folds(check_count(nfolds, "nfolds", lower = 2), input$n)
  membership <- fold_membership(foldid, input$n)
  threads <- check_threads(threads)

  fit <- lasso_path.default(
    if (is.null(input$call)) input$given else x, y,
    lambda = lambda, exclude = exclude, threads = threads, ...
  )
  folds <- new_folds(membership, fit, input$given, exclude)
  found <- cross_validate_rows(
    fit, folds, membership, names(measure), flags, is.null(lambda), threads
  )

  call <- input$call %||% match.call()
  call[[1]] <- quote(cv_lasso)
  found$fit$call <- path_call(call)
  if (!flags$keep.data) found$fit <- without_data(found$fit)
  kept <- if (flags$keep) list(fit.preval = found$predictions, foldid = deep_copy_cpp(foldid))
  new_cv_lasso(found$fit, found$errors, measure, call, c(kept, list(work = found$work)))
}

#' @rdname cv_lasso
#' @export
cv_lasso.formula <- function(formula, data = NULL, ...) {
  fit_formula(cv_lasso.default, formula, data, ...)
}

path_call <- function(call) {
  own <- c("nfolds", "foldid", "type.measure", "keep", "grouped", "alignment", "parallel", "gamma")
  call[[1]] <- quote(lasso_path)
  call[is.na(pmatch(names(call), own, duplicates.ok = TRUE))]
}

new_cv_lasso <- function(fit, errors, measure, call, extras) {
  best <- which.min(errors$cvm)
  upper <- errors$cvm + errors$cvsd
  index <- c(best, which(errors$cvm <= upper[best])[1])
  structure(c(
    list(
      lambda = fit$lambda, cvm = errors$cvm, cvsd = errors$cvsd, cvup = upper,
      cvlo = errors$cvm - errors$cvsd, nzero = stats::setNames(fit$df, names(fit$a0)), call = call,
      name = measure, glmnet.fit = fit
    ),
    extras,
    list(
      lambda.min = fit$lambda[index[1]], lambda.1se = fit$lambda[index[2]],
      index = matrix(index, dimnames = list(c("min", "1se"), "Lambda")),
      format_version = format_version
    )
  ), class = "cv_lasso")
}
