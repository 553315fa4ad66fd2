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

test_that("a control group's limit is read in either version, however it is nested", {
  limit_of <- function(groups, mounts, ...) {
    root <- withr::local_tempdir()
    files <- list(`proc/self/cgroup` = groups, `proc/self/mountinfo` = mounts, ...)
    for (name in names(files)) {
      dir.create(dirname(file.path(root, name)), FALSE, recursive = TRUE)
      writeLines(files[[name]], file.path(root, name))
    }
    cgroup_limit_cpp(root)
  }
  disk <- "27 1 8:1 / / rw - ext4 /dev/sda1 rw"
  second <- c(disk, "30 27 0:26 / /two rw,nosuid shared:4 master:1 - cgroup2 cgroup2 rw")
  first <- function(top) {
    c(
      "31 27 0:27 / /cpu rw - cgroup cgroup rw,cpu",
      paste("32 27 0:28", top, "/one rw - cgroup cgroup rw,blkio,memory")
    )
  }
  expect_identical(limit_of("0::/", second, `two/memory.max` = "2147483648"), 2^31)
  expect_identical(limit_of("0::/", second, `two/memory.max` = "max"), Inf)
  expect_identical(limit_of(
    "0::/job:7/step/task", second,
    `two/job:7/memory.max` = "3000", `two/job:7/step/memory.max` = "5000",
    `two/job:7/step/task/memory.max` = "max", `two/other/memory.max` = "10"
  ), 3000)
  expect_identical(limit_of(
    c("5:cpu:/other", "4:blkio,memory:/job/step", "0::/"), c(second, first("/")),
    `one/memory.limit_in_bytes` = "9223372036854771712", `one/job/memory.limit_in_bytes` = "4000",
    `one/job/step/memory.limit_in_bytes` = "6000", `one/other/memory.limit_in_bytes` = "10"
  ), 4000)

  # A container's mount starts at its own group, and hides those above it.
  contained <- function(group, ...) {
    mounts <- first("/docker/a")
    limit_of(paste0("4:memory:", group), mounts, `one/memory.limit_in_bytes` = "70", ...)
  }
  expect_identical(contained("/docker/a"), 70)
  expect_identical(contained("/docker/a/b", `one/b/memory.limit_in_bytes` = "60"), 60)
  stat <- c("cache 5", "hierarchical_memory_limit 50")
  expect_identical(contained("/docker/a", `one/memory.stat` = stat), 50)
  expect_identical(contained("/docker/ab"), Inf)
  expect_identical(limit_of("0::/../outside", second, `two/memory.max` = "70"), Inf)

  expect_identical(limit_of(c("", "0::", "0::x", "odd"), c(second, "1 - cgroup")), Inf)
  expect_identical(cgroup_limit_cpp(tempfile()), Inf)
})

test_that("a time limit is an error and Ctrl-C an interrupt, and both leave the session sound", {
  skip_on_os("windows")
  outcomes <- in_new_process(function() {
    # R's compiler catches every error, and so would a time limit that ran out while it worked.
    compiler::enableJIT(0)
    set.seed(1)
    x <- matrix(rnorm(300 * 1000), 300)
    y <- rnorm(300)
    # The monitor acts from within the C++ call, which has far more folds to go than it will reach.
    stopped_by <- function(action, threads) {
      acted <- FALSE
      monitor <- function(fraction) {
        if (!acted) action()
        acted <<- TRUE
      }
      utils::assignInNamespace("progress_reporter", function(...) monitor, "interpolasso")
      tryCatch(
        class(try(cv_lasso(x, y, nfolds = 300, threads = threads), silent = TRUE))[1],
        interrupt = function(condition) "interrupt"
      )
    }
    before <- lasso_path(x, y, threads = 2)$beta
    limit <- function() setTimeLimit(elapsed = 0.01, transient = TRUE)
    signal <- function() tools::pskill(Sys.getpid(), tools::SIGINT)
    found <- c(mapply(stopped_by, c(limit, limit, signal, signal), c(1, 2, 1, 2)))
    utils::assignInNamespace("progress_reporter", function(...) NULL, "interpolasso")
    list(found, identical(lasso_path(x, y, threads = 2)$beta, before))
  })
  expect_identical(outcomes, list(rep(c("try-error", "interrupt"), each = 2), TRUE))
})
