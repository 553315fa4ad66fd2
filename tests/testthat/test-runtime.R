large_problem <- function() {
  withr::with_seed(1, list(x = matrix(rnorm(300 * 2000), 300), y = rnorm(300)))
}

test_that("every kernel variant gives the same path", {
  data <- large_problem()
  expected <- lasso_path(data$x, data$y, lambda.min.ratio = 0)$beta
  for_each_kernel(function(variant) {
    fit <- lasso_path(data$x, data$y, lambda.min.ratio = 0)
    expect_lte(max(fit$kkt), 1e-8, label = variant)
    expect_equal(fit$beta, expected, tolerance = 1e-9, info = variant)
  })
})

test_that("threads change no bit of a path, and a fork after them works", {
  data <- large_problem()
  path <- function(threads) lasso_path(data$x, data$y, lambda.min.ratio = 0, threads = threads)$beta
  single <- path(1)
  expect_identical(path(2), single)
  skip_on_os("windows")
  expect_identical(parallel::mclapply(c(2, 2), path, mc.cores = 2), list(single, single))
})

test_that("a monitor sees the progress, and its error stops the work", {
  withr::local_seed(2)
  x <- matrix(rnorm(1200 * 4000), 1200)
  fit <- function(monitor) lasso_path_cpp(x, x[, 1] + rnorm(1200), list(lambda = 0), 2L, monitor)
  seen <- NULL
  fit(function(fraction) seen <<- c(seen, fraction))
  skip_if(is.null(seen), "The fit was too quick to be monitored.")
  expect_true(all(seen >= 0 & seen <= 1))
  expect_error(fit(function(fraction) stop("Enough")), "Enough")
})

test_that("a progress bar shows only where it is wanted", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  work <- function() {
    report <- progress_reporter("Working")
    if (!is.null(report)) {
      report(0.5)
      Sys.sleep(0.3)
      report(0.6)
    }
  }
  withr::with_options(list(interpolasso.progress = TRUE), {
    expect_match(paste(capture_messages(work()), collapse = ""), "Working")
  })
  withr::with_options(list(knitr.in.progress = TRUE), expect_silent(work()))
})

test_that("work that cannot fit in memory is refused with its size", {
  skip_on_os("windows")
  expect_error(
    call_core(require_memory_cpp(1e15, "The job")), "The job needs 8e\\+06 GB",
    class = "interpolasso_limit_error"
  )
})
