#' Data that change after a fit
#'
#' A fit goes back to its data for a value of `s` off its grid, for residuals and knots, and for
#' updates. It answers from the data that it was given, or gives an error.
#'
#' It has its own copy of `y`, the weights, the offset and every other vector. It shares `x`, whose
#' copy would be costly:
#'
#' | `x` | The fit holds | If you then change it |
#' |---|---|---|
#' | A matrix, dense or sparse | The same object | R copies it first, so the fit is unchanged |
#' | A data frame as `x`, or a data.table | A copy | The fit is unchanged |
#' | A formula's data frame | Its numeric columns | As a matrix, and see below |
#' | A `big.matrix` in memory, up to 2^22 entries | A copy | The fit is unchanged |
#' | A larger one, or one in a file | Its name | An error |
#'
#' @section Changes in place:
#' data.table changes even a plain data frame in place, and a `big.matrix` has no other way to
#' change. So the fit keeps a 53-bit hash of each row that it shares with them, and computes these
#' again, in one pass over `x`, at each use of the data. If a data frame's rows were only reordered,
#' as by `setkey()`, the fit finds each one again and is unchanged. Any other change is an error:
#' one cell edited by `set()`, a refill or a replaced file. Every entry counts, even in rows that
#' [drop_rows()] has removed, so a change is missed only if two hashes agree by chance. They are the
#' same on every machine, and so also guard a fit that was saved.
#'
#' A `big.matrix` is read through the name of its file. When you pass one, its entries are compared
#' with that file's, since [setwd()] or a replaced file can put other data under the name. That
#' takes one more pass.
#'
#' Two kinds of change are not caught: compiled code that overwrites an ordinary matrix in place,
#' against R's rules, and another process that writes to a `big.matrix` during a call.
#' @name changing_data
NULL

# What a fit keeps of an x from as_predictors() or share_columns(). Data that can change in place
# get `fingerprints`, unless they are a big.matrix small enough to copy.
secured <- function(x) {
  can_change <- on_disk(x) || (is.data.frame(x) && length(attr(x, "shared")) > 0)
  if (!can_change || !is.null(attr(x, "fingerprints"))) {
    return(x)
  }
  if (on_disk(x) && !x$in_file && prod(dim(x)) <= largest_copied_big_matrix) {
    return(call_core(dense_copy_cpp(x, dimnames(x))))
  }
  attr(x, "fingerprints") <- shared_fingerprints(x)
  x
}

largest_copied_big_matrix <- 2^22

shared_fingerprints <- function(x) {
  if (!on_disk(x)) x <- `oldClass<-`(.subset(x, attr(x, "shared")), "data.frame")
  call_core(row_fingerprints_cpp(x))
}

# A secured() x, or chunks of them, with the entries that it had then.
as_fitted <- function(x) {
  if (is.list(x) && !is.object(x)) {
    x[] <- lapply(x, as_fitted)
    return(x)
  }
  known <- attr(x, "fingerprints")
  current <- if (!is.null(known)) shared_fingerprints(x)
  if (identical(known, current)) {
    return(x)
  }
  if (on_disk(x)) {
    abort_input(
      "The fit reads `x` from a big.matrix ", if (x$in_file) paste("in", x$sources[1], ""),
      "whose entries have since changed. Fit again, and give new rows a matrix of their own."
    )
  }
  in_fitted_order(x, match(known, current))
}

# `rows` tells where each of the fit's rows now stands in the shared columns.
in_fitted_order <- function(x, rows) {
  if (anyNA(rows)) {
    abort_input(
      "The fit shares the columns of `data`, whose values have since been changed in place, as by ",
      "data.table::set(). Fit again, and make such changes to a data.table::copy()."
    )
  }
  shared <- attr(x, "shared")
  require_memory(as.double(length(rows)) * length(shared), "A copy of the reordered `data`")
  columns <- unclass(x)
  columns[shared] <- lapply(columns[shared], `[`, rows)
  structure(columns, class = "data.frame", shared = NULL, fingerprints = NULL)
}

# glmnet::relax.glmnet() overwrites a path's coefficients, which then solve another problem than
# its data and settings describe. It changes `dev.ratio` with them, which is cheaper to watch.
check_own_coefficients <- function(fit, need) {
  known <- fit[["solved_ratio"]]
  if (!is.null(known) && !identical(fit$dev.ratio, known)) {
    abort_input(
      need, " needs a path as it was fitted, but the coefficients of this one have been changed, ",
      "as by glmnet::relax.glmnet(). Use a value of `s` on its grid."
    )
  }
}

# data.table reorders, renames and edits vectors in place, whoever else refers to them.
own_copy <- function(values) c(values)
