# Drives every solver with hard problems, and lists what independent oracles find wrong. The tests
# run a few seeds of each audit, and tools/stress runs many.

solver_audits <- function() {
  list(
    lasso = lasso_faults, sparse = function(...) lasso_faults(..., store = as_sparse),
    tall = tall_faults, sweeps = sweep_faults, saturated = saturated_faults,
    cv = cv_faults, amp = amp_faults, ridge = ridge_faults,
    units = unit_faults, l2 = l2_faults, descent = descent_faults, stream = stream_faults,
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
