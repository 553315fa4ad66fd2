# How the package behaves in a user's own R process.

test_that("a real interrupt stops long calls, and leaves no thread or memory behind", {
  skip_on_cran()
  skip_if_not(file.exists("/proc/self/status"))
  found <- in_new_process(function() {
    options(interpolasso.threads = 2)
    set.seed(1)
    x <- matrix(rnorm(1000 * 3000), 1000)
    y <- rnorm(1000)
    model <- sparse_model(eps = 0.1, snr = 4)
    # Each would run for minutes or more.
    calls <- expression(
      cv_lasso(x, y, nfolds = 1000, lambda = c(1, 0.1)),
      amp(x, y, 0, finish = FALSE, schedule = rep(1e-3, 1e4)),
      simulate_risk(model, 500, 4, reps = 1e5), simulate_margin(500, 4, reps = 1e5),
      empirical_risk_curve(x, y, reps = 1e3),
      state_evolution(prior_discrete(rnorm(1e4)), 1:1e5 / 2e5)
    )
    stop_one <- function(call) {
      system(sprintf("(sleep 0.4; kill -INT %d)", Sys.getpid()), wait = FALSE)
      tryCatch(class(eval(call))[1], interrupt = function(condition) "interrupted")
    }
    status <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.double(gsub("[^0-9]", "", line))
    }
    idle <- status("^Threads")
    rounds <- replicate(3, simplify = FALSE, {
      outcomes <- vapply(calls, stop_one, "")
      gc()
      list(outcomes = outcomes, threads = status("^Threads") - idle, kb = status("^VmRSS"))
    })
    do.call(Map, c(c, rounds))
  })
  expect_identical(unique(found$outcomes), "interrupted")
  expect_identical(found$threads, c(0, 0, 0))
  # AddressSanitizer holds freed memory back.
  skip_if(nzchar(Sys.getenv("ASAN_OPTIONS")))
  expect_lt(found$kb[3] - found$kb[2], 30e3)
})

test_that("under a limit on memory, requests past it are refused with their size", {
  skip_on_cran()
  skip_if_not(Sys.info()[["sysname"]] == "Linux" && !nzchar(Sys.getenv("ASAN_OPTIONS")))
  script <- withr::local_tempfile()
  writeLines(con = script, deparse(quote({
    library(interpolasso)
    x <- matrix(sin(1:4e4), 2)
    sparse <- sparseMatrix(1:3e4, 1:3e4, x = 1)
    model <- sparse_model(eps = 0.1, snr = 4)
    calls <- expression(
      simulate_data(model, 3e4, 3e4), simulate_risk(model, 3e4, 1), simulate_margin(3e4, 1),
      add_rows(row_stream(), x, 1:2), ridge_path(sparse, 1:3e4), design_spectrum(sparse),
      min_norm(sparse, 1:3e4, "l2"), max_margin(sparse, 1:3e4 > 9), gd_loss(1, 1e9),
      lasso_path(x, 1:2, nlambda = 1e9), ridge_path(x, 1:2, nlambda = 1e5),
      lasso_path(y ~ g, data.frame(y = 1:3e4, g = factor(1:3e4))),
      empirical_risk_curve(sparse, 1:3e4)
    )
    for (call in calls) {
      writeLines(tryCatch(class(eval(call))[1], interpolasso_limit_error = conditionMessage))
    }
  })))
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"), OPENBLAS_NUM_THREADS = 1)
  command <- paste("ulimit -v 3000000;", shQuote(file.path(R.home("bin"), "Rscript")), script)
  messages <- system(command, intern = TRUE)
  expect_length(messages, 13)
  expect_match(messages, "needs [0-9.]+ GB of memory, but the limit is 3.07 GB")
})

test_that("every kind of result can be made and used with only the imported packages", {
  skip_on_os("windows")
  only_imports <- withr::local_tempdir()
  file.symlink(find.package(c("interpolasso", "cli", "Rcpp", "Matrix", "lattice")), only_imports)
  found <- in_new_process(libraries = only_imports, function() {
    list(used = names(use_results(every_result())), loaded = loadedNamespaces())
  })
  expect_identical(found$used, names(every_result()))
  suggested <- strsplit(utils::packageDescription("interpolasso")$Suggests, "[, \n]+")[[1]]
  expect_identical(intersect(found$loaded, setdiff(suggested, "parallel")), character())
})

test_that("sparse coefficients work with R's matrix functions, as they do after library(glmnet)", {
  found <- in_new_process(function() {
    beta <- coef(lasso_path(mpg ~ wt + qsec, mtcars), s = c(4, 0))
    list(which(beta[-1, , drop = FALSE] != 0), unname(colSums(beta != 0)), dim(t(beta)))
  })
  expect_equal(found, list(c(1, 3, 4), c(2, 3), c(2, 3)))
})

test_that("a knitted report holds no message and no progress output", {
  skip_if_not_installed("knitr")
  report <- in_new_process(function() {
    options(cli.progress_show_after = 0)
    knitr::knit(quiet = TRUE, text = c(
      "```{r, echo = FALSE}", "detach('package:interpolasso')", "detach('package:Matrix')",
      "library(interpolasso)", "results <- every_result()",
      "long <- simulate_risk(results$model, 100, 4, reps = 100)", "```"
    ))
  })
  expect_identical(trimws(report), "")
})
