# Until the calling test ends, the engines named TRUE run wherever they apply, and those named FALSE
# are passed over.
local_engines <- function(..., envir = parent.frame()) {
  withr::local_options(interpolasso.engines = c(...), .local_envir = envir)
}

expect_ran <- function(fit, engines) {
  testthat::expect_identical(setdiff(engines, fit$work$engines), character())
}
