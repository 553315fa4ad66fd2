test_that("risk curves match reference values and the published figures", {
  ratios <- c(1.25, 2, 10, 100)
  figure_2 <- sparse_model(eps = 0.01, snr = 2)
  figure_5 <- sparse_model(eps = 0.05, snr = 4)
  risk <- function(model, ratios) risk_curve(model, ratios)$risk
  expect_lt(max(abs(risk(figure_2, ratios) - c(5.584377, 2.574515, 2.611546, 3.609880))), 1e-6)
  expect_lt(max(abs(risk(figure_5, ratios) - c(5.784790, 3.056230, 5.766221, 6.039671))), 1e-6)

  # Read off Figures 2 and 5 of Li and Wei (2021).
  ours <- risk(figure_2, c(0.01852, 1.2196, 1.695, 2.8574, 5.8828, 14.287, 158.49))
  expect_lt(relative_error(ours, c(1.0189, 6.1421, 3.0122, 2.1394, 2.0683, 3.0663, 3.581)), 5e-4)
  ours <- risk(figure_5, c(1.2047, 1.4926, 2.0002, 2.9412, 5.8826, 99.994))
  expect_lt(relative_error(ours, c(6.656, 3.8818, 3.0557, 3.2312, 5.0108, 6.04)), 5e-4)
})

test_that("the interpolator's curve has the shape that Li and Wei prove", {
  risk <- function(eps, ratios) risk_curve(sparse_model(eps, snr = 2), ratios)$risk
  for (eps in c(0.5, 0.1, 0.01, 1e-3)) {
    expect_true(all(diff(risk(eps, 1 + 10^(-6:-1))) < 0))
    far <- risk(eps, 10^c(5, 7, 9, 20, 50, 100))
    expect_true(all(diff(far) < 0) && all(far > 3))
    expect_lt(far[6], 3.02)
  }
  for (eps in c(0.01, 1e-4, 1e-6)) expect_true(any(diff(risk(eps, 10^seq(0.1, 8, 0.1))) > 0))
  for (ratio in c(3, 30, 3000)) expect_lt(diff(risk(1e-12, ratio * c(1, 1.01))), 0)
})

test_that("ridge's risk is the formula in the Stieltjes transform", {
  model <- sparse_model(0.1, r2 = 5, sigma = 2)
  transform <- quote((sqrt((1 - gamma + lambda)^2 + 4 * gamma * lambda) - (1 - gamma + lambda)) /
    (2 * gamma * lambda))
  curve <- risk_curve(model, c(0.1, 1, 1.5, 40), "l2", c(0.01, 1, 30))
  at <- list(gamma = curve$p_over_n, lambda = curve$lambda)
  m <- eval(transform, at)
  slope <- -eval(D(transform, "lambda"), at)
  expect_equal(curve$risk, 4 + at$lambda^2 * 5 * slope + 4 * at$gamma * (m - at$lambda * slope))
  expect_equal(risk_curve(model, c(0.5, 1, 2), "l2")$risk, c(8, Inf, 10.5))
  expect_equal(risk_curve(model, c(0.5, 2), "l2", 1e-14)$risk, c(8, 10.5), tolerance = 1e-12)
  best <- risk_curve(model, 2, "l2", "optimal")
  expect_equal(best$lambda, 1.6)
  expect_true(all(risk_curve(model, 2, "l2", c(1.59, 1.61))$risk > best$risk))
})

test_that("a model rescales its prior, and moves unobserved signal into the noise", {
  model <- linear_model(prior_bernoulli_gaussian(0.2, 17), snr = 3, sigma = 2)
  direct <- state_evolution(prior_bernoulli_gaussian(0.2, sqrt(12 / 4 / 0.2)), 1 / 4, 2, 0.5)
  expect_equal(risk_curve(model, 4, lambda = 0.5)$risk, direct$risk)
  partial <- risk_curve(sparse_model(s_over_n = 0.3, snr = 10), c(0.1, 0.6), c("l1", "l2"))
  expect_named(partial, c("p_over_n", "estimator", "lambda", "risk"))
  expect_equal(partial$risk, rep(c((1 + 10 * 2 / 3) / 0.9, 1 / 0.4), 2))
  expect_equal(risk_curve(sparse_model(0.05, r2 = 1, sigma = 0), c(0.5, 1, 2))$risk, c(0, 0, 0))
  expect_output(print(model), "eps = 0.2, snr = 3, sigma = 2")
})

test_that("turning points match reference values and closed forms", {
  points <- turning_points(sparse_model(0.01, 2))
  expect_equal(points$type, c("minimum", "maximum"))
  expect_lt(relative_error(points$p_over_n, c(4.384, 65.48)), 1e-4)
  expect_lt(relative_error(points$risk, c(1.99899, 3.62203)), 3e-6)
  points <- turning_points(sparse_model(0.05, 4))
  expect_lt(relative_error(points$p_over_n, c(2.275, 31.73)), 3e-4)
  expect_lt(relative_error(points$risk, c(2.99341, 6.14612)), 3e-6)
  points <- turning_points(sparse_model(s_over_n = 0.3, snr = 10))
  expect_lt(relative_error(points$p_over_n, c(0.3, 1.64, 335)), 1e-3)
  expect_lt(relative_error(points$risk[1], 1 / 0.7), 1e-8)
  expect_lt(abs(points$risk[2] - 5.945), 5e-4)
  for (snr in c(1.5, 4, 1e6)) {
    ridge <- turning_points(sparse_model(0.1, snr), "l2")
    expect_lt(relative_error(ridge$p_over_n, sqrt(snr) / (sqrt(snr) - 1)), 1e-9)
  }
  expect_equal(nrow(turning_points(sparse_model(0.1, 0.5), "l2")), 0)
  expect_equal(nrow(turning_points(sparse_model(0.1, 2), lambda = "optimal")), 0)
  expect_equal(turning_points(sparse_model(0.01, 2), range = c(10, 100))$type, "maximum")
  expect_equal(turning_points(sparse_model(0.1, 4), "l2", 1e-4)$p_over_n[1], 1, tolerance = 1e-2)
})

test_that("several models are labelled, in a list and in rbind()", {
  a <- sparse_model(0.1, 2)
  b <- linear_model(prior_bernoulli_gaussian(0.1), 2)
  listed <- risk_curve(list(first = a, b), 2:3)
  expect_equal(listed$model, rep(c("first", format(b)), each = 2))
  joined <- rbind(risk_curve(a, 2), risk_curve(b, 2), risk_curve(a, 3))
  expect_equal(joined$risk, listed$risk[c(1, 3, 2)])
  expect_equal(unname(attr(joined, "models")[joined$model]), list(a, b, a))
})

test_that("bad models are refused by name", {
  refuses <- function(call, text) expect_error(call, text, class = "interpolasso_input_error")
  refuses(sparse_model(snr = 1), "one of `eps` and `s_over_n`")
  refuses(sparse_model(0.1, snr = 1, r2 = 1), "one of `snr` and `r2`")
  refuses(sparse_model(0.1, snr = 1, sigma = 0), "Give `r2`")
  refuses(sparse_model(0, 1), "`eps` must be above 0")
  refuses(linear_model(prior_sparse(0), 1), "always 0")
  refuses(risk_curve(prior_sparse(0.1), 2), "`model` must come from")
  refuses(risk_curve(sparse_model(0.1, 1), -2), "`p_over_n` must be above 0")
  refuses(risk_curve(sparse_model(0.1, 1), 2, "l3"), "`estimator` must be one of")
  refuses(turning_points(sparse_model(0.1, 1), range = 2:1), "two increasing")
})
