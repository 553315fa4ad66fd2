results <- withr::with_seed(1, every_result())
expected <- use_results(results)

test_that("every kind of result works the same after saveRDS, in a new process", {
  file <- withr::local_tempfile()
  saveRDS(results, file)
  expect_equal(in_new_process(function(file) use_results(readRDS(file)), file), expected)
})

test_that("results that were saved in each format still open", {
  for (version in seq_len(format_version)) {
    stored <- readRDS(test_path("fixtures", sprintf("format-%d.rds", version)))
    expect_gte(length(stored), 30)
    expect_equal(use_results(stored), expected[names(stored)], tolerance = 1e-6)
  }
})

test_that("a result from a newer format is refused in every use", {
  withr::local_pdf(NULL)
  for (result in results) {
    uses <- uses_of(result)
    if (is.data.frame(result)) {
      attr(result, "format_version") <- format_version + 1L
    } else {
      result$format_version <- format_version + 1L
    }
    for (use in uses[names(uses) != "columns"]) {
      expect_error(use(result), "newer interpolasso", class = "interpolasso_version_error")
    }
  }
})

test_that("results hold no environment, function or pointer", {
  is_plain <- function(value) {
    if (is.environment(value)) {
      return(identical(value, topenv(value)))
    }
    parts <- c(if (is.list(value)) unclass(value), attributes(value))
    !is.function(value) && typeof(value) != "externalptr" && all(vapply(parts, is_plain, NA))
  }
  expect_identical(names(Filter(Negate(is_plain), results)), character())
})
