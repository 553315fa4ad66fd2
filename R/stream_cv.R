#' @rdname stream_fits
#' @export
cv_lasso.list <- function(x, ..., lambda = NULL, type.measure = "mse",
                          threads = getOption("interpolasso.threads", 1)) {
  check_fold_streams(x)
  check_choice(type.measure, "type.measure", c("mse", "default", "deviance"))
  count <- length(x)
  streams <- lapply(x, align_stream, x[[1]])
  before <- Reduce(merge_streams, streams, row_stream(), accumulate = TRUE)
  after <- Reduce(merge_streams, streams, row_stream(), accumulate = TRUE, right = TRUE)
  weights <- vapply(x, function(stream) stream$summary$weight, 0)
  folds <- lapply(which(weights > 0), function(k) {
    list(train = merge_streams(before[[k]], after[[k + 1]]), test = streams[[k]])
  })
  fit_all <- function(lambda) {
    lasso_path(before[[count + 1]], ..., lambda = lambda, threads = threads)
  }
  assess <- function(fit, lambda, known = NULL) {
    own <- c(fit[c("settings", "standardize", "intercept")], threads = check_threads(threads))
    mse <- cbind(known$mse, do.call(rbind, map_jobs(folds, stream_fold_error, lambda, own)))
    list(fit = fit, mse = mse, errors = fold_errors(mse, weights[weights > 0]))
  }
  fit <- fit_all(lambda)
  found <- assess(fit, fit$lambda)
  if (is.null(lambda)) {
    found <- grow_grid(found, function(known, more) {
      assess(fit_all(c(known$fit$lambda, more)), more, known)
    })
  }
  call <- match.call()
  call[[1]] <- quote(cv_lasso)
  found$fit$call <- path_call(call)
  found$fit$call$x <- call("Reduce", quote(merge), call$x)
  new_cv_lasso(found$fit, found$errors, "mse", call, NULL)
}

#' @export
cv_lasso.row_stream <- function(x, ...) check_fold_streams(list(x))

check_fold_streams <- function(streams) {
  if (length(streams) < 2 || !all(vapply(streams, inherits, NA, "row_stream"))) {
    abort_input("`x` must be a list of two streams or more, one for each fold, or else a matrix.")
  }
  for (stream in streams) {
    check_format(stream)
    if (stream$nobs == 0) check_has_rows(stream)
    if (stream$decay < 1) {
      abort_input("Streams with `decay` cannot be folds, since the order of their rows is lost.")
    }
  }
  if (sum(vapply(streams, function(stream) stream$summary$weight > 0, NA)) < 2) {
    abort_input("`x` needs two streams or more that have rows with `weights` above 0.")
  }
}

stream_fold_error <- function(fold, lambda, own) {
  rows <- stand_in(fold$train, own$intercept)
  # As for rows, a column that only a fold makes tiny counts as 0.
  rows$x[, colSums(abs(rows$x) >= 10 / largest_scale) == 0] <- 0
  input <- fit_input(rows$x, rows$y, intercept = own$intercept)
  solved <- solve_lasso(input, own$settings, own$standardize, list(lambda = lambda), own$threads)
  beta <- sparse_matrix(solved$i, solved$p, solved$x, input$p)
  found <- list(a0 = stream_a0(fold$train, own$intercept, beta), beta = beta)
  mean_squared_error(found, fold$test$summary)
}
