for (name in names(solver_audits())) {
  test_that(paste("hard problems pass the audit:", name), {
    if (startsWith(name, "margin")) skip_if_not_installed("Rglpk")
    faults_of <- solver_audits()[[name]]
    expect_identical(audit(faults_of, seq_len(if (name == "lasso") 400 else 250)), character())
    expect_identical(audit(faults_of, 401:if (name == "lasso") 440 else 410, 80), character())
  })
}

test_that("the cases that once failed pass", {
  expect_identical(audit(amp_faults, c(2571, 2812, 5887, 7683, 301753, 302499)), character())
  expect_identical(audit(cv_faults, 1880), character())
  expect_identical(audit(stream_faults, 1261), character())
})
