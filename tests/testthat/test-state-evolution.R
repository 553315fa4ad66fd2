three_points <- prior_discrete(c(-1, 0, 1), c(0.064, 0.872, 0.064))

test_that("state evolution agrees with quadrature and nested root finding", {
  priors <- list(
    three_points, prior_sparse(0.3, -2), prior_bernoulli_gaussian(0.4, 3),
    prior_discrete(c(0, 0, 0.5, -4, 1.5))
  )
  settings <- list(
    c(0.3, 1, 0), c(0.9, 0.5, 0), c(0.1, 0, 0), c(1, 1, 0.2), c(3, 2, 1), c(0.5, 0, 0.3)
  )
  for (prior in priors) {
    for (s in settings) {
      ours <- state_evolution(prior, s[1], s[2], s[3])
      truth <- quadrature_fixed_point(prior, s[1], s[2], s[3])
      expect_lt(relative_error(ours[names(truth)], truth), 1e-9)
      expect_equal(ours$mse, s[1] * (ours$risk - s[2]^2), tolerance = 1e-12)
      expect_equal(ours$tpp * prior_nonzero(prior), ours$support * (1 - ours$fdp))
    }
  }
})

test_that("state evolution matches reference values", {
  result <- state_evolution(three_points, 0.64, sqrt(0.2), c(0.1, 0.5, 1))
  expect_named(result, c("delta", "lambda", "alpha", "tau", "risk", "mse", "support", "tpp", "fdp"))
  expect_lt(max(abs(result$risk - c(0.46895414, 0.35033502, 0.36366512))), 1e-8)
  expect_lt(max(abs(result$alpha - c(0.72191963, 1.34361535, 1.94584581))), 1e-8)
})

test_that("the extremes match a solution in 70-digit arithmetic", {
  cases <- read.table(header = TRUE, text = "
    normal eps r2 gamma sigma lambda alpha risk mse fdp
    0 1e-6 1e6 1e9 1 0 6.10941020779 1049923.16637 0.00104992216637 0.999998981722
    0 1e-6 1e-3 1e9 1 0 6.10941020487 1.05097204062 5.09720406227e-11 0.999998999982
    1 1e-6 1e6 1e6 1 0 4.89172305468 1074469.88146 1.07446888146 0.999569280081
    0 0.01 2 1.000001 1 0 1.25331413717e-6 1000001.57086 999999.570861 0.989999999999
    1 0.3 1e6 1.000001 1 0 1.48476465613e-6 1000002.20459 1000000.20459 0.69999987073
    0 0.01 2 0.999999 1 1e-9 9.07529640335e-7 408463.033808 408462.442271 0.989999999998
    1 0.01 2 1 1 1e-12 1.35840721613e-8 46131754.9064 46131753.9064 0.99
    0 1e-6 1e6 1e-3 1 5 4.99999994277 1.00000002604 2.60386866696e-5 0.364394420617
    1 1e-6 1e-3 1e-3 1 20 19.9999960526 1.00000039671 0.000396712875931 5.59698762139e-83
    0 0.01 1e-3 1e9 1 30 29.9850112406 1.001 1.0e-12 0.989999999555
    0 0.193 1 2 0 0 0.876881675683 0.150818060526 0.075409030263 0.614209168989
    1 0.193 1 2 0 0 0.876898780459 1.33916755609e-6 6.69583778046e-7 0.614194172536
    1 0.1 1 2 0 1e-8 1.97158275136 5.06875743317e-17 2.53437871659e-17 0.304548755983
    0 1 1e6 1e4 0 0 3.89076657852 1113329.5913 111.33295913 0
  ")
  fields <- c("alpha", "risk", "mse", "fdp")
  for (case in split(cases, seq_len(nrow(cases)))) {
    make <- if (case$normal) prior_bernoulli_gaussian else prior_sparse
    prior <- make(case$eps, sqrt(case$r2 / case$gamma / case$eps))
    ours <- state_evolution(prior, 1 / case$gamma, case$sigma, case$lambda)
    expect_lt(relative_error(ours[fields], case[fields]), 1e-9)
  }
})

test_that("a root is found over the whole range, and scales with the problem", {
  set.seed(1)
  deltas <- c(10^seq(-9, 3, by = 1.5), 1 + c(-1e-6, 1e-6))
  for (i in 1:60) {
    make <- if (i %% 2 == 0) prior_bernoulli_gaussian else prior_sparse
    eps <- min(10^runif(1, -6, 0.5), 1)
    size <- 10^runif(1, -4, 6)
    sigma <- as.numeric(i %% 3 > 0)
    lambda <- c(0, 10^runif(3, -8, 3))
    plain <- state_evolution(make(eps, size), deltas, sigma, lambda)
    scaled <- state_evolution(make(eps, size * 1e12), deltas, sigma * 1e12, lambda * 1e12)
    expect_false(anyNA(plain[names(plain) != "alpha"]))
    finite <- is.finite(plain$tau)
    expect_lt(relative_error(scaled$tau[finite] / 1e12, plain$tau[finite]), 1e-8)
    best <- optimal_lambda(make(eps, size), deltas, sigma)
    expect_true(all(best$risk <= plain$risk * (1 + 1e-10)))
  }
})

test_that("least squares, the peak and exact recovery have their closed forms", {
  result <- state_evolution(three_points, c(1, 4), sigma = 3)
  expect_equal(result$risk, c(Inf, 12))
  expect_equal(result$support, c(1, 1))
  edge <- phase_transition(0.5)$eps
  below <- state_evolution(prior_sparse(edge * (1 - 1e-6), 2), c(0.5, 1, 2), sigma = 0)
  expect_equal(below$tau, c(0, 0, 0))
  expect_identical(below$alpha, rep(NA_real_, 3))
  expect_gt(state_evolution(prior_sparse(edge * (1 + 1e-6), 2), 0.5, sigma = 0)$tau, 0)
  expect_equal(state_evolution(three_points, 0.5, 1, 1e50)$risk, 1 + 0.128 / 0.5)
  expect_identical(state_evolution(prior_sparse(0), 0.5)$tpp, NA_real_)
})

test_that("the optimal lambda is the minimum of the risk", {
  for (prior in list(three_points, prior_bernoulli_gaussian(0.2, 3), prior_sparse(1, 2))) {
    for (delta in c(0.2, 1, 3)) {
      best <- optimal_lambda(prior, delta, 0.5)
      risk <- function(lambda) state_evolution(prior, delta, 0.5, lambda)$risk
      grid <- seq(0, 20, by = 0.05)
      found <- optimize(risk, pmax(grid[which.min(risk(grid))] + c(-0.05, 0.05), 0), tol = 1e-9)
      expect_equal(best$lambda, found$minimum, tolerance = 1e-4)
      expect_equal(state_evolution(prior, delta, 0.5, best$lambda), best, tolerance = 1e-10)
    }
  }
  expect_equal(optimal_lambda(prior_sparse(0), 0.5, 2)$risk, 4)
  expect_equal(optimal_lambda(three_points, 0.9, 0)$lambda, 0)
})

test_that("the phase transition is the maximum in its definition", {
  null_error <- function(a) 2 * ((1 + a^2) * pnorm(-a) - a * dnorm(a))
  for (delta in c(1e-9, 1e-3, 0.3, 0.99)) {
    ratio <- function(a) (delta - null_error(a)) / (1 + a^2 - null_error(a))
    truth <- optimize(ratio, c(0, 8), maximum = TRUE, tol = 1e-10)$objective
    expect_lt(relative_error(phase_transition(delta)$eps, truth), 1e-9)
  }
  expect_equal(phase_transition(c(0.1, 0.5, 2))$rho, c(0.189429, 0.385690, 0.5), tolerance = 2e-6)
})

test_that("the recursion starts at the zero estimator and ends at the fixed point", {
  fixed <- state_evolution(three_points, 0.64, 0.4, 0.5)
  steps <- state_evolution_steps(three_points, 0.64, 0.4, 0.5, steps = 80)
  start <- 0.16 + 0.128 / 0.64
  second <- 0.16 + start * quadrature_moments(three_points, sqrt(start), fixed$alpha)$error / 0.64
  expect_equal(steps$step, 0:80)
  expect_equal(steps$risk[c(1, 2, 81)], c(start, second, fixed$risk), tolerance = 1e-10)
  epochs <- state_evolution_steps(three_points, 0.64, 0.4, rep(c(2, 0.5), each = 80))
  expect_equal(epochs$risk[161], fixed$risk, tolerance = 1e-10)
  expect_lt(state_evolution_steps(three_points, 0.64, 0, steps = 200)$risk[201], 1e-20)
})

test_that("converted penalties give the theory's objective", {
  set.seed(2)
  data <- simulate_data(sparse_model(0.2, 4), 40, 60)
  raw <- function(x, lambda) {
    coef(lasso_path(x, data$y, lambda = lambda, standardize = FALSE, intercept = FALSE))[-1]
  }
  theta <- raw(data$x, convert_lambda(0.7, 40))
  expect_equal(max(abs(crossprod(data$x, data$y - data$x %*% theta))), 0.7)
  unit <- raw(sqrt(40) * data$x, convert_lambda(0.7, 40, standardize = TRUE))
  expect_equal(sqrt(40) * unit, theta)
  expect_equal(convert_lambda(0.7, 40, estimator = "l2", standardize = TRUE), 0.7)
  expect_equal(convert_lambda(convert_lambda(0.7, 40), 40, to = "theory"), 0.7)
})

test_that("an empirical prior merges its repeated values", {
  prior <- prior_discrete(c(2, 0, 0, 0))
  expect_equal(prior, prior_sparse(0.25, 2))
  expect_output(print(prior), "nonzero with probability 0.25 and has mean square 1")
})

test_that("bad arguments are named", {
  refuses <- function(call, text) expect_error(call, text, class = "interpolasso_input_error")
  refuses(prior_sparse(1.5, 1), "`eps` must be at most 1")
  refuses(prior_discrete(1:2, c(0.5, 0.6)), "`probs` must sum to 1")
  refuses(prior_discrete(1:2, 1), "`probs` has length 1, but `values` has 2")
  refuses(prior_discrete(c(1, NA)), "`values` must not be missing")
  refuses(prior_bernoulli_gaussian(0.1, 0), "`sd` must be above 0")
  refuses(state_evolution(1:3, 0.5), "`prior` must come from")
  refuses(state_evolution(three_points, c(1, 0)), "`delta` must be above 0, but element 2")
  refuses(state_evolution(three_points, 1, -1), "`sigma` must be at least 0")
  refuses(state_evolution(three_points, 1, 1, -1), "`lambda` must be at least 0")
  refuses(state_evolution_steps(three_points, 1, 1, 1:2, steps = 3), "`lambda` has length 2")
})
