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
  folds <- lapply(seq_len(count), function(k) {
    list(train = merge_streams(before[[k]], after[[k + 1]]), test = streams[[k]])
  })
  weights <- vapply(x, function(stream) stream$summary$weight, 0)
  whole <- before[[count + 1]]
  fit_all <- function(lambda) lasso_path(whole, ..., lambda = lambda, threads = threads)
  fit <- fit_all(lambda)
  own <- c(fit[c("settings", "standardize", "intercept")], threads = check_threads(threads))
  mse <- matrix(0, count, 0)
  repeat {
    fresh <- fit$lambda[seq_along(fit$lambda) > ncol(mse)]
    mse <- cbind(mse, do.call(rbind, map_jobs(folds, stream_fold_error, fresh, own)))
    errors <- fold_errors(sqrt(mse), weights, folds, "mse", grouped = FALSE)
    if (!is.null(lambda) || !wants_longer_grid(fit, errors$cvm)) break
    fit <- fit_all(c(fit$lambda, next_lambdas(fit$lambda)))
  }
  call <- match.call()
  call[[1]] <- quote(cv_lasso)
  fit$call <- path_call(call)
  fit$call$x <- call("Reduce", quote(merge), call$x)
  new_cv_lasso(fit, errors, "mse", call, NULL)
}

#' @export
cv_lasso.row_stream <- function(x, ...) check_fold_streams(list(x))

check_fold_streams <- function(streams) {
  if (length(streams) < 2 || !all(vapply(streams, inherits, NA, "row_stream"))) {
    abort_input("`x` must be a list of two streams or more, one for each fold, or else a matrix.")
  }
  for (stream in streams) {
    if (check_has_rows(stream)$decay < 1) {
      abort_input("Streams with `decay` cannot be folds, since the order of their rows is lost.")
    }
  }
}

stream_fold_error <- function(fold, lambda, own) {
  rows <- stand_in(fold$train, own$intercept)
  input <- fit_input(rows$x, rows$y, intercept = own$intercept)
  solved <- solve_lasso(input, own$settings, own$standardize, list(lambda = lambda), own$threads)
  beta <- sparse_matrix(solved$i, solved$p, solved$x, input$p)
  found <- list(a0 = stream_a0(fold$train, own$intercept, beta), beta = beta)
  mean_squared_error(found, fold$test$summary)
}
