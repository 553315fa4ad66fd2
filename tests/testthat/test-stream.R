test_that("a stream gives the fits of all its rows, however they are cut", {
  set.seed(1)
  for (case in 1:40) {
    n <- sample(c(5, 30, 600), 1)
    data <- regression_data(n, sample(c(1, 7, 21), 1))
    weights <- if (case %% 2 == 0) rexp(n) * (seq_len(n) != 2)
    decay <- sample(c(1, 1, 0.97), 1)
    stream <- stream_of(data$x, data$y, sample(c(ceiling(n / 30), 17, n), 1), weights, decay)
    options <- list(standardize = runif(1) < 0.5, intercept = runif(1) < 0.7)
    whole <- c(data, options, list(weights = (weights %||% 1) * decay^(n - seq_len(n))))
    for (fitter in list(lasso_path, ridge_path, gd_path)) {
      found <- do.call(fitter, c(list(stream), options))
      truth <- do.call(fitter, whole)
      fields <- intersect(c("lambda", "dev.ratio", "nulldev", "nobs"), names(truth))
      expect_equal(found[fields], truth[fields])
      expect_lt(normwise_error(coef(found, s = 0:1), coef(truth, s = 0:1)), 1e-8)
    }
  }
})

test_that("the Lasso's options, knots and certificate carry over", {
  set.seed(2)
  data <- regression_data(80, 9)
  stream <- stream_of(data$x, data$y, 25)
  for (case in 1:10) {
    options <- random_options(80, 9)
    options[c("weights", "offset")] <- NULL
    fit <- do.call(lasso_path, c(list(stream, nlambda = 8), options))
    expect_optimal(fit, data, options, tol = 1e-7)
  }
  fit <- unserialize(serialize(lasso_path(stream), NULL))
  truth <- lasso_path(data$x, data$y)
  expect_equal(knots(fit), knots(truth))
  expect_equal(predict(fit, data$x[, 9:1], s = 0.123), predict(truth, data$x, s = 0.123))
  expect_equal(coef(update(fit, lambda = 1)), coef(update(truth, lambda = 1)))
  expect_output(print(summary(fit)), "80 rows and 9 columns")
  expect_draws(fit)
  expect_refused(residuals(fit), "from a stream")
  expect_refused(coef(lasso_path(stream, keep.data = FALSE), s = 0.123), "off the grid")
  expect_null(ridge_path(stream)[["loo"]])
  expect_equal(design_spectrum(stream), design_spectrum(data$x))
})

test_that("an added row moves the means and scales", {
  stream <- add_rows(stream_of(hadamard, hadamard_y), c(0, 0, 0), 15)
  expect_coef(lasso_path(stream, 1), c(11, 1.881966, 0.881966, 0), tolerance = 1e-7)
  expect_coef(ridge_path(stream_of(hadamard, hadamard_y, 1), lambda = 1), c(10, 1.5, 1, 0.25))
})

test_that("digits survive a mean of 1e8 times the spread", {
  set.seed(3)
  data <- lapply(regression_data(2000, 6), function(values) round(values * 2^20) / 2^20)
  for (size in c(7, 2000)) {
    stream <- stream_of(data$x + 1e8, data$y - 1e8, size)
    for (fitter in list(lasso_path, ridge_path)) {
      truth <- fitter(data$x, data$y, c(0.1, 0))
      expect_lt(normwise_error(fitter(stream, c(0.1, 0))$beta, truth$beta), 1e-12)
    }
  }
})

test_that("digits survive a condition number of 3e6", {
  set.seed(4)
  x <- conditioned_design(3000, 12, 3e6)
  truth <- rnorm(12)
  stream <- stream_of(x, drop(x %*% truth), 100)
  expect_lt(normwise_error(ridge_path(stream, 0)$beta, truth), 1e-8)
  expect_lt(normwise_error(lasso_path(stream, 0)$beta, truth), 1e-8)
})

test_that("dependent and constant columns stay so after many updates", {
  set.seed(5)
  x <- matrix(sample(-3:3, 4500, TRUE), 1500)
  x <- cbind(x[, 1], 0.1, x, x[, 2] + x[, 3], rnorm(1500))
  y <- x[, 1] + x[, 6] + rnorm(1500)
  stream <- stream_of(x, y, 1)
  expect_equal(design_spectrum(stream, intercept = TRUE)$rank, 4)
  for (intercept in c(TRUE, FALSE)) {
    fits <- function(norm) {
      list(min_norm(stream, norm, intercept = intercept), min_norm(x, y, norm, FALSE, intercept))
    }
    do.call(expect_equal, lapply(fits("l2"), coef))
    do.call(expect_equal, lapply(fits("l1"), function(fit) c(sum(abs(fit$beta)), predict(fit, x))))
  }
})

test_that("decay forgets a distant past and a column that has gone quiet", {
  set.seed(6)
  old <- stream_of(matrix(rnorm(40, 1e9), 20), rnorm(20), decay = 0.8)
  x <- cbind(rnorm(3000), 0)
  for (size in c(100, 3000)) {
    stream <- merge(old, stream_of(x, 1 + 2 * x[, 1], size, decay = 0.8))
    expect_coef(lasso_path(stream, 0), c(1, 2, 0))
  }
})

test_that("merging is adding, with columns matched by name", {
  set.seed(7)
  data <- regression_data(90, 5)
  for (decay in c(1, 0.95)) {
    part <- function(rows, columns) stream_of(data$x[rows, columns], data$y[rows], decay = decay)
    merged <- merge(row_stream(decay), part(1:3, 1:5), part(4:50, 5:1), part(51:90, c(2:5, 1)))
    expect_equal(nobs(merged), 90)
    expect_equal(coef(ridge_path(merged)), coef(ridge_path(part(1:90, 1:5))))
  }
  expect_output(print(merged), "90 rows and 5 columns, decay 0.95")
  expect_refused(merge(merged, row_stream()), "differ in `decay`")
  expect_refused(merge(merged, part(1:9, 1:4)), "5 and 4 columns")
  expect_refused(merge(merged, mtcars), "only with streams")
})

test_that("chunks may be data frames, sparse, integer or empty", {
  set.seed(8)
  x <- matrix(rpois(3600, 0.2), 1200, dimnames = list(NULL, c("a", "b c", "d")))
  y <- rnorm(1200)
  stream <- add_rows(row_stream(), x[0, ], y[0])
  stream <- add_rows(stream, as.data.frame(x[1:50, ]), y[1:50])
  stream <- add_rows(stream, as_sparse(x[51:1150, 3:1]), y[51:1150])
  stream <- add_rows(stream, x[0, ], y[0])
  stream <- add_rows(stream, x[1151:1200, ], y[1151:1200])
  expect_equal(coef(ridge_path(stream)), coef(ridge_path(x, y)))
})

test_that("a formula codes every chunk alike", {
  set.seed(9)
  data <- mixed_frame(90)
  data <- data[order(data$g), ]
  data$a[40] <- NA
  formula <- y ~ g * a + `b c` + h + offset(w)
  stream <- add_rows(row_stream(), formula, data[1:20, ], weights = w)
  stream <- add_rows(stream, data = data[21:50, 8:1], weights = w)
  stream <- merge(stream, add_rows(row_stream(), formula, data = data[51:90, ], weights = w))
  truth <- lm(formula, data, weights = w)
  expect_equal(nobs(stream), 89)
  expect_equal(plain(predict(lasso_path(stream), data[1:9, ], s = 0)), plain(fitted(truth)[1:9]))
  expect_refused(add_rows(stream, replace(data, "h", "new")), "`new`")
  expect_refused(add_rows(stream, y ~ a, data), "formula differs")
  expect_refused(lasso_path(stream, intercept = FALSE), "formula decides")
  curved <- function(rows) add_rows(row_stream(), y ~ poly(w, 2), data[rows, ])
  expect_refused(merge(curved(1:30), curved(31:60)), "poly()")
})

test_that("a bad chunk is refused whole", {
  stream <- stream_of(hadamard, hadamard_y)
  before <- serialize(stream, NULL)
  expect_refused(add_rows(stream, replace(hadamard, 12, Inf), hadamard_y), "row 4, column 3")
  expect_refused(add_rows(stream, replace(hadamard, 1, NA), 1:4, double(4)), "row 1, column 1")
  expect_refused(add_rows(stream, hadamard, c(1, 2, NA, 4)), "`y` has a missing value in row 3")
  expect_refused(add_rows(stream, hadamard[, 1:2], hadamard_y), "no column `c`")
  expect_refused(add_rows(stream, hadamard, 1:3), "3 values")
  expect_refused(add_rows(stream, data.frame(a = 1, b = "2", c = 3), 1), "`b`")
  expect_refused(add_rows(stream, hadamard, hadamard_y, offset = 1:4), "no `offset`")
  expect_refused(add_rows(stream, hadamard, hadamard_y, window = 2), "`window`")
  expect_identical(serialize(stream, NULL), before)
  expect_refused(row_stream(0), "`decay` must be above 0")
  expect_refused(lasso_path(row_stream()), "no rows yet")
  expect_refused(ridge_path(stream, weights = 1:4), "`weights` does not apply")
})

test_that("held-out streams give the cross-validation of the rows", {
  set.seed(10)
  data <- regression_data(150, 8)
  foldid <- sample(4, 150, TRUE)
  for (y in list(data$y, drop(data$x %*% 1:8))) {
    weights <- rexp(150)
    folds <- lapply(1:4, function(k) {
      held <- foldid == k
      stream_of(data$x[held, c(k:8, seq_len(k - 1))], y[held], 20, weights[held])
    })
    found <- cv_lasso(folds, penalty.factor = 1:8)
    truth <- cv_lasso(data$x, y, foldid = foldid, weights = weights, penalty.factor = 1:8)
    fields <- c("lambda", "cvm", "cvsd", "nzero", "lambda.min", "lambda.1se")
    expect_equal(found[fields], truth[fields])
    expect_equal(as.matrix(coef(found)), as.matrix(coef(truth)))
  }
  fit <- ridge_path(folds[[1]])
  held <- foldid == 2
  on_rows <- error_curve(fit, data$x[held, ], y[held], weights[held])
  expect_equal(error_curve(fit, folds[[2]]), on_rows)
  expect_refused(cv_lasso(folds[[1]]), "two streams or more")
  expect_refused(cv_lasso(folds, type.measure = "mae"), "`type.measure`")
})

test_that("a stream's size does not grow, and threads do not change it", {
  set.seed(11)
  data <- regression_data(1200, 150)
  stream <- stream_of(data$x, data$y)
  expect_identical(add_rows(row_stream(), data$x, data$y, threads = 2), stream)
  expect_equal(object.size(stream_of(data$x[1:2, ], data$y[1:2])), object.size(stream))
})

test_that("streams built on worker processes merge", {
  skip_if_not_installed("future.apply")
  skip_on_cran()
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  build <- function(rows) {
    stream <- interpolasso::add_rows(interpolasso::row_stream(), mpg ~ ., rows)
    list(stream = stream, id = Sys.getpid())
  }
  environment(build) <- globalenv()
  built <- future.apply::future_lapply(split(mtcars, rep(1:2, 16)), build)
  expect_length(setdiff(vapply(built, `[[`, 0L, "id"), Sys.getpid()), 2)
  streams <- lapply(built, `[[`, "stream")
  expect_equal(coef(lasso_path(Reduce(merge, streams))), coef(lasso_path(mpg ~ ., mtcars)))
  on_workers <- cv_lasso(streams, lambda = c(1, 0.1))
  future::plan(future::sequential)
  expect_identical(on_workers$cvm, cv_lasso(streams, lambda = c(1, 0.1))$cvm)
})

test_that("a wide stream with repeated rows keeps its residual sum of squares", {
  set.seed(1)
  repeated <- matrix(rnorm(500), 10)[c(1:5, 1:5), ]
  # These leave the rank in doubt.
  smooth <- exp(-outer(c(1:9, 9), seq(1, 9, length.out = 50), "-")^2 / 200)
  y <- 1:10
  for (x in list(repeated, smooth)) {
    stream <- add_rows(row_stream(), x, y)
    fits <- list(
      function(...) lasso_path(..., lambda = 0.1), function(...) ridge_path(..., lambda = 1),
      function(...) lasso_path(..., lambda = 1, alpha = 0.5, tol = 1e-12)
    )
    for (fit in fits) {
      expect_equal(fit(stream)$nulldev, 82.5)
      expect_equal(deviance(fit(stream)), deviance(fit(x, y)))
      expect_equal(predict(fit(stream), x), predict(fit(x, y), x))
    }
  }
  expect_equal(deviance(lasso_path(add_rows(row_stream(), repeated, y), 0)), 62.5)
})

test_that("folds of repeated rows are cross-validated as their rows are", {
  set.seed(1)
  x <- matrix(rnorm(250), 5)[rep(1:5, 6), ]
  y <- rnorm(30) + x[, 1]
  foldid <- rep(1:3, each = 10)
  streams <- lapply(1:3, function(k) add_rows(row_stream(), x[foldid == k, ], y[foldid == k]))
  error <- function(...) cv_lasso(..., lambda = c(1, 0.1), alpha = 0.5, tol = 1e-12)$cvm
  expected <- error(x, y, foldid = foldid)
  expect_equal(error(streams), expected)
  local_engines(fold_summaries = TRUE)
  expect_equal(error(x, y, foldid = foldid), expected)
})

test_that("a stream that is taken for a fit says to fit it", {
  stream <- add_rows(row_stream(), mpg ~ wt, mtcars)
  for (method in c(coef, fitted, residuals, deviance)) {
    expect_refused(method(stream), "Fit it first")
    expect_refused(method(stream, s = 1), "Fit it first")
  }
})
