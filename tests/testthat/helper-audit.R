# Drives every solver with hard problems, and lists what independent oracles find wrong. The tests
# run a few seeds of each audit, and tools/stress runs many.

# The same audit, with an engine that its small problems would not reach.
forcing <- function(engine, faults_of) {
  function(...) {
    local_engines(stats::setNames(TRUE, engine))
    faults_of(...)
  }
}

solver_audits <- function() {
  list(
    lasso = lasso_faults, sparse = function(...) lasso_faults(..., store = as_sparse),
    tall = tall_faults, net = net_faults, saturated = saturated_faults,
    coordinate = forcing("coordinate_descent", net_faults),
    dual = forcing("dual_newton", net_faults),
    rounded = forcing("rounded_design", lasso_faults),
    condensed = forcing("condensed", function(seed, ...) tall_faults(seed, ..., rows = 3)),
    families = family_faults, cv = cv_faults, amp = amp_faults, ridge = ridge_faults,
    units = unit_faults, l2 = l2_faults, gd = gd_faults, stream = stream_faults,
    l2_features = l2_feature_faults,
    margin_l2 = function(...) margin_faults(..., norm = "l2"),
    margin_l1 = function(...) margin_faults(..., norm = "l1")
  )
}

# The faults of each seed that has any, errors included.
audit <- function(faults_of, seeds, ...) {
  found <- lapply(seeds, function(seed) {
    faults <- tryCatch(faults_of(seed, ...), error = conditionMessage)
    if (length(faults) > 0) paste0("seed ", seed, ": ", toString(faults))
  })
  as.character(unlist(found))
}
