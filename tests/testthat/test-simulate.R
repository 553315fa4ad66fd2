model <- sparse_model(eps = 0.2, snr = 4)

seeded <- function(expr, seed = 1) withr::with_seed(seed, expr)

ridge_formula <- function(x, y, lambda) solve(crossprod(x) + diag(lambda, ncol(x)), crossprod(x, y))

test_that("simulated data have the model's laws", {
  laws <- list(gaussian = pnorm, t3 = function(x) pt(x * sqrt(3), 3))
  for (design in names(laws)) {
    x <- seeded(simulate_data(model, 100, 2000, design))$x
    expect_gt(ks.test(10 * x, laws[[design]])$p.value, 1e-3)
    expect_lt(max(abs(cor(x[-1], x[-length(x)])), abs(cor(c(x[, -1]), c(x[, -2000])))), 0.01)
  }
  data <- seeded(simulate_data(sparse_model(0.2, 4, sigma = 3), 1600, 2000, "rademacher"))
  expect_setequal(unique(as.vector(data$x)), c(-1, 1) / 40)
  expect_lt(abs(mean(40 * data$x)), 0.003)
  expect_equal(sum(data$theta^2) / 1600, 36, tolerance = 0.15)
  expect_equal(sd(data$y - data$x %*% data$theta), 3, tolerance = 0.06)
  fixed <- simulate_data(sparse_model(s_over_n = 0.3, r2 = 3, sigma = 0), 10, 5)
  expect_equal(fixed$theta, c(rep(sqrt(10), 3), 0, 0))
  expect_equal(fixed$y, drop(fixed$x %*% fixed$theta))
})

test_that("a replicate is an exact fit to the data of simulate_data()", {
  data <- seeded(simulate_data(model, 30, 50))
  result <- seeded(simulate_risk(model, 30, 5 / 3, c("l2", "l1"), lambda = c(0, 2), reps = 1))
  lasso <- lasso_path(data$x, data$y, lambda = 2 / 30, standardize = FALSE, intercept = FALSE)
  beta <- unname(cbind(
    crossprod(data$x, solve(tcrossprod(data$x), data$y)), ridge_formula(data$x, data$y, 2),
    coef(min_norm(data$x, data$y)), coef(lasso)[-1]
  ))
  expect_equal(result$estimator, c("l2", "l2", "l1", "l1"))
  expect_equal(result$lambda, c(0, 2, 0, 2))
  expect_equal(result$risk, 1 + colSums((beta - data$theta)^2) / 30)
  expect_equal(result$train, colMeans((data$y - data$x %*% beta)^2))
  expect_equal(result$min_eigenvalue, rep(svd(data$x)$d[30]^2, 4))
  expect_identical(result$se, rep(NA_real_, 4))
})

test_that("simulations agree with the theory", {
  agrees <- function(model, ratios, ...) {
    result <- seeded(simulate_risk(model, 200, ratios, c("l1", "l2"), c(0, 0.8), reps = 20, ...))
    theory <- risk_curve(model, ratios, c("l1", "l2"), c(0, 0.8))
    expect_true(all(abs(result$risk - theory$risk) < 4 * result$se + 0.01 * theory$risk))
    expect_true(all(result$se < 0.07 * result$risk))
  }
  agrees(model, c(0.4, 2, 6), eigenvalue = FALSE)
  agrees(model, 3, design = "rademacher", eigenvalue = FALSE)
  agrees(linear_model(prior_bernoulli_gaussian(0.3), 3, sigma = 2), 2, eigenvalue = FALSE)
  agrees(sparse_model(s_over_n = 0.3, snr = 10), c(0.15, 2), eigenvalue = FALSE)
})

test_that("a sweep over n has the training error and the smallest eigenvalue", {
  result <- seeded(simulate_risk(model, n = c(20, 40, 160), p = 40, estimator = "l2"))
  expect_equal(result$p_over_n, c(2, 1, 0.25))
  expect_lt(max(result$train[1:2]), 1e-15)
  expect_equal(result$train[3], 0.75, tolerance = 0.08)
  expect_lt(result$min_eigenvalue[2], 0.01)
  expect_equal(result$min_eigenvalue[3], 0.25, tolerance = 0.15)
})

test_that("results follow the seed and not the threads", {
  run <- function(...) simulate_risk(model, 20, c(0.5, 3), c("l1", "l2"), c(0, 1), reps = 7, ...)
  expect_identical(seeded(run(threads = 2)), seeded(run(threads = 1)))
  expect_false(identical(seeded(run(), 2), seeded(run())))
  seeded(expect_false(identical(run(), run())))
})

test_that("a user's estimator sees the same data, and its errors are exact", {
  seen <- numeric()
  own <- list(
    "l2",
    mine = function(x, y) ridge_formula(x, y, 0.5),
    shifted = function(x, y) {
      seen <<- c(seen, runif(1))
      c(seen[length(seen)], ridge_formula(x, y, 0.5))
    }
  )
  result <- seeded(simulate_risk(model, 20, 2, own, 0.5, reps = 6, threads = 2))
  expect_equal(result$estimator, c("l2", "mine", "shifted"))
  expect_equal(result$lambda, c(0.5, NA, NA))
  expect_equal(result$risk, result$risk[1] + c(0, 0, mean(seen^2)))
  expect_length(unique(seen), 6)
  nothing <- sparse_model(0.1, snr = 0)
  seen <- numeric()
  intercept_only <- function(x, y) c(own$shifted(x, y)[1], numeric(5))
  result <- simulate_risk(nothing, 5, 1, intercept_only, reps = 9)
  expect_equal(result$se, sd(seen^2) / 3)
})

test_that("a user's design gets the risk of its own covariance", {
  correlated <- function(n, p) (matrix(rnorm(n * p), n) + 2 * rnorm(n)) / sqrt(5 * n)
  result <- seeded(simulate_risk(model, 60, p = 20, design = correlated, reps = 200))
  # Least squares has this risk for Gaussian rows of any covariance.
  expect_lt(abs(result$risk - (1 + 20 / 39)), 4 * result$se)
  expect_equal(simulate_data(model, 2, 3, function(n, p) matrix(1:6, n))$x, matrix(1:6, 2))
})

test_that("held-out errors are those of fits to the training rows", {
  data <- seeded(simulate_data(model, 40, 70))
  x <- data$x + 3
  y <- data$y + 10
  widths <- c(2, 20, 28:33, 70)
  training <- list()
  spy <- function(x, y) {
    training[[length(training) + 1]] <<- y
    numeric(ncol(x))
  }
  result <- seeded(empirical_risk_curve(
    x, y, widths, list("l1", "l2", spy), c(0, 0.05),
    reps = 2, standardize = TRUE
  ))
  splits <- lapply(unique(training), match, y)
  expect_equal(lengths(splits), c(30, 30))
  for (row in which(result$estimator != "custom")) {
    case <- result[row, ]
    errors <- vapply(splits, FUN.VALUE = numeric(2), function(rows) {
      part <- x[, seq_len(case$p)]
      fitter <- if (case$estimator == "l1") lasso_path else ridge_path
      squares <- (y - predict(fitter(part[rows, ], y[rows], lambda = case$lambda), part))^2
      c(mean(squares[-rows]), mean(squares[rows]))
    })
    expect_equal(c(case$risk, case$train), rowMeans(errors), tolerance = 1e-7)
  }
})

test_that("held-out curves take any input, and sweep the rows", {
  data <- seeded(simulate_data(model, 60, 20))
  run <- function(x, ...) {
    seeded(empirical_risk_curve(x, data$y, n = c(8, 21, 50), shuffle = TRUE, ...))
  }
  result <- run(data$x)
  expect_equal(result$p, rep(20, 3))
  seeded(expect_false(identical(
    empirical_risk_curve(data$x, data$y, 5), empirical_risk_curve(data$x, data$y, 5)
  )))
  expect_equal(which.max(result$risk), 2)
  expect_equal(which.min(result$min_eigenvalue), 2)
  expect_identical(run(as.data.frame(data$x), threads = 2), result)
  expect_identical(run(Matrix::Matrix(data$x, sparse = TRUE)), result)
})

test_that("bad experiments are refused by name, and huge ones at once", {
  refuses <- function(call, text) expect_error(call, text, class = "interpolasso_input_error")
  refuses(simulate_risk(model, 10), "one of `p_over_n` and `p`")
  refuses(simulate_risk(model, 10.5, 2), "`n` must be a whole number")
  refuses(simulate_risk(model, 10, 2, design = "cauchy"), "`design` must be one of")
  refuses(simulate_risk(model, 10, 2, function(x, y) 1:3), "must return 20 coefficients")
  refuses(simulate_risk(model, 10, 2, function(x, y) x[1, ] / 0), "missing or infinite")
  refuses(simulate_risk(model, 10, 2, design = function(n, p) diag(n)), "10 x 20, not 10 x 10")
  refuses(simulate_data(sparse_model(s_over_n = 0.01, snr = 1), 10, 5), "too small")
  refuses(empirical_risk_curve(diag(4), 1:4, p = 5), "`p` must be at most 4")
  refuses(empirical_risk_curve(diag(4), 1:4, n = 4), "`n` must be at most 3")
  refuses(empirical_risk_curve(diag(c(1, NA, 1)), 1:3), "row 2, column 2")
  expect_error(simulate_risk(model, 10, 2, function(x, y) stop("my own")), "my own")
  skip_on_os("windows")
  expect_error(simulate_risk(model, 1e6, 100), "GB", class = "interpolasso_limit_error")
  expect_error(simulate_data(model, 1e6, 1e8), "GB", class = "interpolasso_limit_error")
})

test_that("worker processes give the sequential results, and their failures are clear", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  # As in a user's script, the functions and what they refer to live in the global environment.
  assign("interpolasso_test_spread", 0.1, globalenv())
  withr::defer(rm("interpolasso_test_spread", envir = globalenv()))
  global <- function(code) eval(substitute(code), globalenv())
  noisy <- global(function(x, y) rnorm(ncol(x), sd = interpolasso_test_spread))
  design <- global(function(n, p) matrix(rexp(n * p), n) * interpolasso_test_spread)
  data <- seeded(simulate_data(model, 30, 40))
  run <- function() {
    withr::with_seed(3, .rng_normal_kind = "Box-Muller", list(
      simulate_risk(model, 20, c(0.5, 2, 4), c("l1", "l2"), reps = 5, threads = 2),
      simulate_risk(model, 20, 2, list("l1", noisy), reps = 3),
      simulate_risk(model, 20, 2, design = design, reps = 3),
      empirical_risk_curve(data$x, data$y, c(5, 40), list("l2", noisy), reps = 3, shuffle = TRUE),
      runif(1)
    ))
  }
  sequential <- run()
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(suppressWarnings(future::plan(old)))
  expect_identical(expect_silent(run()), sequential)

  process <- global(function(x, y) c(Sys.getpid(), numeric(ncol(x))))
  expect_false(isTRUE(all.equal(
    simulate_risk(sparse_model(0.1, 0), 5, 1, process, reps = 2)$risk, 1 + Sys.getpid()^2
  )))
  fails <- function(estimator, ...) expect_error(simulate_risk(model, 10, 2, estimator), ...)
  fails(global(function(x, y) stop("oops")), "failed: oops", class = "interpolasso_worker_error")
  fails(global(function(x, y) 1), "must return 20", class = "interpolasso_input_error")
  dies <- global(function(x, y) quit("no"))
  suppressWarnings(fails(dies, "worker", class = "interpolasso_worker_error"))
})

test_that("a design of signs is solved where half its columns tie at one knot", {
  data <- simulate_data_cpp(sparse_model(0.05, 4), 100L, 4786L, "rademacher", 702390324795144)
  fit <- min_norm(data$x, data$y)
  expect_equal(drop(data$x %*% coef(fit)), data$y)
  expect_lt(max(abs(crossprod(data$x, fit$dual))), 1 + 1e-8)
  expect_equal(sum(fit$dual * data$y), sum(abs(coef(fit))))
})
