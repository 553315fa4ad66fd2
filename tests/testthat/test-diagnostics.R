test_that("the spectrum is that of an SVD", {
  set.seed(1)
  for (x in list(matrix(rnorm(600), 30), matrix(rnorm(600), 20), conditioned_design(30, 20, 1e9))) {
    spectrum <- design_spectrum(x, lambda = 0.5)
    values <- svd(x)$d^2 / nrow(x)
    expect_lt(max(abs(spectrum$eigenvalues[1:20] / values - 1)), 1e-6)
    expect_identical(spectrum$eigenvalues[-(1:20)], double(ncol(x) - 20))
    expect_equal(spectrum$condition, kappa(x, exact = TRUE), tolerance = 1e-6)
    shifted <- crossprod(x) / nrow(x) + diag(0.5, ncol(x))
    expect_equal(spectrum$ridge$condition[2], kappa(shifted, exact = TRUE))
    expect_equal(spectrum$ridge$df, c(20, sum(values / (values + 0.5))))
    for (type in c("values", "density")) expect_draws(spectrum, type = type)
  }
  expect_output(print(spectrum), "rank 20 and condition number 1e+09", fixed = TRUE)
  expect_equal(design_spectrum(mtcars, 0, TRUE, TRUE)$eigenvalues, eigen(cor(mtcars))$values)
  expect_equal(design_spectrum(~., mtcars), design_spectrum(mtcars, intercept = TRUE))
  expect_equal(design_spectrum(mpg ~ . - 1, mtcars, lambda = 1), design_spectrum(mtcars[-1], 1))
})

test_that("the rank is exact", {
  set.seed(2)
  expect_equal(design_spectrum(conditioned_design(40, 25, 1e6, rank = 7))$rank, 7)
  expect_equal(design_spectrum(matrix(rnorm(200), 10), intercept = TRUE)$rank, 9)
  expect_equal(design_spectrum(hadamard %*% diag(c(1e-20, 1, 1e20)))$rank, 3)
  expect_output(print(design_spectrum(matrix(0, 2, 2))), "rank 0")
})

test_that("the Marchenko-Pastur law has the right moments, and fits a random design", {
  for (ratio in c(0.3, 1, 4)) {
    edges <- 2 * (1 + c(-1, 1) * sqrt(ratio))^2
    moment <- function(k) {
      weighted <- function(x) x^k * marchenko_pastur(x, ratio, 2)
      integrate(weighted, edges[1], edges[2], rel.tol = 1e-9)$value
    }
    expect_equal(vapply(0:2, moment, 0), c(min(1, 1 / ratio), 2, 4 * (1 + ratio)))
  }
  expect_equal(marchenko_pastur(c(-1, 0, 9), 0.5), double(3))
  set.seed(3)
  values <- design_spectrum(matrix(rnorm(400 * 200), 400))$eigenvalues
  expect_lt(abs(mean(values < 1) - integrate(marchenko_pastur, 0, 1, 0.5)$value), 0.015)
})

test_that("an error curve holds the errors of the fit's predictions", {
  train <- mtcars[1:20, ]
  test <- mtcars[21:32, ]
  for (fitter in list(lasso_path, ridge_path, gd_path)) {
    fit <- fitter(mpg ~ wt + hp + offset(qsec), train, weights = gear)
    curve <- error_curve(fit, data = test, weights = carb)
    expect_equal(curve$train, unname(apply(residuals(fit)^2, 2, weighted.mean, train$gear)))
    squares <- (test$mpg - predict(fit, test))^2
    expect_equal(curve$test, unname(apply(squares, 2, weighted.mean, test$carb)))
    expect_identical(curve[["loo"]], fit[["loo"]])
    expect_equal(error_curve(fit, test, s = 2)$test, mean((test$mpg - predict(fit, test, s = 2))^2))
    expect_draws(curve)
  }
  fit <- ridge_path(hadamard, hadamard_y)
  expect_refused(error_curve(fit, hadamard), "both `x` and `y`")
  expect_refused(error_curve(fit, hadamard, hadamard_y, offset = 1:4), "no `offset`")
  expect_refused(error_curve(min_norm(hadamard, hadamard_y)), "path")
})

test_that("coefficients are set beside the truth, by name where there are names", {
  fit <- ridge_path(hadamard, hadamard_y)
  recovery <- coef_recovery(fit, c(c = 0.5, a = 3, b = 2), s = c(1, 0))
  expect_equal(recovery$error, c(-1.5, -1, -0.25, 0, 0, 0))
  expect_equal(recovery$lambda, rep(1:0, each = 3))
  expect_draws(recovery)
  single <- coef_recovery(min_norm(hadamard, hadamard_y), c(3, 2, 0))
  expect_equal(single$error, c(0, 0, 0.5))
  expect_draws(single)
  expect_refused(coef_recovery(fit, 1:2), "`truth` has 2")
})
