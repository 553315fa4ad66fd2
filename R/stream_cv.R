#' @rdname stream_fits
#' @export
cv_lasso.list <- function(x, ..., lambda = NULL, type.measure = "mse", relax = FALSE,
                          gamma = c(0, 0.25, 0.5, 0.75, 1),
                          threads = getOption("interpolasso.threads", 1)) {
  check_fold_streams(x)
  measure <- as_measure(families$gaussian, type.measure, offered = "mse")
  rule <- cv_rule(measure, offered = offered_gamma(relax, gamma))
  count <- length(x)
  streams <- lapply(x, align_stream, x[[1]])
  before <- Reduce(merge_streams, streams, row_stream(), accumulate = TRUE)
  after <- Reduce(merge_streams, streams, row_stream(), accumulate = TRUE, right = TRUE)
  weights <- vapply(x, function(stream) stream$summary$weight, 0)
  folds <- lapply(which(weights > 0), function(k) {
    list(others = merge_streams(before[[k]], after[[k + 1]]), held_out = streams[[k]])
  })
  fit_all <- function(lambda) {
    lasso_path(before[[count + 1]], ..., lambda = lambda, relax = relax, threads = threads)
  }
  score <- function(folds, lambda, fit) {
    own <- c(fit[c("settings", "standardize", "intercept")], threads = check_threads(threads))
    map_jobs(folds, score_stream_fold, lambda, rule$gamma, own)
  }
  extend <- function(known, more) fit_all(c(known$fit$lambda, more))
  found <- cross_validate(fit_all(lambda), folds, score, if (is.null(lambda)) extend, rule)
  call <- match.call()
  call[[1]] <- quote(cv_lasso)
  whole <- path_call(call)
  whole$x <- call("Reduce", quote(merge), call$x)
  found$fit <- with_path_call(found$fit, whole)
  new_cv_lasso(found, rule, call)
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

score_stream_fold <- function(fold, lambda, gamma, own) {
  input <- fold[["training"]] %||% fold_stand_in(fold$others, own$intercept)
  grid <- list(lambda = lambda, start = fold[["start"]])
  solved <- solve_lasso(input, own$settings, own$standardize, grid, own$threads)
  coefficients <- function(path) sparse_matrix(path$i, path$p, path$x, input$p)
  error_of <- function(beta) {
    found <- list(a0 = stream_a0(fold$others, own$intercept, beta), beta = beta)
    mean_squared_error(found, fold$held_out$summary)
  }
  beta <- coefficients(solved)
  refits <- if (length(gamma) > 1) {
    coefficients(relax_path(solved, input, own$settings, own$standardize, own$threads))
  }
  blends <- lapply(gamma[-1], function(share) error_of(share * beta + (1 - share) * refits))
  mean <- c(do.call(rbind, c(list(error_of(beta)), blends)))
  list(
    scores = list(mean = mean, weight = fold$held_out$summary$weight),
    # The losses of single rows are gone, so the folds are the units however few rows they have.
    rows = Inf, training = input, start = start_at(solved, length(lambda))
  )
}

fold_stand_in <- function(stream, intercept) {
  rows <- stand_in(stream, intercept)
  # As for rows, a column that only a fold makes tiny counts as 0.
  rows$x[, colSums(abs(rows$x) >= 10 / largest_scale) == 0] <- 0
  fit_input(rows$x, rows$y, intercept = intercept)
}
