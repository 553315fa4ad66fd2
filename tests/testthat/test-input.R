test_that("every form of x and y gives the same fit", {
  set.seed(1)
  x <- matrix(rbinom(120, 1, 0.4), 20, dimnames = list(NULL, letters[1:6]))
  y <- rnorm(20)
  expected <- coef(lasso_path(x + 0, y, lambda = 0.02))
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  forms <- list(
    x, x == 1, I(x), as.data.frame(x), as.data.frame(x == 1), sparse, sparse != 0,
    methods::as(sparse, "nMatrix"), methods::as(sparse, "TsparseMatrix"),
    methods::as(sparse, "RsparseMatrix"), Matrix::Matrix(x, sparse = FALSE)
  )
  for (form in forms) expect_equal(coef(lasso_path(form, y, lambda = 0.02)), expected)
  for (form in list(cbind(y), data.frame(y), ts(y), array(y))) {
    expect_equal(coef(lasso_path(x, form, lambda = 0.02)), expected)
  }
  expect_equal(coef(min_norm(Matrix::Diagonal(3), 1:3)), c(V1 = 1, V2 = 2, V3 = 3))
  expect_named(coef(min_norm(data.frame(a = 1:20, m = I(x[, 1:2])), y)), c("a", "m.a", "m.b"))
  skip_if_not_installed("tibble")
  expect_equal(coef(lasso_path(tibble::as_tibble(x), y, lambda = 0.02)), expected)
})

test_that("doubles in a matrix or behind a formula are neither copied nor changed", {
  skip_if_not(capabilities("profmem"))
  x <- unname(regression_data(20, 5)$x)
  fit <- lasso_path(x, x[, 1])
  expect_identical(tracemem(fit$data$x), tracemem(x))
  untracemem(x)
  expect_null(dimnames(x))
  data <- data.frame(x, g = gl(2, 10))
  expect_identical(tracemem(lasso_path(X1 ~ ., data)$data$x$X2), tracemem(data$X2))
  untracemem(data$X2)
})

test_that("bad data are refused with their place", {
  bad <- replace(hadamard, 6, Inf)
  expect_refused(lasso_path(bad, hadamard_y), "`x` has an infinite value in row 2, column 2")
  expect_refused(lasso_path(hadamard, c(NA, 1:3)), "`y` has a missing value in row 1")
  expect_refused(lasso_path(hadamard, 1:5), "`y` has 5 values, but `x` has 4 rows")
  expect_refused(lasso_path(hadamard, cbind(1:4, 1:4)), "`y` must have one column")
  expect_refused(lasso_path(hadamard, factor(1:4)), "`y` must be numeric")
  expect_refused(lasso_path(hadamard), "`y` is missing")
  expect_refused(lasso_path(hadamard[0, ], double()), "no rows")
  expect_refused(lasso_path(hadamard[, 0], 1:4), "no columns")
  expect_refused(lasso_path(matrix("1", 4, 2), 1:4), "a character matrix")
  expect_refused(lasso_path(data.frame(a = 1:4, b = letters[1:4]), 1:4), "Column `b`")
  expect_refused(lasso_path(data.frame(a = factor(1:4)), 1:4), "class factor")
})

test_that("predict matches columns by name, and otherwise by position", {
  fit <- lasso_path(hadamard, hadamard_y, lambda = 1)
  forms <- list(
    hadamard[, 3:1], unname(hadamard), cbind(z = 1, hadamard),
    data.frame(id = letters[1:4], hadamard[, 3:1]), Matrix::Matrix(hadamard[, 3:1], sparse = TRUE)
  )
  for (form in forms) expect_equal(plain(predict(fit, form)), c(13, 11, 9, 7))
  expect_equal(plain(predict(fit, newdata = hadamard[2, 3:1])), 11)
  expect_identical(dim(predict(fit, hadamard[0, ])), c(0L, 1L))
  expect_refused(predict(fit, hadamard[, -2]), "no column `b`")
  expect_refused(predict(fit, cbind(hadamard, a = 1)), "more than one column named `a`")
  expect_refused(predict(fit, diag(2)), "has 2 columns, but the fit has 3")

  unnamed <- lasso_path(unname(hadamard), hadamard_y, lambda = 1)
  expect_equal(plain(predict(unnamed, rev(as.data.frame(unname(hadamard))))), c(13, 11, 9, 7))

  repeated <- `colnames<-`(hadamard, c("a", "a", "c"))
  fit <- lasso_path(repeated, hadamard_y, lambda = 1)
  expect_equal(plain(predict(fit, repeated)), c(13, 11, 9, 7))
  expect_refused(predict(fit, repeated[, 3:1]), "cannot be matched")
})

test_that("a missing value spoils only the predictions that use it", {
  fit <- lasso_path(hadamard, hadamard_y, lambda = c(2.5, 1))
  predictions <- predict(fit, rbind(c(1, NA, NA), c(1, 1, NA)))
  expect_equal(plain(predictions), c(10.5, 10.5, NA, 13))
})

test_that("an offset must be given again to predict", {
  fit <- lasso_path(hadamard, hadamard_y + 1:4, lambda = 1, offset = 1:4)
  expect_equal(plain(predict(fit, hadamard, newoffset = 4:1)), c(17, 14, 11, 8))
  expect_equal(plain(fitted(fit)), c(14, 13, 12, 11))
  expect_refused(predict(fit, hadamard), "`newoffset` is needed")
  expect_refused(predict(fit, hadamard, newoffset = 1:2), "2 values, but `newx` has 4 rows")
  expect_refused(predict(min_norm(hadamard, 1:4), hadamard, newoffset = 1:4), "has no offset")
})
