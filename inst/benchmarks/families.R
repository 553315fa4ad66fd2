# Default paths of glmnet's families, against the fastest of glmnet, adelie and picasso.

ratios <- unlist(lapply(c("binomial", "poisson", "multinomial", "mgaussian"), function(family) {
  time_family(family, family_designs(family), target = 2)
}))
print_table()
print_mean(ratios)

designs <- family_designs("cox")
time_family("cox", designs[c("wide", "wide, correlated", "expression")], target = 10)
time_family("cox", designs[c("tall", "tall, correlated", "tall, sparse", "genotypes")], target = 3)
