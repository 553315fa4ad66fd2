cv_fields <- c("lambda", "cvm", "cvsd", "cvup", "cvlo", "lambda.min", "lambda.1se", "index", "name")

test_that("cross-validation equals converged cv.glmnet on one grid, with its folds", {
  skip_if_not_installed("glmnet")
  for (case in 1:16) {
    set.seed(case)
    p <- sample(c(8, 50), 1)
    data <- regression_data(45, p, if (case %% 2 == 0) 0.4 else 1)
    if (case %% 2 == 0) data$x <- as_sparse(data$x)
    arguments <- c(data, random_options(45, p), list(
      lambda = 2^(1:-3), nfolds = sample(3:6, 1), type.measure = sample(c("mse", "mae"), 1),
      grouped = case %% 3 > 0, keep = TRUE
    ))
    set.seed(case)
    cv <- do.call(cv_lasso, arguments)
    set.seed(case)
    reference <- do.call(converged, c(glmnet::cv.glmnet, arguments))
    fields <- c(cv_fields, "foldid", "fit.preval", "nzero")
    expect_equal(cv[fields], reference[fields], tolerance = 1e-6, ignore_attr = "names")
    expect_equal(plain(coef(cv)), plain(coef(reference)), tolerance = 1e-6)
  }
})

test_that("a function in exclude sees only each fold's training rows", {
  set.seed(1)
  data <- regression_data(30, 12)
  foldid <- rep(1:3, 10)
  weakest <- function(x, y, ...) order(abs(cor(x, y)))[1:8]
  cv <- cv_lasso(data$x, data$y, foldid = foldid, exclude = weakest, lambda = 0.01, keep = TRUE)
  for (fold in 1:3) {
    train <- foldid != fold
    fit <- lasso_path(data$x[train, ], data$y[train], lambda = 0.01, exclude = weakest)
    expect_equal(cv$fit.preval[!train, ], plain(predict(fit, data$x[!train, ])))
  }
})

test_that("very sparse rows are predicted as dense ones are", {
  set.seed(2)
  data <- regression_data(200, 30, density = 0.05)
  run <- function(x) cv_lasso(x, data$y, foldid = rep(1:4, 50), nlambda = 10)[cv_fields]
  expect_equal(run(as_sparse(data$x)), run(data$x), tolerance = 1e-7)
})

test_that("a fold with constant y fits only an intercept", {
  x <- cbind(1:6, c(2, 1, 4, 3, 6, 5))
  cv <- cv_lasso(x, c(0, 0, 0, 0, 0, 1), foldid = rep(1:3, each = 2), keep = TRUE)
  expect_true(all(cv$fit.preval[5:6, ] == 0))
  expect_true(all(is.finite(cv$cvsd)))
})

test_that("an automatic grid grows while the minimum is at its end", {
  x <- rbind(hadamard, hadamard, hadamard)
  run <- function(...) cv_lasso(x, rep(hadamard_y, 3), foldid = rep(1:3, each = 4), ...)
  cv <- run()
  expect_identical(cv$lambda.min, 0)
  expect_coef(cv, c(10, 3, 2, 0.5), s = "lambda.min")
  expect_false(is.unsorted(-cv$lambda, strictly = TRUE))
  given <- run(lambda = cv$lambda)
  expect_equal(given$cvm, cv$cvm)
  fields <- c("a0", "beta", "df", "dev.ratio", "nulldev")
  expect_equal(given$glmnet.fit[fields], cv$glmnet.fit[fields])
  expect_identical(run(lambda = 2:1)$lambda, c(2, 1))
  expect_identical(run(nlambda = 1)$lambda.min, 0)
  expect_identical(max(run(dfmax = 1)$nzero), 2L)
})

test_that("folds and weights are dropped with incomplete rows", {
  data <- transform(airquality, fold = rep_len(c("a", "b", "c"), 153))
  cv <- cv_lasso(Ozone ~ Wind + Temp, data, foldid = fold, weights = Day, nlambda = 10)
  rows <- data[!is.na(data$Ozone), ]
  direct <- cv_lasso(rows[3:4], rows$Ozone, foldid = rows$fold, weights = rows$Day, nlambda = 10)
  expect_equal(cv[cv_fields], direct[cv_fields])
  expect_equal(plain(predict(cv, newdata = rows)), plain(fitted(direct)))
  expect_identical(nobs(cv), nrow(rows))
  expect_equal(update(cv$glmnet.fit)$lambda, cv$lambda[1:10])
  expect_identical(names(update(cv, . ~ . - Wind, type.measure = "mae")$name), "mae")
})

test_that("threads and future workers give the sequential result", {
  set.seed(3)
  data <- regression_data(60, 80)
  run <- function(...) withr::with_seed(1, cv_lasso(data$x, data$y, nfolds = 5, nlambda = 20, ...))
  expected <- run()
  expect_identical(run(threads = 2)$cvm, expected$cvm)
  skip_if_not_installed("future.apply")
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  expect_identical(run()$cvm, expected$cvm)
})

test_that("bad folds are refused", {
  run <- function(...) cv_lasso(hadamard, hadamard_y, ...)
  expect_refused(run(nfolds = 1), "`nfolds`")
  expect_refused(run(foldid = 1:3), "`foldid` has 3 values")
  expect_refused(run(foldid = c(1, 2, NA, 1)), "row 3")
  expect_refused(run(foldid = rep(1, 4)), "two folds")
  expect_refused(run(foldid = c(1, 1, 2, 2), weights = c(1, 1, 0, 0)), "`weights`")
  expect_refused(run(folds = 3), "`folds`")
  expect_refused(coef(run(), s = "best"), "`s`")
})

test_that("the result prints and plots", {
  set.seed(4)
  cv <- cv_lasso(mpg ~ ., mtcars, nfolds = 4, keep.data = FALSE)
  expect_output(print(cv), "cross-validated.*Mean-Squared Error.*1se")
  expect_output(print(summary(cv)), "nonzero coefficients")
  kept <- update(cv, keep.data = TRUE)
  expect_identical(knots(kept), knots(kept$glmnet.fit))
  expect_identical(error_curve(kept), error_curve(kept$glmnet.fit))
  expect_identical(colnames(predict(cv, mtcars)), "lambda.1se")
  withr::local_pdf(NULL)
  expect_silent(plot(cv, sign.lambda = 1))
  skip_if_not_installed("ggplot2")
  expect_equal(ggplot2::layer_data(ggplot2::autoplot(cv), 2)$y, cv$cvm)
})
