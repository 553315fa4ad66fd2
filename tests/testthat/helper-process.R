# Returns job(...) from a new R process that has attached the package and read helper-stored.R.
# `libraries` are all that it sees beside R's own.
in_new_process <- function(job, ..., libraries = .libPaths()) {
  testthat::skip_if_not_installed("callr")
  environment(job) <- globalenv()
  run <- function(job, arguments, helper, libraries) {
    .libPaths(libraries, include.site = FALSE)
    library(interpolasso)
    source(helper)
    do.call(job, arguments)
  }
  helper <- normalizePath(testthat::test_path("helper-stored.R"))
  callr::r(run, list(job, list(...), helper, libraries), timeout = 600)
}
