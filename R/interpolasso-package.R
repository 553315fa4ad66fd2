#' @section Where to start:
#' [lasso_path()] fits every family, [cv_lasso()] chooses lambda, and [assess()] scores new rows.
#' [min_norm()] and [max_margin()] are the ends of the Gaussian and logistic paths, and
#' [risk_curve()] and [margin_theory()] predict their errors.
#'
#' @section Options:
#' * `interpolasso.threads`: the default of every `threads` argument, which is otherwise 1.
#' * `interpolasso.progress`: `TRUE` or `FALSE` to allow or forbid progress bars. By default work
#'   that takes more than two seconds has one in an interactive session, except while knitting.
#'
#' @section Engines:
#' A fit's field `work` lists the `engines` and fallbacks that ran, and counts their `pivots` and
#' their `passes` over `x`. The option `interpolasso.engines`, a named logical vector, runs an
#' engine wherever it applies, or passes over it. Both are for tests and benchmarks, and the
#' engines' names may change between releases. The certificate is the same whichever runs.
#'
#' @section Sparse results:
#' As with glmnet, `library(interpolasso)` also attaches the Matrix package, so that `t()`,
#' `which()` and `colSums()` work on sparse coefficients. It masks no package that you attached.
#'
#' @section Errors:
#' Errors have the class `interpolasso_error`, and one that gives the cause:
#'
#' | Class | Cause |
#' |---|---|
#' | `interpolasso_input_error` | An argument or the data |
#' | `interpolasso_limit_error` | A request past the memory at hand or a stated limit |
#' | `interpolasso_convergence_error` | A result that could not be certified |
#' | `interpolasso_worker_error` | A worker of the future plan |
#' | `interpolasso_version_error` | An object that a newer release saved in a newer format |
#'
#' Warnings have a class for their cause too:
#'
#' | Class | Cause |
#' |---|---|
#' | `interpolasso_input_warning` | An argument or the data, such as numbers left as text |
#' | `interpolasso_edge_warning` | A default grid that ends at the edge of a family's valid range |
#' | `interpolasso_separation_warning` | A grid that lacks its 0, where there is no solution |
#' | `interpolasso_refit_warning` | Solutions of a relaxed path that have no refit |
#' | `interpolasso_convergence_warning` | An iteration or a grid's growth that stopped short |
#'
#' @section Saving results:
#' Every result can be saved with [saveRDS()], and opens in this release and later ones. A fit is
#' saved with its data, unless it was made with `keep.data = FALSE`.
#' @useDynLib interpolasso, .registration = TRUE
#' @importFrom Matrix sparseMatrix
#' @importFrom Rcpp sourceCpp
"_PACKAGE"

.onLoad <- function(libname, pkgname) {
  if (isNamespaceLoaded("parsnip")) register_parsnip_engine()
  setHook(packageEvent("parsnip", "onLoad"), register_parsnip_engine)
}

# Depends would do this with a message, which would land in every knitted report.
.onAttach <- function(libname, pkgname) {
  if ("package:Matrix" %in% search()) {
    return()
  }
  attachNamespace("Matrix", pos = match("package:stats", search(), nomatch = length(search())))
}
