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
    if (!arguments$grouped && any(arguments$weights == 0)) {
      # glmnet counts the rows that have no weight, so its standard error is too small.
      reference$cvsd <- reference$cvsd * sqrt(44 / (sum(arguments$weights > 0) - 1))
      reference$cvup <- reference$cvm + reference$cvsd
      reference$cvlo <- reference$cvm - reference$cvsd
      reference$index[2] <- which(reference$cvm <= reference$cvup[reference$index[1]])[1]
      reference$lambda.1se <- reference$lambda[reference$index[2]]
    }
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
  run <- function(x) {
    cv <- cv_lasso(x, data$y, foldid = rep(1:4, 50), nlambda = 10, keep = TRUE)
    cv[c(cv_fields, "fit.preval")]
  }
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

test_that("a growing grid keeps the folds' summaries, and gives what the rows would", {
  set.seed(11)
  x <- matrix(rnorm(3000 * 12), 3000)
  y <- drop(x %*% rnorm(12)) + 1e-3 * rnorm(3000)
  weights <- rexp(3000)
  run <- function(...) cv_lasso(x, y, foldid = rep(1:3, 1000), weights = weights, keep = TRUE, ...)
  cv <- run(nlambda = 2, lambda.min.ratio = 0.1)
  expect_gt(length(cv$lambda), 4)
  # One more lambda would not repay a new summary, so only those that were kept can have served.
  expect_true("fold_summaries" %in% cv$work$engines)
  expect_false("fold_rows" %in% cv$work$engines)
  local_engines(fold_summaries = FALSE)
  by_rows <- run(lambda = cv$lambda)
  fields <- c(cv_fields, "fit.preval")
  expect_equal(cv[fields], by_rows[fields])
  expect_equal(coef(cv$glmnet.fit), coef(by_rows$glmnet.fit))
})

test_that("a grid that fails to grow leaves the result so far, and says so", {
  x <- rbind(hadamard, hadamard, hadamard)
  y <- rep(hadamard_y, 3)
  streams <- rep(list(add_rows(row_stream(), hadamard, hadamard_y)), 3)
  runs <- list(
    function(...) cv_lasso(x, y, foldid = rep(1:3, each = 4), keep = TRUE, ...),
    function(...) cv_lasso(streams, ...)
  )
  # Makes a solver fail once it is asked for a lambda below `lowest`.
  with_failure <- function(solver, lowest, kind, code) {
    real <- get(solver, asNamespace("interpolasso"))
    failing <- function(...) {
      options <- Find(function(value) is.list(value) && "lambda" %in% names(value), list(...))
      if (any(options[["lambda"]] < lowest)) abort(kind, "Too hard.")
      real(...)
    }
    utils::assignInNamespace(solver, failing, "interpolasso")
    on.exit(utils::assignInNamespace(solver, real, "interpolasso"))
    code
  }
  grid <- runs[[1]]()$lambda
  cases <- expand.grid(run = 1:2, kept = c(100, 125, length(grid) - 1))
  for (solver in c("lasso_path_cpp", "cv_lasso_cpp")) {
    for (k in which(cases$run == 1 | solver == "lasso_path_cpp")) {
      run <- runs[[cases$run[k]]]
      kept <- grid[seq_len(cases$kept[k])]
      expect_warning(
        cv <- with_failure(solver, 0.999 * min(kept), c("convergence", "limit")[1 + k %% 2], run()),
        "end of the grid.*Too hard",
        class = "interpolasso_convergence_warning"
      )
      fields <- c(cv_fields, "fit.preval")
      expect_equal(cv[fields], run(lambda = kept)[fields])
      expect_equal(cv$glmnet.fit$lambda, kept)
    }
  }
  expect_error(with_failure("cv_lasso_cpp", 1, "convergence", runs[[1]]()), "Too hard")
})

test_that("rows and folds without weight change nothing, nor does the weights' scale", {
  set.seed(5)
  data <- regression_data(40, 4)
  lambda <- c(0.5, 0.1, 0)
  # In the last, folds have 3 rows on average only if the weightless ones count.
  for (foldid in list(rep(1:4, 10), 1:40, rep_len(1:13, 40))) {
    weights <- rexp(40) * (foldid != 2) * (1:40 %% 5 > 0)
    live <- weights > 0
    for (grouped in c(TRUE, FALSE)) {
      run <- function(rows, weights) {
        cv_lasso(
          data$x[rows, ], data$y[rows],
          foldid = foldid[rows], weights = weights[rows], grouped = grouped, lambda = lambda
        )[cv_fields]
      }
      expect_equal(run(TRUE, weights), run(live, weights))
      for (size in c(1e307, 1e-320)) expect_equal(run(TRUE, rep(size, 40)), run(TRUE, NULL))
    }
  }
  streams <- lapply(1:4, function(k) {
    rows <- 10 * k - 0:9
    add_rows(row_stream(), data$x[rows, ], data$y[rows], weights = rep(k - 1, 10))
  })
  without <- cv_lasso(streams[-1], lambda = lambda)
  expect_equal(cv_lasso(streams, lambda = lambda)[cv_fields], without[cv_fields])
  expect_refused(cv_lasso(streams[1:2]), "`weights` above 0")
})

test_that("more folds than rows mean leave-one-out", {
  x <- as.matrix(mtcars[c("wt", "hp")])
  reference <- lm(mtcars$mpg ~ x)
  loss <- (residuals(reference) / (1 - hatvalues(reference)))^2
  cv <- cv_lasso(x, mtcars$mpg, nfolds = 2^31 - 1, lambda = 0)
  expect_equal(c(cv$cvm, cv$cvsd), c(mean(loss), sd(loss) / sqrt(32)))
})

test_that("tall folds, from summaries or from rows, are the fits to their training rows", {
  for (case in 1:12) {
    set.seed(case)
    n <- 4500
    data <- regression_data(n, 6, if (case %% 3 == 0) 0.2 else 1)
    foldid <- if (case %% 2 == 0) sample(3, n, TRUE) else rep(1:3, each = n / 3)
    # One fold's training rows see this column as constant.
    data$x[, 6] <- case %% 4 + (foldid == 1) * rnorm(n)
    options <- c(random_options(n, 6), list(lambda = c(10^(0:-3), 0)))
    expected <- matrix(0, n, 5)
    for (held in split(seq_len(n), foldid)) {
      own <- utils::modifyList(options, lapply(options[lengths(options) == n], `[`, -held))
      fit <- do.call(lasso_path, c(list(data$x[-held, ], data$y[-held]), own))
      expected[held, ] <- predict(fit, data$x[held, ], newoffset = options$offset[held])
    }
    share <- proportions(options$weights %||% rep(1, n))
    loss <- abs(data$y - expected)
    cvm <- colSums(share * loss)
    cvsd <- sqrt(colSums(share * sweep(loss, 2, cvm)^2) / (sum(share > 0) - 1))
    if (case %% 3 == 0) data$x <- as_sparse(data$x)
    for (engine in c("fold_summaries", "fold_rows")) {
      local_engines(fold_summaries = if (engine == "fold_rows") FALSE)
      own <- list(foldid = foldid, keep = TRUE, grouped = FALSE, type.measure = "mae")
      cv <- do.call(cv_lasso, c(data, options, own))
      expect_identical(grep("^fold", cv$work$engines, value = TRUE), engine)
      expect_equal(unname(cv$fit.preval), expected, tolerance = 1e-7)
      expect_equal(c(cv$cvm, cv$cvsd), c(cvm, cvsd), tolerance = 1e-7)
    }
  }
})

test_that("a grid that grows from summaries gives the fit that the rows give", {
  set.seed(7)
  x <- matrix(rnorm(3000, mean = 3), 1000)
  offset <- rnorm(1000)
  y <- drop(x %*% 1:3) + offset + 1e-5 * rnorm(1000)
  for (intercept in c(TRUE, FALSE)) {
    data <- list(x, y, weights = rexp(1000), offset = offset, intercept = intercept)
    cv <- do.call(cv_lasso, data)
    expect_ran(cv, "fold_summaries")
    expect_identical(min(cv$lambda), 0)
    direct <- do.call(lasso_path, c(data, list(lambda = cv$lambda)))
    fields <- setdiff(names(direct), c("call", "kkt", "work"))
    expect_equal(cv$glmnet.fit[fields], direct[fields], tolerance = 1e-7)
  }
})

test_that("summaries are not trusted with dependent or tiny columns, or with vanishing weights", {
  set.seed(6)
  data <- regression_data(900, 3)
  foldid <- rep(1:3, each = 300)
  engines <- function(column, ...) {
    cv <- cv_lasso(cbind(data$x, column), data$y, foldid = foldid, lambda = c(0.1, 0), ...)
    grep("^fold", cv$work$engines, value = TRUE)
  }
  expect_identical(engines(rnorm(900)), "fold_summaries")
  expect_identical(engines(data$x[, 1] + 1e-9 * rnorm(900)), "fold_rows")
  expect_identical(engines(1e9 + rnorm(900)), "fold_rows")
  expect_identical(engines(rnorm(900), weights = dnorm(1:900 / 50)), "fold_rows")
  # The last fold's block of this column is below the limits of scale.
  errors <- function() cv_lasso(cbind(data$x, dnorm(1:900 / 30)), data$y, foldid = foldid)$cvm
  found <- errors()
  local_engines(fold_summaries = FALSE)
  expect_equal(found, errors())
})

test_that("tall data take less than three times their size in memory, also as the grid grows", {
  skip_on_cran()
  skip_if_not(file.exists("/proc/self/status") && !nzchar(Sys.getenv("ASAN_OPTIONS")))
  found <- in_new_process(function() {
    bytes <- function(name) {
      1024 * as.numeric(gsub("\\D", "", grep(name, readLines("/proc/self/status"), value = TRUE)))
    }
    set.seed(1)
    x <- rnorm(5e6)
    dim(x) <- c(1e6, 5)
    y <- drop(x %*% 1:5) + rnorm(1e6, sd = 0.1)
    before <- bytes("VmRSS")
    cv <- cv_lasso(x, y)
    list(copies = (bytes("VmHWM") - before) / (8 * length(x)), lambda = min(cv$lambda))
  })
  expect_identical(found$lambda, 0)
  expect_lt(found$copies, 3)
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
  shapes <- list(regression_data(60, 80), regression_data(600, 4))
  run <- function(...) {
    lapply(shapes, function(data) {
      cv <- withr::with_seed(1, cv_lasso(data$x, data$y, 5, keep = TRUE, nlambda = 20, ...))
      cv[c(cv_fields, "fit.preval", "work")]
    })
  }
  expected <- run()
  expect_ran(expected[[2]], "fold_summaries")
  expect_identical(run(threads = 2), expected)
  skip_if_not_installed("future.apply")
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  expect_identical(run(), expected)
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
