test_that("each option has glmnet's published meaning", {
  slopes <- function(...) plain(lasso_path(hadamard, hadamard_y, ...)$beta)
  expect_equal(slopes(0.3, weights = c(2, 1, 1, 1)), c(2.77036, 1.77036, 0.27036), tolerance = 1e-6)
  expect_equal(slopes(1, penalty.factor = c(0, 9, 9)), c(3, 0.5, 0))
  expect_equal(slopes(1, penalty.factor = c(2, 2, Inf)), c(1.8, 0.8, 0))
  expect_equal(slopes(1, penalty.factor = c(FALSE, TRUE, TRUE)), c(3, 0.5, 0))
  expect_equal(slopes(1, alpha = 0.5)[1], 2.198072, tolerance = 1e-6)
  expect_equal(slopes(1, lower.limits = 0, upper.limits = c(1.5, Inf, Inf)), c(1.5, 1, 0))
  for (exclude in list(2, "b", c(FALSE, TRUE, FALSE), function(x, ...) which(x[2, ] < 0)[1])) {
    expect_equal(slopes(0.25, exclude = exclude), c(2.75, 0, 0.25))
  }
})

test_that("random combinations of options are optimal, and equal converged glmnet", {
  skip_if_not_installed("glmnet")
  set.seed(1)
  for (case in 1:80) {
    n <- sample(c(25, 60), 1)
    p <- sample(c(8, 40), 1)
    sparse <- case %% 2 == 0
    data <- regression_data(n, p, if (sparse) 0.4 else 1)
    options <- random_options(n, p)
    arguments <- c(data, options, nlambda = 8, lambda.min.ratio = 0.05)
    if (sparse) arguments$x <- as_sparse(data$x)
    fit <- do.call(lasso_path, arguments)
    # glmnet's grid starts too high where a limit of 0 bars the first column.
    if (any(options$lower.limits == 0)) arguments$lambda <- fit$lambda
    reference <- do.call(converged, c(glmnet::glmnet, arguments))
    arguments <- arguments[names(arguments) != "lambda"]
    shared <- seq_along(reference$lambda)[-1]
    info <- paste("case", case, toString(names(options)))
    expect_optimal(fit, data, options, label = info)
    expect_equal(fit$lambda[shared], reference$lambda[shared], tolerance = 1e-7, info = info)
    expect_equal(coef(fit)[, shared], coef(reference)[, shared], tolerance = 1e-6, info = info)
    expect_equal(fit$dev.ratio[shared], reference$dev.ratio[shared], tolerance = 1e-6, info = info)
    expect_equal(fit$nulldev, reference$nulldev, info = info)

    between <- sqrt(fit$lambda[4] * fit$lambda[5])
    direct <- do.call(lasso_path, c(arguments, lambda = between))
    expect_equal(plain(coef(fit, between)), plain(coef(direct)), tolerance = 1e-6, info = info)
  }
})

test_that("dfmax and pmax cut the path", {
  set.seed(2)
  data <- regression_data(40, 30)
  whole <- lasso_path(data$x, data$y)
  expected <- whole$lambda[seq_len(which(whole$df > 5)[1])]
  expect_equal(lasso_path(data$x, data$y, dfmax = 5)$lambda, expected)
  expect_equal(lasso_path(data$x, data$y, control = list(dfmax = 5))$lambda, expected)
  expect_equal(lasso_path(data$x, data$y, pmax = 5)$lambda, head(expected, -1))
})

test_that("every argument of glmnet is accepted at its default", {
  skip_if_not_installed("glmnet")
  set.seed(3)
  data <- regression_data(30, 5)
  defaults <- function(fitter) {
    arguments <- formals(fitter)
    arguments <- arguments[setdiff(names(arguments), c("x", "y", "..."))]
    values <- lapply(arguments, eval, list(nobs = 30, nvars = 5, dfmax = 6))
    lapply(values, function(value) if (is.character(value)) value[1] else value)
  }
  expected <- coef(lasso_path(data$x, data$y))
  expect_equal(coef(do.call(lasso_path, c(data, defaults(glmnet::glmnet)))), expected)
  arguments <- c(data, modifyList(defaults(glmnet::glmnet), defaults(glmnet::cv.glmnet)))
  expect_equal(coef(do.call(cv_lasso, arguments)$glmnet.fit)[, 1:100], expected)
  controls <- setdiff(names(formals(glmnet::glmnet.control)), "factory")
  expect_identical(setdiff(controls, glmnet_controls), character())
})

test_that("glmnet's idioms work, and what is not supported is refused by name", {
  fit <- function(...) lasso_path(hadamard, hadamard_y, lambda = 1, ...)
  expect_coef(fit(family = gaussian, thresh = 1e-3, maxit = 1), c(10, 2, 1, 0))
  expect_coef(fit(upper = 1.5, control = list(thresh = 1e-3)), c(10, 1.5, 1, 0))
  expect_coef(fit(), c(10, 1, 0, 0), s = 2, exact = TRUE, x = hadamard, y = hadamard_y)
  expect_length(lasso_path(hadamard, hadamard_y, "gaussian")$lambda, 100)
  expect_coef(fit(family = gaussian(), alpha = 0.5), c(10, 2.5 / 1.5, 1, 0), tolerance = 1e-7)
  expect_refused(fit(control = list(tresh = 1)), "`tresh`")
  expect_refused(predict(fit(), hadamard, type = "class"), "`type = \"class\"`")
  expect_refused(cv_lasso(hadamard, hadamard_y, type.measure = "auc"), "`type.measure`")
  expect_refused(cv_lasso(hadamard, hadamard_y, alignment = "fraction"), "`alignment`")
})

test_that("an elastic net reaches least squares, off its grid and in cross-validation", {
  expect_coef(lasso_path(hadamard, hadamard_y, alpha = 0.5), c(10, 3, 2, 0.5), s = 0)
  x <- rbind(hadamard, hadamard, hadamard)
  cv <- cv_lasso(x, rep(hadamard_y, 3), foldid = rep(1:3, each = 4), alpha = 0.5)
  expect_identical(cv$lambda.min, 0)
})
