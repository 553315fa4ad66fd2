labelled_data <- function(n, p, noise = 1) {
  x <- matrix(rnorm(n * p), n)
  list(x = x, y = sign(x[, 1] - x[, 2] + noise * rnorm(n)))
}

for_each_variant <- function(check) {
  for (norm in c("l2", "l1")) for (intercept in c(FALSE, TRUE)) check(norm, intercept)
}

test_that("the margin is the hard one", {
  x <- rbind(c(0.1, 0), c(3, 1), c(-0.1, 0), c(-3, -1))
  for_each_variant(function(norm, intercept) {
    fit <- max_margin(x, c(1, 1, -1, -1), norm, intercept)
    expect_equal(unname(coef(fit)), c(if (intercept) 0, 1, 0))
    expect_equal(fit$margin, 0.1)
  })
})

test_that("margins match quadprog and Rglpk on wide, square and tall data", {
  skip_if_not_installed("quadprog")
  skip_if_not_installed("Rglpk")
  set.seed(1)
  for (d in list(labelled_data(30, 100), labelled_data(40, 40), labelled_data(250, 5, noise = 0))) {
    for_each_variant(function(norm, intercept) {
      fit <- max_margin(d$x, d$y, norm, intercept)
      oracle <- if (norm == "l1") glpk_margin else quadprog_margin
      expect_equal(fit$margin, oracle(d$x, d$y, intercept), tolerance = 1e-8)
      expect_true(is_certified_margin(fit, d$x, d$y))
      expect_lte(fit$gap, 1e-8)
    })
  }
})

test_that("repeated rows and columns change the margin as they should", {
  set.seed(3)
  d <- labelled_data(25, 80)
  for_each_variant(function(norm, intercept) {
    margin <- max_margin(d$x, d$y, norm, intercept)$margin
    expect_equal(max_margin(rbind(d$x, d$x), c(d$y, d$y), norm, intercept)$margin, margin)
    doubled <- max_margin(cbind(d$x, d$x), d$y, norm, intercept)$margin
    expect_equal(doubled, margin * if (norm == "l2") sqrt(2) else 1)
  })
})

test_that("results follow the scale and the origin of x", {
  set.seed(4)
  d <- labelled_data(30, 25)
  for_each_variant(function(norm, intercept) {
    fit <- max_margin(d$x, d$y, norm, intercept)
    for (scale in c(1e-12, 1e12)) {
      scaled <- max_margin(d$x * scale, d$y, norm, intercept)
      expect_equal(c(scaled$beta, scaled$margin / scale), c(fit$beta, fit$margin))
    }
    if (intercept) expect_equal(max_margin(d$x + 1e5, d$y, norm, TRUE)$beta, fit$beta)
  })
})

test_that("a margin far below the size of the rows is found", {
  set.seed(5)
  y <- rep(c(-1, 1), 30)
  x <- cbind(1e-6 * y * c(1, 1, 1 + runif(58)), 1e3 * matrix(rnorm(180), 60))
  x[1:2, -1] <- 0
  for_each_variant(function(norm, intercept) {
    expect_equal(max_margin(x, y, norm, intercept)$margin * 1e6, 1, tolerance = 1e-6)
  })
})

test_that("a column in huge units acts as one that is free of the norm", {
  skip_if_not_installed("quadprog")
  skip_if_not_installed("Rglpk")
  x <- as.matrix(iris[1:100, 1:4])
  y <- rep(c(-1, 1), each = 50)
  column <- 1.7 + 0.03 * (1:100 * sqrt(2)) %% 1
  for_each_variant(function(norm, intercept) {
    # The oracles reach the limit, to the tolerance, at a size that they can still solve.
    oracle <- if (norm == "l1") glpk_margin else quadprog_margin
    expected <- oracle(cbind(x, c(l1 = 1e8, l2 = 1e5)[norm] * column), y, intercept)
    for (size in c(1e15, 1e50)) {
      wide <- cbind(x, size * column)
      fit <- max_margin(wide, y, norm, intercept)
      expect_true(is_certified_margin(fit, wide, y))
      expect_equal(fit$margin, expected, tolerance = 1e-6)
      expect_lt(fit$rounding, 1e-11)
    }
  })
})

test_that("units decide neither whether there is a fit nor whether there is an overlap", {
  set.seed(8)
  x <- matrix(sample(-1:1, 60 * 12, TRUE), 60)
  apart <- sign(drop(x %*% rnorm(12)))
  mixed <- sample(c(-1, 1), 60, TRUE)
  for (draw in 1:10) {
    scaled <- x * rep(10^runif(12, -40, 40), each = 60)
    for_each_variant(function(norm, intercept) {
      expect_true(is_certified_margin(max_margin(scaled, apart, norm, intercept), scaled, apart))
      expect_error(
        max_margin(scaled, mixed, norm, intercept),
        class = "interpolasso_inseparable_error"
      )
    })
  }
})

test_that("a margin that rounding hides is no proof of overlap", {
  for (norm in c("l2", "l1")) {
    # Centring makes the last two rows equal, and the first row of the second is nearly 0.
    for (x in list(c(1e20, 1, -1), c(1e-20, 1, -1))) {
      expect_error(
        max_margin(x, c(1, 1, -1), norm, intercept = x[1] > 1), "Centre and scale",
        class = "interpolasso_convergence_error"
      )
    }
  }
})

test_that("features that separate the classes get a certified fit", {
  set.seed(9)
  t <- seq(-1, 1, length.out = 40)
  for (name in names(feature_designs)) {
    for (p in c(8, 40, 120)) {
      x <- feature_designs[[name]](t, p)
      y <- ifelse(drop(x %*% (rnorm(p) / pmax(apply(abs(x), 2, max), 1e-9))) > 0, 1, -1)
      x <- rbind(x, -x[1, ])
      y <- c(y, -y[1])
      if (any(rowSums(x != 0) == 0)) next
      for_each_variant(function(norm, intercept) {
        expect_true(is_certified_margin(max_margin(x, y, norm, intercept), x, y), label = name)
      })
    }
  }
})

test_that("each engine can be made to run, and gives the oracle's margin", {
  skip_if_not_installed("quadprog")
  skip_if_not_installed("Rglpk")
  set.seed(10)
  d <- labelled_data(30, 50)
  engines <- list(
    l2 = c("block_exchange", "dual_active_set", "rebuilt_active_set"),
    l1 = c("basis_pursuit", "dual_simplex")
  )
  for_each_variant(function(norm, intercept) {
    expected <- (if (norm == "l1") glpk_margin else quadprog_margin)(d$x, d$y, intercept)
    own <- engines[[norm]]
    expect_identical(max_margin(d$x, d$y, norm, intercept)$work$engines[1], own[1])
    for (engine in own) {
      local_engines(stats::setNames(own == engine, own), balanced_overlap = FALSE)
      fit <- max_margin(d$x, d$y, norm, intercept)
      expect_identical(intersect(fit$work$engines, own), engine)
      expect_gt(fit$work$pivots, 0)
      expect_equal(fit$margin, expected, tolerance = 1e-8)
    }
  })
})

test_that("the test of overlap refuses on its own, and never gives a fit", {
  local_engines(dual_active_set = FALSE, rebuilt_active_set = FALSE)
  x <- c(1, 2, 3)
  expect_error(max_margin(x, c(1, 0, 1), "l2", TRUE), class = "interpolasso_inseparable_error")
  expect_error(max_margin(x, c(1, 0, 0), "l2", TRUE), class = "interpolasso_convergence_error")
})

test_that("the empty columns of a sparse matrix change neither the fit nor its work", {
  set.seed(11)
  x <- Matrix::rsparsematrix(300, 1000, 0.05)
  y <- sample(c(-1, 1), 300, TRUE)
  places <- sort(sample(1e6, 1000))
  padded <- x %*% sparseMatrix(1:1000, places, x = 1, dims = c(1000, 1e6))
  for_each_variant(function(norm, intercept) {
    expected <- max_margin(x, y, norm, intercept)
    fit <- max_margin(padded, y, norm, intercept)
    expect_ran(fit, "nonempty_columns")
    expect_equal(unname(fit$beta), replace(double(1e6), places, expected$beta))
    fields <- c("a0", "margin", "dual")
    expect_equal(c(fit[fields], fit$work[-1]), c(expected[fields], expected$work[-1]))
  })
  padded[2, places[7]] <- NA
  expect_refused(max_margin(padded, y), paste("row 2, column", places[7]))
})

test_that("raw polynomials are certified", {
  t <- seq(0, 1, length.out = 80)
  x <- outer(t, 0:9, `^`)
  y <- sign(sin(25 * t + 0.1))
  for_each_variant(function(norm, intercept) {
    expect_true(is_certified_margin(max_margin(x, y, norm, intercept), x, y))
  })
})

test_that("spectra are certified", {
  skip_if_not_installed("pls")
  x <- unclass(pls::gasoline$NIR)
  y <- sign(pls::gasoline$octane - 87.77)
  for_each_variant(function(norm, intercept) {
    expect_true(is_certified_margin(max_margin(x, y, norm, intercept), x, y))
  })
})

test_that("classes that cannot be separated are an error that says so", {
  set.seed(6)
  tall <- labelled_data(5000, 10)
  wide <- labelled_data(20, 100)
  wide$x[1, ] <- wide$x[2, ]
  wide$y[1] <- -wide$y[2]
  for_each_variant(function(norm, intercept) {
    for (d in list(tall, wide, list(x = matrix(0, 4, 9), y = c(1, 1, 0, 0)))) {
      expect_error(
        max_margin(d$x, d$y, norm, intercept), "cannot be separated",
        class = "interpolasso_inseparable_error"
      )
    }
  })
  expect_refused(max_margin(1:4, c(0, 0, 1, 1)), "intercept")
  expect_equal(unname(coef(max_margin(1:4, c(0, 0, 1, 1), intercept = TRUE))), c(-2.5, 1))
})

test_that("classes come back in their own type, and the second is positive", {
  set.seed(7)
  d <- labelled_data(12, 20)
  positive <- d$y > 0
  beta <- coef(max_margin(d$x, d$y))
  reversed <- factor(ifelse(positive, "a", "z"), levels = c("z", "unused", "a"))
  for (y in list(positive, as.integer(positive), reversed, ifelse(positive, "yes", "no"))) {
    fit <- max_margin(d$x, y)
    expect_equal(coef(fit), beta)
    expect_identical(predict(fit, d$x), y)
    expect_identical(fitted(fit), y)
  }
  expect_equal(predict(fit, d$x, type = "score"), drop(d$x %*% beta))
  expect_equal(residuals(fit)[fit$support], numeric(length(fit$support)))
  expect_identical(predict(fit, rep(NA_real_, 20)), NA_character_)
})

test_that("formulas, data frames and sparse matrices give the same fit", {
  flowers <- iris[1:100, ]
  x <- as.matrix(flowers[1:4])
  for (norm in c("l2", "l1")) {
    expected <- coef(max_margin(x, flowers$Species, norm, intercept = TRUE))
    fit <- max_margin(Species ~ ., flowers, norm = norm)
    expect_equal(coef(fit), expected)
    expect_equal(coef(max_margin(as_sparse(x), flowers$Species, norm, TRUE)), expected)
    expect_equal(as.character(predict(fit, newdata = flowers[4:1])), as.character(flowers$Species))
  }
  expect_named(coef(max_margin(Species ~ . - 1, flowers)), colnames(x))
})

test_that("bad input is refused by name", {
  x <- diag(3)
  expect_refused(max_margin(x, 1:3), "two classes, but it has 3")
  expect_refused(max_margin(x, c(1, 1, 1)), "two classes, but it has 1")
  expect_refused(max_margin(x, c(1, NA, 0)), "missing value in row 2")
  expect_refused(max_margin(x, c(1, Inf, 1)), "infinite value in row 2")
  expect_refused(max_margin(replace(x, 4, NA), c(1, 0, 0)), "row 1, column 2")
  expect_refused(max_margin(x, c(1, 0, 0), norm = "l3"), "`norm`")
  expect_refused(max_margin(x, c(1, 0, 0), cost = 1), "`cost`")
})

test_that("a classifier prints and plots", {
  withr::local_pdf(NULL)
  fit <- max_margin(Species ~ ., iris[1:100, ])
  expect_output(print(fit), "above 0 mean versicolor")
  expect_output(print(summary(fit)), "4 nonzero coefficients")
  plane <- update(fit, . ~ Sepal.Length + Sepal.Width)
  expect_silent(plot(fit))
  expect_silent(plot(plane))
  skip_if_not_installed("ggplot2")
  expect_silent(print(ggplot2::autoplot(plane)))
})
