# E f(V), for the label times the true score.
over_labels <- function(f, signal) {
  integrand <- function(v) f(v) * 2 * plogis(signal * v) * dnorm(v)
  integrate(integrand, -10, 0, rel.tol = 1e-12)$value +
    integrate(integrand, 0, 10, rel.tol = 1e-12)$value
}

shortfall_size <- function(kappa, along, across, signal) {
  sqrt(over_labels(function(v) {
    m <- kappa - along * v
    (m^2 + across^2) * pnorm(m / across) + m * across * dnorm(m / across)
  }, signal))
}

test_that("the reference values hold", {
  thresholds <- separability_threshold(c(0, 1, 5, Inf))
  expect_equal(thresholds, c(0.5, 0.43894, 0.18505, 0), tolerance = 1e-5)
  values <- function(norm) unname(unlist(margin_theory(2, 1, norm)[-1]))
  expect_equal(values("l2"), c(1.084516, 0.238309, 0.460599), tolerance = 1e-6)
  expect_equal(values("l1"), c(1.717922, 0.192469, 0.468210), tolerance = 1e-6)
})

test_that("the threshold and the l2 margin solve their defining problems", {
  for (signal in c(0.3, 4, 25)) {
    least <- optimize(function(c) shortfall_size(0, c, 1, signal)^2, c(0, 40), tol = 1e-9)
    expect_equal(separability_threshold(signal), least$objective, tolerance = 1e-8)
    for (gamma in c(0.6, 20)) {
      found <- margin_theory(gamma, signal)
      least <- optimize(function(c) {
        shortfall_size(found$margin, c, sqrt(1 - c^2), signal) - sqrt(gamma * (1 - c^2))
      }, c(0, 0.99), tol = 1e-10)
      expect_lt(abs(least$objective), 1e-9)
      expect_equal(found$cosine, least$minimum, tolerance = 1e-5)
      wrong <- function(v) pnorm(-found$cosine * v / sqrt(1 - found$cosine^2))
      expect_equal(found$error, over_labels(wrong, signal), tolerance = 1e-9)
    }
  }
})

test_that("the margin rises from 0 at the threshold, over the whole range", {
  for (signal in c(0, 1e-8, 1, 30, 1e6, Inf)) {
    threshold <- separability_threshold(signal)
    ratios <- unique(sort(pmax(c(10^(-4:9), threshold * (1 + 1e-6)), 1e-4)))
    l2 <- margin_theory(ratios, signal)
    expect_identical(l2$margin > 0, ratios > threshold)
    expect_identical(is.na(l2$error), ratios <= threshold)
    for (prior in list(NULL, prior_sparse(1e-4), prior_sparse(1))) {
      l1 <- margin_theory(ratios, signal, "l1", prior)
      # No vector's l1 norm exceeds sqrt(p) times its l2 norm.
      expect_true(all(l1$margin >= l2$margin * (1 - 1e-6)))
      expect_true(all(diff(l1$margin[ratios > threshold]) > 0))
    }
  }
  expect_lt(margin_theory(separability_threshold(1) * (1 + 1e-6), 1, "l1")$margin, 1e-5)
})

test_that("simulation confirms the threshold", {
  set.seed(1)
  for (norm in c("l2", "l1")) {
    found <- simulate_margin(300, separability_threshold(5) * c(0.6, 1, 1.4), 5, norm, reps = 20)
    expect_equal(found$separable[-2], c(0, 1), tolerance = 0.1)
    expect_true(abs(found$separable[2] - 0.5) < 0.35)
    expect_true(found$margin[1] == 0 && is.na(found$error[1]))
  }
})

test_that("simulation confirms the margin, the cosine and the error", {
  set.seed(2)
  for (case in list(list("l2", NULL), list("l1", NULL), list("l1", prior_sparse(0.03)))) {
    found <- simulate_margin(300, c(1, 3), 3, case[[1]], reps = 16, prior = case[[2]])
    theory <- margin_theory(c(1, 3), 3, case[[1]], case[[2]])
    for (name in c("margin", "cosine", "error")) {
      expect_lt(max(abs(found[[name]] - theory[[name]]) / found[[paste0(name, "_se")]]), 4)
    }
  }
})

test_that("simulations follow the seed, whatever the threads or workers", {
  run <- function(...) withr::with_seed(3, simulate_margin(30, c(0.3, 2), reps = 5, ...))
  expected <- run()
  expect_identical(run(threads = 2), expected)
  expect_false(identical(withr::with_seed(4, simulate_margin(30, c(0.3, 2), reps = 5)), expected))
  skip_if_not_installed("future.apply")
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  expect_identical(run(), expected)
})

test_that("bad settings are refused by name", {
  expect_refused(margin_theory(0), "`p_over_n`")
  expect_refused(margin_theory(2, -1), "`signal`")
  expect_refused(separability_threshold(c(1, NA)), "`signal`")
  expect_refused(margin_theory(2, 1, "l1", prior_sparse(0)), "`prior`")
  expect_refused(simulate_margin(10.5, 2), "`n`")
  expect_error(simulate_margin(1e6, 1e6), "memory", class = "interpolasso_limit_error")
})

test_that("curves plot, with and without separable ratios", {
  withr::local_pdf(NULL)
  set.seed(5)
  found <- simulate_margin(20, c(0.1, 1, 4), reps = 3)
  expect_silent(plot(found))
  expect_silent(plot(margin_theory(c(0.1, 0.2))))
  skip_if_not_installed("ggplot2")
  expect_silent(print(ggplot2::autoplot(found, what = "cosine")))
})
