model <- sparse_model(eps = 0.01, snr = 2)

layer_of <- function(figure, kind) Filter(function(x) attr(x, "kind") == kind, figure$layers)

figure_for <- function(result, ...) theory_figure(result, NULL, FALSE, ...)

test_that("the descents are shaded, between reference lines", {
  figure <- figure_for(risk_curve(model), NULL)
  bands <- layer_of(figure, "bands")[[1]]
  expect_lt(relative_error(c(bands$xmin, bands$xmax), c(1, 65.48, 4.384, 1000)), 0.02)
  expect_equal(layer_of(figure, "hlines")[[1]]$y, c(1, 3))
  expect_equal(figure$log, "xy")
})

test_that("a simulation is drawn over its theory, where it has one", {
  set.seed(1)
  result <- simulate_risk(model, 20, c(0.5, 2, 8), lambda = 0.3, reps = 3)
  figure <- figure_for(result, NULL)
  line <- layer_of(figure, "lines")[[1]]
  expect_equal(line$y, risk_curve(model, line$x, lambda = 0.3)$risk)
  expect_equal(layer_of(figure, "error_bars")[[1]]$ymax, result$risk + result$se)
  expect_identical(figure_for(subset(result, p > 0), NULL)$layers, figure$layers)
  own <- simulate_risk(model, 20, c(0.5, 2, 8), function(x, y) numeric(ncol(x)), reps = 3)
  expect_equal(layer_of(figure_for(own, NULL), "lines")[[1]]$y, own$risk)
})

test_that("a reference line's label keeps clear of the curve", {
  curve <- risk_curve(sparse_model(eps = 1, snr = 5), 10^seq(-1, 1, by = 0.02), "l2")
  panel <- resolve_figure(figure_for(curve, NULL), list())$panels[[1]]
  expect_identical(layer_of(panel, "hlines")[[1]]$right, c(TRUE, FALSE))
  expect_draws(curve)
})

test_that("every result draws", {
  set.seed(2)
  prior <- prior_sparse(0.1, 3)
  data <- simulate_data(model, 20, 30)
  sweep <- simulate_risk(model, c(5, 10, 20), p = 10, estimator = "l2", lambda = 0:1, reps = 2)
  expect_draws(risk_curve(list("`a` {b} %s" = model, sparse_model(0.1, 1))), log1p = TRUE)
  expect_draws(risk_curve(sparse_model(0.05, r2 = 1, sigma = 0)))
  expect_draws(risk_curve(model, 1))
  expect_draws(turning_points(model))
  expect_draws(turning_points(model, lambda = "optimal"))
  expect_draws(state_evolution(prior, c(0.5, 1), lambda = 0:4))
  expect_draws(optimal_lambda(prior, 1:3), what = "lambda")
  expect_draws(state_evolution_steps(prior, 0.5))
  expect_draws(phase_transition(1:10 / 10))
  expect_draws(sweep)
  expect_draws(sweep, what = "min_eigenvalue")
  expect_draws(simulate_risk(model, 10, 2, reps = 1))
  expect_draws(simulate_risk(model, 10, 2:3, list("l1", function(x, y) x[1, ]), reps = 2))
  expect_draws(empirical_risk_curve(data$x, data$y, reps = 2))
  expect_error(plot(sweep["risk"]), "needs the column", class = "interpolasso_input_error")
})

test_that("a group keeps its colour across layers and panels", {
  panels <- figure_panels(list(
    figure(layer_lines(1:4, 1:4, group = c("a", "a", "b", "b")), layer_vlines(2, "v"), log = "x"),
    figure(layer_points(c(-1, 2), c(1, Inf), group = "b"), layer_bars(1, 2, 3, group = "c"))
  ))
  resolved <- resolve_figure(panels, list())
  points <- resolved$panels[[2]]$layers[[1]]
  expect_equal(names(resolved$key), c("a", "b", "c"))
  expect_equal(points$colour, rep(resolved$key[["b"]], 2))
  expect_equal(c(points$x, points$y), c(NA, 2, 1, NA))
  withr::local_pdf(NULL)
  expect_silent(draw_figure(panels, col = 2:3, las = 0, type = "l", main = "Own"))
  expect_equal(par("mfrow"), c(1, 1))
})
