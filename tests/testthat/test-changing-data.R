# A fit answers from the data that it was given, or gives an error.

# Each way in which a fit goes back to its data, for those that it has.
uses_of_data <- function(fit, more) {
  path <- if (inherits(fit, "cv_lasso")) fit$glmnet.fit else fit
  s <- if (is_path(path)) if (inherits(fit, "gd_path")) 7777 else 0.0123
  uses <- list(
    residuals = function() residuals(path), summary = function() summary(fit)$effects,
    coef = if (!is.null(s)) function() coef(fit, s = s),
    errors = if (!is.null(s)) function() error_curve(fit),
    knots = if (inherits(path, "lasso_path")) function() knots(fit),
    add = if (inherits(path, c("lasso_path", "min_norm"))) function() coef(add_rows(path, more)),
    drop = if (inherits(path, c("lasso_path", "min_norm"))) function() coef(drop_rows(path, 1:2))
  )
  Filter(Negate(is.null), uses)
}

answers <- function(fit, more) lapply(uses_of_data(fit, more), function(use) use())

every_fit <- function(data) {
  list(
    lasso_path(y ~ ., data, nlambda = 5), cv_lasso(y ~ ., data, nlambda = 5, nfolds = 3),
    min_norm(y ~ ., data), min_norm(y ~ ., data, norm = "l2"), amp(y ~ ., data, lambda = 0.1),
    ridge_path(y ~ ., data, nlambda = 5), gd_path(y ~ ., data, steps = 1:3)
  )
}

numbers_frame <- function(n, p) {
  data <- regression_data(n, p)
  data.frame(y = data$y, data$x, w = runif(n), k = rnorm(n))
}

test_that("sorting a table in place leaves its fits as they were", {
  skip_if_not_installed("data.table")
  set.seed(1)
  # Coded columns are the fit's own, and are not sorted with the rest.
  mixed <- function(n) cbind(numbers_frame(n, 4), g = gl(2, 1, n), count = sample(n))
  more <- mixed(3)
  for (make in list(identity, data.table::as.data.table)) {
    data <- make(mixed(40)[c(1:40, 1:2), ])
    fits <- every_fit(data)
    fits <- c(fits, list(drop_rows(fits[[1]], 5), lasso_path(y ~ . + log(w), data, 1)))
    before <- lapply(fits, answers, more)
    data.table::setDT(data, key = "x1")
    data.table::setnames(data, "x2", "other")
    expect_equal(lapply(fits, answers, more), before, tolerance = 1e-12)
    expect_equal(answers(unserialize(serialize(fits[[1]], NULL)), more), before[[1]])
  }
})

test_that("a fit owns its response, weights, offset, names, grid and constants", {
  skip_if_not_installed("data.table")
  set.seed(2)
  table <- data.table::as.data.table(numbers_frame(30, 2))
  x <- cbind(table$x1, table$x2)
  powers <- data.table::data.table(value = c(2, 1))
  power <- powers$value
  fits <- list(
    lasso_path(x, table$y, weights = table$w, offset = table$k), ridge_path(x, table$y, power),
    min_norm(table, table$y), min_norm(y ~ I(x1^power[1]), table, weights = w, offset = k),
    add_rows(row_stream(), table, table$y), cv_lasso(x, table$y, foldid = table$k, keep = TRUE)
  )
  before <- unserialize(serialize(fits, NULL))
  data.table::setkey(table, "x1")
  data.table::setnames(table, "x2", "other")
  data.table::setkey(powers, "value")
  expect_identical(fits, before, ignore_formula_env = TRUE)
})

test_that("one cell edited in place is an error in every use", {
  skip_if_not_installed("data.table")
  set.seed(3)
  more <- numbers_frame(3, 5)
  data <- numbers_frame(3000, 5)
  fits <- every_fit(data)
  fits <- c(fits, list(drop_rows(add_rows(fits[[1]], more), 5)))
  data.table::set(data, 2777L, "x3", data$x3[2777] * (1 + 2^-52))
  for (fit in fits) for (use in uses_of_data(fit, more)) expect_refused(use(), "changed in place")
})

test_that("fingerprints never change, and see order and signs", {
  # Stored fits hold such values.
  expect_identical(row_fingerprints_cpp(cbind(0, 1, -2.5, 1e300)), 3673648571941502)
  patterns <- unname(as.matrix(expand.grid(rep(list(c(-1, 0, 1)), 10))))
  expect_identical(anyDuplicated(row_fingerprints_cpp(patterns)), 0L)
})

test_that("one big.matrix in memory can be refilled for each update", {
  skip_if_not_installed("bigmemory")
  set.seed(4)
  data <- regression_data(60, 3)
  buffer <- bigmemory::as.big.matrix(data$x[1:20, ])
  fit <- lasso_path(buffer, data$y[1:20], lambda = 0)
  stream <- add_rows(row_stream(), buffer, data$y[1:20])
  for (rows in list(21:40, 41:60)) {
    buffer[, ] <- data$x[rows, ]
    fit <- add_rows(fit, buffer, data$y[rows])
    stream <- add_rows(stream, buffer, data$y[rows])
  }
  expect_coef(fit, unname(coef(lm(data$y ~ data$x))))
  expect_coef(lasso_path(stream, 0), unname(coef(lm(data$y ~ data$x))))

  column <- bigmemory::as.big.matrix(matrix(data$x[, 2]))
  fit <- add_columns(min_norm(data$x[, 1], data$y), column)
  column[, ] <- data$x[, 3]
  expect_coef(add_columns(fit, column), unname(coef(lm(data$y ~ data$x - 1))))
})

test_that("a big.matrix that is too large to copy, or in a file, is checked", {
  skip_if_not_installed("bigmemory")
  withr::local_options(bigmemory.typecast.warning = FALSE)
  set.seed(5)
  large <- bigmemory::big.matrix(2^11, 2^11 + 1, "char", init = 0)
  large[, 1] <- rbinom(2^11, 2, 0.5)
  small <- local_big_matrix(regression_data(20, 3)$x)
  for (big in list(large, small)) {
    y <- rnorm(nrow(big))
    fit <- lasso_path(big, y, nlambda = 2)
    expect_s3_class(fit$data$x, "interpolasso_big")
    expect_no_error(residuals(fit))
    big[7, 2] <- 1
    expect_refused(coef(fit, s = 1e-3), "entries have since changed")
    expect_refused(add_rows(fit, big, y), "entries have since changed")
    expect_no_error(coef(fit))
  }
  fit <- add_rows(min_norm(small[, ], y), small, y)
  small[1, 1] <- 0
  expect_refused(drop_rows(fit, 1), "entries have since changed")
})

test_that("another file under a big.matrix's name is never read in its place", {
  skip_if_not_installed("bigmemory")
  skip_on_os("windows")
  set.seed(6)
  x <- matrix(rnorm(7e4 * 3), ncol = 3)
  y <- rnorm(7e4)
  folders <- c(withr::local_tempdir(), withr::local_tempdir())
  files <- file.path(folders, "x.bin")
  for (k in 1:2) {
    bigmemory::as.big.matrix(
      replace(x, length(x), k),
      backingfile = "x.bin", descriptorfile = "x.desc", backingpath = folders[k]
    )
  }
  x[length(x)] <- 1
  withr::local_dir(folders[1])
  big <- bigmemory::attach.big.matrix("x.desc")
  fit <- min_norm(big, y)
  withr::local_dir(folders[2])
  expect_equal(unname(residuals(fit)), unname(residuals(lm(y ~ x - 1))))
  expect_refused(lasso_path(big, y), "working directory has changed")
  expect_refused(predict(fit, big), "working directory has changed")
  expect_refused(add_rows(row_stream(), big, y), "working directory has changed")

  whole_path <- bigmemory::attach.big.matrix(file.path(folders[1], "x.desc"))
  file.rename(files[2], files[1])
  expect_refused(ridge_path(whole_path, y), "The file was replaced")
  expect_refused(residuals(fit), "entries have since changed")
})

test_that("a big.matrix of any type and layout passes its own checks, also in a new process", {
  skip_if_not_installed("bigmemory")
  set.seed(7)
  x <- matrix(as.double(sample(0:100, 30 * 5, TRUE)), 30)
  y <- rnorm(28)
  expected <- unname(residuals(lm(y ~ x[3:30, 2:4] - 1)))
  for (type in c("double", "float", "integer", "short", "char", "raw")) {
    for (separated in c(FALSE, TRUE)) {
      values <- if (type == "raw") `mode<-`(x, "raw") else x
      big <- local_big_matrix(values, type = type, separated = separated)
      fit <- min_norm(bigmemory::sub.big.matrix(big, 3, 30, 2, 4), y)
      expect_equal(unname(residuals(fit)), expected)
    }
  }
  expect_equal(unname(in_new_process(function(fit) residuals(fit), fit)), expected)
})

test_that("scattered rows can be dropped from a long big.matrix", {
  skip_if_not_installed("bigmemory")
  set.seed(8)
  data <- regression_data(4e5, 3)
  dropped <- sample(4e5, 8e4)
  expected <- unname(coef(lm(data$y ~ data$x, subset = -dropped)))
  for (separated in c(FALSE, TRUE)) {
    fit <- lasso_path(local_big_matrix(data$x, separated = separated), data$y, lambda = 0)
    expect_coef(drop_rows(fit, dropped), expected)
  }
})
