#' Cross-validate the Lasso
#'
#' Chooses lambda for [lasso_path()] by K-fold cross-validation, for any family, with the fields of
#' `glmnet::cv.glmnet()` and the same folds for a given seed. Every fold is solved exactly on the
#' one grid, without a copy of `x`. Held-out rows are scored a block at a time, so only
#' `keep = TRUE` needs memory for n by `length(lambda)` numbers. Well-conditioned Gaussian data with
#' many more rows than columns are reduced, as in [row_stream()], to a summary of each fold. The
#' folds, and any growth of the grid, are then solved and certified on summaries.
#'
#' While the best score lies at the end of an automatic grid, the grid grows by a factor of ten,
#' down to 1e-6 of its start. The Gaussian Lasso's then ends at 0, and any other stops once the fit
#' explains 99.9% of the deviance. It does not grow past `dfmax`, nor if `lambda` or `pmax` is
#' given. If a step of that growth has no certified solution or does not fit in memory, the result
#' is that of the grid so far, with a warning of class `interpolasso_convergence_warning`.
#'
#' Folds run on `threads` threads, unless the family is one that is called in R. If a
#' `future::plan()` is set, they are shared among its workers, and `threads` counts per worker. The
#' result is the same either way.
#'
#' @section Measures:
#' | `family` | `type.measure`, the default first |
#' |---|---|
#' | `"gaussian"`, `"mgaussian"` | `"mse"` (or `"deviance"`), `"mae"` |
#' | `"binomial"`, `binomial()` | `"deviance"`, `"class"`, `"auc"`, `"mse"`, `"mae"` |
#' | `"multinomial"` | `"deviance"`, `"class"`, `"mse"`, `"mae"` |
#' | `"cox"` | `"deviance"`, `"C"` |
#' | `"poisson"`, [huber_family()], other family objects | `"deviance"`, `"mse"`, `"mae"` |
#'
#' The definitions are glmnet's. `"mse"` and `"mae"` compare the response with its predicted mean,
#' and sum over the responses or classes, both classes of `"binomial"` included. The deviance of
#' `"binomial"` and `"multinomial"` keeps probabilities 1e-5 away from 0 and 1. A prediction outside
#' a family's range has an infinite deviance. Huber's `k` is that of the fit to all rows.
#'
#' `"class"` is the share of rows in the wrong class. `"auc"` and Harrell's `"C"` are the shares of
#' pairs within a fold that are ranked rightly, so larger is better. Pairs may cross strata.
#'
#' Cox's deviance is what a fold adds to that of its training rows, under the fit's rule for ties,
#' over the fold's weight. That is the scale of glmnet 5, whereas glmnet 4.1 divides by the events.
#'
#' @section Rare classes and small folds:
#' Training rows need every class, an event, or a count above 0. If a random fold holds all the rows
#' of such a kind, the folds are drawn again so as to spread them. If that cannot help, as with a
#' class of one row or a given `foldid`, these rows are never held out, and a warning says so.
#'
#' A fold with no pair to compare has no AUC or C, and is left out. If no fold has one, or for the
#' AUC if folds have fewer than 10 rows on average, the deviance is used with a warning.
#'
#' Where a fold has no solution at a lambda, as at 0 on separable rows, the score there is `NA`,
#' with a warning. A blend with `gamma` below 1 has `NA` wherever a fold or the fit to all rows has
#' no refit, and `print()` counts those values of lambda. A score of `NA` is never chosen.
#'
#' @inheritParams lasso_path
#' @param nfolds The number of folds, at least 2. With fewer rows, each row is a fold.
#' @param foldid A vector of length n that gives each row's fold, in place of random ones.
#' @param type.measure One string: `"default"`, or a measure of the family from the table below.
#' @param keep Whether to keep the held-out predictions and the folds.
#' @param exclude As in [lasso_path()]. A function runs again on a copy of each fold's training
#'   rows.
#' @param grouped Whether the standard error is that of the folds' means, or of single rows. As in
#'   glmnet, rows are used when folds have fewer than 3 on average. Unlike in glmnet, rows and folds
#'   of weight 0 do not count, so they change nothing. The AUC, C and Cox's deviance always use
#'   folds. For that deviance `FALSE` means the partial likelihood of each fold on its own, if folds
#'   have 10 rows on average.
#' @param alignment Must be `"lambda"`, since all folds share one grid.
#' @param parallel Accepted as in glmnet. Use `threads` or a future plan.
#' @param family As in [lasso_path()], but it must be named.
#' @param relax Whether to choose `gamma` too, for a relaxed fit.
#' @param gamma With `relax = TRUE`, a numeric vector of the blends to try, each from 0 (the
#'   unpenalised refit) to 1 (the penalised fit).
#' @param ... Other arguments of [lasso_path()], such as `alpha` and `weights`.
#' @return A list of class `"cv_lasso"`:
#'
#'   * `lambda`, `cvm`, `cvsd`, `cvup`, `cvlo` and `nzero`: for each lambda, the mean held-out
#'     score, its standard error, their sum and difference, and the number of columns that have a
#'     nonzero coefficient.
#'   * `name`: the measure's title, named by its `type.measure`.
#'   * `lambda.min`, where `cvm` is best; `lambda.1se`, the largest lambda within one standard
#'     error of that; and `index`, their positions.
#'   * `glmnet.fit`: the [lasso_path()] fit to all rows.
#'   * `work`: the `engines` that solved the folds, with their total `pivots` and `passes`. A result
#'     from streams lacks it.
#'   * With `keep = TRUE`, `foldid` and the held-out linear predictors `fit.preval`. That is an n by
#'     `length(lambda)` matrix, or an n by K by `length(lambda)` array for K classes or responses. A
#'     relaxed fit has a list of them, for each `gamma` and for 1.
#'   * With `relax = TRUE`, the fields above are for `gamma = 1`, and the list `relaxed` has the
#'     choice among all blends. Its `statlist` has the first six fields for each `gamma`. It also
#'     has `lambda.min`, `lambda.1se`, `gamma.min`, `gamma.1se`, `nzero.min`, `nzero.1se`, and the 2
#'     by 2 `index`. Ties go to the larger lambda, and then to the larger `gamma`.
#' @seealso [predict.cv_lasso()], [assess()]
#' @examples
#' set.seed(1)
#' cv <- cv_lasso(mpg ~ ., mtcars, nfolds = 5)
#' cv
#' coef(cv, s = "lambda.min")
#' plot(cv)
#'
#' cv_lasso(case ~ age + parity + induced + spontaneous, infert,
#'   family = "binomial", type.measure = "auc", relax = TRUE
#' )
#' @export
cv_lasso <- function(x, ...) UseMethod("cv_lasso", leading_argument(x, ...))

#' @rdname cv_lasso
#' @export
cv_lasso.default <- function(x, y, nfolds = 10, foldid = NULL, type.measure = "default",
                             keep = FALSE, lambda = NULL, exclude = NULL, grouped = TRUE,
                             alignment = "lambda", parallel = FALSE,
                             gamma = c(0, 0.25, 0.5, 0.75, 1),
                             threads = getOption("interpolasso.threads", 1), keep.data = TRUE, ...,
                             family = "gaussian", relax = FALSE, group = NULL) {
  if (is_family_argument(nfolds)) {
    abort_input(
      "`nfolds` must be one number, not ", describe(nfolds), ". If that is the family, name it, ",
      "as in `family = \"binomial\"`."
    )
  }
  input <- fit_input(x, y, family = leaving_response(as_family(family)))
  check_choice(alignment, "alignment", "lambda")
  flags <- list(keep = keep, grouped = grouped, parallel = parallel, keep.data = keep.data)
  flags <- Map(check_flag, flags, names(flags))
  measure <- as_measure(input$family, type.measure)
  rule <- cv_rule(measure, flags$grouped, offered_gamma(relax, gamma))
  membership <- if (is.null(foldid)) random_folds(check_count(nfolds, "nfolds", lower = 2), input$n)
  membership <- fold_membership(foldid %||% membership, input$n)
  rule <- rule_for_folds(rule, input$family, input$n / max(membership))
  threads <- check_threads(threads)

  fit <- lasso_path.default(
    if (is.null(input$call)) input$given else x, y,
    lambda = lambda, exclude = exclude, threads = threads, family = family, relax = relax,
    group = group, ...
  )
  needed <- needed_rows(fit$data, fit_family(fit))
  if (is.null(foldid)) foldid <- membership <- spread_over_folds(membership, needed)
  membership <- keep_for_training(membership, needed)
  folds <- new_folds(membership, fit, input$given, y, exclude)
  run <- function(rule) {
    found <- cross_validate_rows(fit, folds, membership, rule, flags$keep, is.null(lambda), threads)
    c(found, list(rule = rule))
  }
  found <- tryCatch(run(rule), interpolasso_unscored_error = function(error) {
    if (!rule$measure$larger_is_better) stop(error)
    run(with_deviance(rule, input$family, "no fold has a pair of rows to compare"))
  })
  warn_of_failed_folds(found)

  call <- input$call %||% match.call()
  call[[1]] <- quote(cv_lasso)
  found$fit <- with_path_call(found$fit, path_call(call))
  if (!flags$keep.data) found$fit <- without_data(found$fit)
  kept <- if (flags$keep) {
    preval <- prevalidated(found$predictions, found$fit, found$rule)
    list(fit.preval = preval, foldid = deep_copy_cpp(foldid))
  }
  new_cv_lasso(found, found$rule, call, c(kept, list(work = found$work)))
}

#' @rdname cv_lasso
#' @export
cv_lasso.formula <- function(formula, data = NULL, ...) {
  fit_formula(cv_lasso.default, formula, data, ...)
}

# Only the fit reads the response, since that takes memory and its checks need the weights.
leaving_response <- function(family) {
  family$read <- function(y, n, weights, family) list(family = family)
  family$settle <- function(family, rows) family
  family
}

path_call <- function(call) {
  own <- c("nfolds", "foldid", "type.measure", "keep", "grouped", "alignment", "parallel", "gamma")
  call[[1]] <- quote(lasso_path)
  call[names(call) == "group" | is.na(pmatch(names(call), own, duplicates.ok = TRUE))]
}

with_path_call <- function(fit, call) {
  fit$call <- call
  if (is_relaxed(fit)) fit$relaxed$call <- call
  fit
}

warn_of_failed_folds <- function(found) {
  failed <- nzchar(found$failure)
  if (!any(failed)) {
    return(invisible())
  }
  unscored <- is.na(found$mean[, found$rule$gamma == 1, drop = FALSE]) & found$weight > 0
  lambda <- found$fit$lambda[colSums(unscored) > 0]
  left_out <- sum(failed & found$weight == 0)
  # The fold that fails first has the reason for the largest lambda.
  first <- which(failed)[which.max(rowSums(unscored)[failed])]
  warn_input(
    "The training rows of ", count_of(sum(failed), "fold"), " lack a solution at some `lambda`. ",
    if (length(lambda) > 0) {
      paste0(
        "The score is NA at ", count_of(length(lambda), "value"), ", of which the largest is ",
        format(lambda[1], digits = 6), ". "
      )
    },
    if (left_out > 0) paste0("Folds with none at all are left out (", left_out, "). "),
    found$failure[first]
  )
}
