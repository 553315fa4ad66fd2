raw <- list(standardize = FALSE, intercept = FALSE)
usual <- list(standardize = TRUE, intercept = TRUE)

expect_exact_path <- function(x, y, settings = usual) {
  fit <- do.call(lasso_path, c(list(x, y, nlambda = 25, lambda.min.ratio = 0), settings))
  expect_null(path_faults(fit, x, y, settings))
}

expect_smallest_l1 <- function(x, y, intercept = FALSE, interpolates = TRUE) {
  fit <- min_norm(x, y, intercept = intercept)
  problem <- reference_problem(x, y, FALSE, intercept)
  beta <- utils::tail(coef(fit), ncol(x))
  fitted <- if (interpolates) problem$b else qr.fitted(qr(problem$a), problem$b)
  expect_identical(fit$interpolates, interpolates)
  expect_lte(sqrt(sum((problem$a %*% beta - fitted)^2)), 1e-10 * sqrt(sum(problem$b^2)))
  expect_equal(sum(abs(beta)), smallest_l1_norm(problem$a, fitted), tolerance = 1e-8)
  expect_null(min_norm_faults(fit, x, y))
  invisible(fit)
}

test_that("paths and interpolators are exact on designs of every shape and rank", {
  skip_if_not_installed("Rglpk")
  withr::local_seed(1)
  gaussian <- hard_designs$gaussian
  wide <- gaussian(60, 400)
  designs <- list(
    wide, gaussian(70, 70), wide[, c(1:200, 1:200)], hard_designs$binary(60, 400) + 0,
    hard_designs$smooth(40, 300)
  )
  for (x in designs) {
    y <- rnorm(nrow(x))
    expect_exact_path(x, y)
    expect_exact_path(x, y, raw)
    expect_smallest_l1(x, y)
    expect_smallest_l1(x, y, intercept = TRUE)
  }
  low_rank <- gaussian(80, 30) %*% gaussian(30, 300)
  for (x in list(wide[c(1:60, 1:20), ], low_rank, gaussian(200, 50))) {
    y <- rnorm(nrow(x))
    expect_exact_path(x, y)
    expect_smallest_l1(x, y, interpolates = FALSE)
  }
})

test_that("a noiseless sparse signal is recovered with true zeros", {
  withr::local_seed(2)
  x <- hard_designs$gaussian(150, 600)
  signal <- replace(double(600), sample(600, 25), rnorm(25) * 10^-runif(25, 0, 6))
  for (intercept in c(FALSE, TRUE)) {
    beta <- utils::tail(coef(min_norm(x, x %*% signal + 5 * intercept, intercept = intercept)), 600)
    expect_identical(which(unname(beta) != 0), which(signal != 0))
    expect_lt(max(abs(beta - signal)), 1e-12)
  }
})

test_that("spectra give the known interpolator", {
  skip_if_not_installed("pls")
  skip_if_not_installed("Rglpk")
  x <- unclass(pls::gasoline$NIR)
  y <- pls::gasoline$octane
  expect_exact_path(x, y)
  beta <- coef(expect_smallest_l1(x, y, intercept = TRUE))[-1]
  expect_identical(sum(beta != 0), 59L)
  expect_equal(sum(abs(beta)), 2139.117835, tolerance = 1e-9)
})

test_that("genotypes with duplicate columns are solved to full rank", {
  skip_if_not_installed("BGLR")
  skip_if_not_installed("Rglpk")
  mice <- new.env()
  utils::data("mice", package = "BGLR", envir = mice)
  x <- mice$mice.X + 0
  y <- mice$mice.pheno$Obesity.BMI
  expect_exact_path(x[1:150, 1:1500], y[1:150])
  expect_smallest_l1(x[1:150, 1:1500], y[1:150], intercept = TRUE)
  skip_on_cran()
  fit <- min_norm(x, y)
  expect_lte(sqrt(sum((y - x %*% coef(fit))^2)), 1e-10 * sqrt(sum(y^2)))
  expect_lte(max(abs(crossprod(x, fit$dual))), 1 + 1e-8)
  expect_equal(sum(fit$dual * y), sum(abs(coef(fit))), tolerance = 1e-8)
  expect_true(all(coef(fit)[duplicated(x, MARGIN = 2)] == 0))
})

test_that("thousands of designs of -1, 0 and 1 match a linear program", {
  skip_if_not_installed("Rglpk")
  faults <- audit(seeds = 1:2000, function(seed) {
    problem <- hard_problem(seed, largest = 6, designs = "ties")
    x <- problem$x
    fit <- lasso_path(x, problem$y, c(0.3, 0.1, 0), standardize = FALSE, intercept = FALSE)
    beta <- fit$beta[, 3]
    smallest <- smallest_l1_norm(x, qr.fitted(qr(x), problem$y) * any(x != 0))
    c(
      path_faults(fit, x, problem$y, raw),
      if (abs(sum(abs(beta)) - smallest) > 1e-8 * smallest + 1e-13) "norm",
      if (any(fit$beta@x != 0 & abs(fit$beta@x) < 1e-10)) "not a true zero"
    )
  })
  expect_identical(faults, character())
})

test_that("tall problems, which are condensed where that is safe, are exact", {
  faults <- audit(seeds = 1:120, function(seed) {
    withr::local_seed(seed)
    x <- hard_designs[[seed %% length(hard_designs) + 1]](600, sample(20, 1)) + 0
    y <- hard_responses[[sample(4, 1, prob = c(1, 1, 1, 4))]](x) + 0
    settings <- hard_settings(list(x = x, standardize = runif(1) < 0.7, intercept = runif(1) < 0.7))
    settings$alpha <- sample(c(1, 1, 0.5), 1)
    fit <- do.call(lasso_path, c(list(x, y, nlambda = 15), settings))
    weights <- if (is.null(settings$weights)) rep(1, 600) else settings$weights
    deviance <- unname(colSums(weights * (y - predict(fit, x))^2))
    c(
      path_faults(fit, x, y, settings),
      if (any(abs(deviance(fit) - deviance) > 1e-7 * fit$nulldev + 1e-20)) "deviance"
    )
  })
  expect_identical(faults, character())
})

test_that("results are equivariant to the scales of x and y", {
  withr::local_seed(3)
  x <- hard_designs$gaussian(30, 200)
  y <- rnorm(30)
  path <- function(x, y) lasso_path(x, y, nlambda = 20, lambda.min.ratio = 0, standardize = FALSE)
  plain <- path(x, y)
  for (of_x in c(1e-12, 1, 1e12)) {
    for (of_y in c(1e-12, 1, 1e12)) {
      scaled <- path(x * of_x, y * of_y)
      expect_equal(scaled$lambda / (of_x * of_y), plain$lambda, tolerance = 1e-12)
      expect_identical(scaled$beta@i, plain$beta@i)
      expect_equal(scaled$beta@x * of_x / of_y, plain$beta@x, tolerance = 1e-9)
    }
  }
})

test_that("at full rank, lambda = 0 is as accurate as lm", {
  # NIST's certified coefficients of the Longley data, in the units of R's copy.
  certified <- c(
    -3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683,
    -1.03322686717359, -0.0511041056535807, 1829.15146461355
  ) * c(1, 1, 1000, 10, 10, 1000, 1) / 1000
  cases <- list(list(x = as.matrix(longley[-7]), y = longley$Employed, truth = certified))
  # Whole numbers keep these polynomials exact, and high differences are orthogonal to them.
  for (degree in c(5, 8, 10)) {
    x <- outer(0:20, seq_len(degree), "^")
    for (residual in list(0, (-1)^(0:20) * choose(20, 0:20))) {
      case <- list(x = x, y = 1 + rowSums(x) + residual, truth = rep(1, degree + 1))
      cases <- c(cases, list(case))
    }
  }
  for (case in cases) {
    error <- function(beta) max(abs(as.vector(beta) / case$truth - 1))
    allowed <- 10 * max(error(coef(lm(case$y ~ case$x))), 1e-13)
    expect_lte(error(coef(lasso_path(case$x, case$y), s = 0)), allowed)
    expect_lte(error(coef(min_norm(case$x, case$y, intercept = TRUE))), allowed)
  }
})

test_that("kernel features, which have no last knot, are solved to rounding", {
  withr::local_seed(9)
  t <- runif(100)
  for (p in c(40, 300)) {
    for (noise in c(0, 1e-6, 0.1)) {
      x <- exp(-30 * outer(t, seq(0, 1, length.out = p), "-")^2)
      y <- sin(9 * t) + noise * rnorm(100)
      fit <- min_norm(x, y, intercept = TRUE)
      expect_lte(kkt_excess(reference_problem(x, y, FALSE, TRUE), coef(fit)[-1], 0), 1)
      expect_lt(sd(residuals(fit)), 1.2 * noise + 1e-6)
    }
  }
})

test_that("the earliest of duplicate columns takes the weight, whatever its sign or scale", {
  withr::local_seed(4)
  x <- hard_designs$gaussian(40, 300)
  y <- rnorm(40)
  plain <- lasso_path(x, y, c(0.1, 0.01, 0))$beta
  repeated <- lasso_path(cbind(x, 3 - 0.7 * x[, 300:1], x), y, c(0.1, 0.01, 0))$beta
  expect_identical(repeated@i, plain@i)
  expect_equal(repeated@x, plain@x, tolerance = 1e-9)
})

test_that("the diabetes data have their published knots", {
  skip_if_not_installed("lars")
  data <- new.env()
  utils::data("diabetes", package = "lars", envir = data)
  found <- knots(lasso_path(unclass(data$diabetes$x), data$diabetes$y, 0, standardize = FALSE))
  published <- c(
    949.435, 889.316, 452.901, 316.074, 130.131, 88.782, 68.965, 19.981,
    5.4775, 5.0892, 2.1822, 1.3104
  )
  expect_lt(max(abs(442 * found$lambda / published - 1)), 5e-5)
  expect_identical(
    found$variable,
    c("bmi", "ltg", "map", "hdl", "sex", "glu", "tc", "tch", "ldl", "age", "hdl", "hdl")
  )
  expect_identical(which(found$action == "leave"), 11L)
})

test_that("knots of a wide design are those of lars", {
  skip_if_not_installed("lars")
  withr::local_seed(5)
  x <- hard_designs$gaussian(60, 480)
  y <- rnorm(60)
  theirs <- lars::lars(x, y, normalize = FALSE, intercept = FALSE)
  ours <- knots(min_norm(x, y))
  expect_equal(60 * ours$lambda, theirs$lambda, tolerance = 1e-7)
  expect_identical(ours$action == "enter", unname(unlist(theirs$actions)) > 0)
})

test_that("kkt is the violation that plain R finds", {
  withr::local_seed(6)
  x <- hard_designs$gaussian(100, 2000)
  y <- rnorm(100)
  fit <- lasso_path(x, y, alpha = 0.5, tol = 0.05)
  found <- path_excess(fit$beta, fit$lambda, x, y, alpha = 0.5)[-1]
  expect_gt(max(fit$kkt), 1e-6)
  expect_lte(max(fit$kkt), 0.05)
  expect_equal(fit$kkt[-1], 1e-8 * found, tolerance = 1e-6)
})

test_that("the elastic net at 0 is the interpolator of smallest penalty", {
  skip_if_not_installed("quadprog")
  withr::local_seed(7)
  x <- hard_designs$gaussian(15, 40)
  y <- rnorm(15)
  for (alpha in c(0, 0.5, 0.95)) {
    fit <- lasso_path(x, y, 0, alpha = alpha, standardize = FALSE, intercept = FALSE)
    parts <- quadprog::solve.QP(
      diag((1 - alpha) / sqrt(mean(y^2)), 80), rep(-alpha, 80), t(rbind(cbind(x, -x), diag(80))),
      c(y, double(80)),
      meq = 15
    )$solution
    expect_equal(as.vector(fit$beta), parts[1:40] - parts[41:80], tolerance = 1e-7)
  }
})

test_that("a wrong snapshot costs an update nothing in accuracy", {
  withr::local_seed(8)
  x <- hard_designs$gaussian(52, 300)
  y <- rnorm(52)
  for (lambda in c(0.02, 0)) {
    fit <- add_rows(lasso_path(x[1:50, ], y[1:50], lambda), x[51, ], y[51])
    fresh <- lasso_path(x, y, lambda)
    table <- fit$snapshot$table
    expect_true(is.matrix(table))
    for (spoilt in list(table, table * 1.01, -table, table * NaN, table * 0, table[-1, ])) {
      fit$snapshot$table <- spoilt
      expect_equal(add_rows(fit, x[52, ], y[52])$beta, fresh$beta, tolerance = 1e-8)
    }
  }
})
