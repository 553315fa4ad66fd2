expect_same_fit <- function(fit, fresh, info = NULL) {
  testthat::expect_equal(coef(fit), coef(fresh), tolerance = 1e-6, info = info)
  testthat::expect_equal(fitted(fit), fitted(fresh), tolerance = 1e-7, info = info)
  testthat::expect_identical(nobs(fit), nobs(fresh), info = info)
}

test_that("an added row moves the means and scales, and leaves the old fit alone", {
  fit <- lasso_path(hadamard, hadamard_y, lambda = 1)
  before <- serialize(fit, NULL)
  expect_coef(add_rows(fit, c(0, 0, 0), 15), c(11, 1.881966, 0.881966, 0), tolerance = 1e-6)
  expect_refused(add_rows(fit, c(0, NA, 0), 15), "`x` has a missing value in row 1, column 2")
  expect_identical(serialize(fit, NULL), before)
  expect_coef(add_rows(fit, hadamard[, 3:1], hadamard_y, lambda = 2), c(10, 1, 0, 0))
  expect_coef(add_rows(fit, hadamard[0, ], double()), c(10, 2, 1, 0))
  expect_coef(drop_rows(fit, integer()), c(10, 2, 1, 0))
})

test_that("random updates agree with fresh fits while the shape crosses n = p", {
  set.seed(1)
  data <- regression_data(400, 40)
  fitters <- list(
    function(x, y) lasso_path(x, y, lambda = c(0.3, 0.02, 0)),
    function(x, y) lasso_path(x, y, lambda = 0.05, alpha = 0.5),
    min_norm, function(x, y) min_norm(x, y, "l2", intercept = TRUE)
  )
  for (fitter in fitters) {
    rows <- 1:8
    p <- 14
    fit <- fitter(data$x[rows, 1:p], data$y[rows])
    for (step in 1:45) {
      if (step %% 5 == 0) {
        fit <- add_columns(fit, data$x[rows, p + 1:2])
        p <- p + 2
      } else if (step %% 4 == 0) {
        dropped <- sample(length(rows), length(rows) %/% 3)
        fit <- drop_rows(fit, dropped)
        rows <- rows[-dropped]
      } else {
        new <- max(rows) + seq_len(sample(8, 1))
        fit <- add_rows(fit, data$x[new, 1:p, drop = FALSE], data$y[new], window = 40)
        rows <- tail(c(rows, new), 40)
      }
      if (step %% 3 == 0) expect_same_fit(fit, fitter(data$x[rows, 1:p], data$y[rows]), step)
    }
  }
})

test_that("thousands of rolls neither drift nor pile up chunks", {
  set.seed(2)
  data <- regression_data(2020, 30)
  fit <- min_norm(data$x[1:20, ], data$y[1:20], intercept = TRUE)
  size <- length(serialize(fit, NULL))
  for (i in 21:2020) fit <- add_rows(fit, data$x[i, ], data$y[i], window = 20)
  expect_same_fit(fit, min_norm(data$x[2001:2020, ], data$y[2001:2020], intercept = TRUE))
  expect_lt(length(serialize(fit, NULL)), 4 * size)
})

test_that("weights, offsets, factors and limits follow the data, dense or sparse", {
  set.seed(3)
  data <- regression_data(60, 12, density = 0.5)
  w <- c(rep(1, 30), rexp(30))
  offset <- rnorm(60)
  for (form in c(identity, as_sparse)) {
    x <- form(data$x)
    fit <- lasso_path(x[1:30, 1:9], data$y[1:30], c(0.2, 0.05), offset = offset[1:30], exclude = 2)
    fit <- add_rows(fit, x[31:60, 1:9], data$y[31:60], w[31:60], offset[31:60], window = 55)
    fit <- add_columns(fit, data$x[6:60, 10:12], penalty.factor = c(0, 2, 5), lower.limits = 0)
    expect_same_fit(drop_rows(fit, 6:60 %% 2 == 1), lasso_path(
      x[3:30 * 2, ], data$y[3:30 * 2], c(0.2, 0.05),
      weights = w[3:30 * 2], offset = offset[3:30 * 2], exclude = 2,
      penalty.factor = c(rep(1, 9), 0, 2, 5), lower.limits = rep(c(-Inf, 0), c(9, 3))
    ))
  }
})

test_that("formula fits take data frames", {
  set.seed(4)
  data <- mixed_frame(80)
  data$a[c(5, 70)] <- NA
  fit <- lasso_path(y ~ a * g + h + offset(w), data[1:50, ], lambda = 0.02, weights = w)
  fit <- add_columns(fit, data[1:50, "b c", drop = FALSE])
  fit <- add_rows(fit, data = data[51:80, ], weights = w)
  fresh <- lasso_path(y ~ a * g + h + offset(w) + `b c`, data, lambda = 0.02, weights = w)
  expect_equal(coef(fit)[rownames(coef(fresh)), ], coef(fresh)[, 1])
  expect_equal(predict(fit, data), predict(fresh, data))
  expect_equal(fitted(fit), fitted(fresh))
  expect_refused(add_rows(fit, data[-1]), "no column `y`")
  data$g <- "z"
  expect_refused(add_rows(fit, data), "`z`")
  expect_refused(add_columns(fit, rnorm(78)), "a distinct name")
  expect_refused(add_columns(fit, cbind(h = rnorm(78))), "already has the variable `h`")
})

test_that("large chunks are shared, on disk too, and released by a window", {
  set.seed(5)
  data <- regression_data(1400, 500)
  first <- data$x[1:1100, ]
  update_all <- function(x) {
    fit <- lasso_path(x, data$y[1:1100], lambda = 0.5)
    fit <- add_rows(fit, data$x[1101:1400, ], data$y[1101:1400], window = 1390)
    drop_rows(add_columns(fit, cbind(y = data$y[11:1400]^3)), 700)
  }
  rows <- (11:1400)[-700]
  fresh <- lasso_path(cbind(data$x, y = data$y^3)[rows, ], data$y[rows], lambda = 0.5)
  fit <- update_all(first)
  expect_same_fit(fit, fresh)
  expect_identical(fit$data$x$rows[[1]]$columns[[1]]$part, first)
  expect_lt(length(serialize(fit, NULL)), 1.1 * object.size(data$x))
  expect_lt(length(serialize(drop_rows(fit, 1:1089), NULL)), 0.4 * object.size(first))
  frame <- data.frame(y = data$y, data$x)
  fit <- drop_rows(add_rows(lasso_path(y ~ ., frame[1:1100, ], 0.5), frame[1101:1400, ]), c(1, 9))
  expect_same_fit(fit, lasso_path(y ~ ., frame[-c(1, 9), ], 0.5))
  skip_if_not_installed("bigmemory")
  expect_same_fit(update_all(local_big_matrix(first)), fresh)
})

test_that("a fit read in a new process updates the same way", {
  set.seed(6)
  data <- mixed_frame()
  fit <- add_rows(lasso_path(y ~ . + poly(w, 2) - w, data[1:40, ], lambda = 0.02), data[41:50, ])
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  there <- in_new_process(file = file, data = data, function(file, data) {
    predict(add_rows(readRDS(file), data = data[51:60, ]), data)
  })
  expect_identical(there, predict(add_rows(fit, data = data[51:60, ]), data))
})

test_that("new rows take their weights from the column that the fit's came from", {
  data <- withr::with_seed(7, mixed_frame())
  fit <- min_norm(y ~ a + g, data[1:40, ], weights = sqrt(w))
  expect_equal(coef(add_rows(fit, data[41:60, ])), coef(lm(y ~ a + g, data, weights = sqrt(w))))
  expect_identical(add_rows(fit, data = data[41, 1:3], weights = 2)$data$weights[41], 2)
  expect_refused(add_rows(fit, data[41, 1:3]), "`data` has no column `w`")
})

test_that("bad updates are refused", {
  fit <- lasso_path(hadamard, hadamard_y, lambda = 1)
  expect_refused(add_rows(fit, 1:2, 1), "has 2 columns, but the fit has 3")
  expect_refused(add_rows(fit, hadamard, 1), "`y` has 1 value")
  expect_refused(add_rows(fit, hadamard), "Give both")
  expect_refused(add_rows(fit, 1:3, 1, offset = 1), "The fit has no `offset`")
  expect_refused(add_rows(fit, 1:3, 1, weights = 0, window = 1), "must not all be 0")
  expect_refused(add_rows(fit, 1:3, 1, window = 0), "`window`")
  expect_refused(add_rows(fit, data = mtcars), "needs a formula")
  expect_refused(add_rows(lm(mpg ~ wt, mtcars), 1, 1), "`fit` must come from")
  expect_refused(drop_rows(fit, 5), "`which` must be at most 4")
  expect_refused(drop_rows(fit, 1:4), "drops all 4 rows")
  expect_refused(add_columns(fit, 1:3), "has 3 rows, but the fit has 4")
  expect_refused(add_columns(min_norm(hadamard, 1:4), 1:4, lower.limits = 0), "no limits")
  expect_refused(update(drop_rows(fit, 1), lambda = 2), "`drop_rows()`")
})
