# Writes sandwich.json: jackknife variances of least-squares slopes. Run it from the root of the checkout.
data <- read.csv("examples/data/prostate.csv")
fit <- lm(lpsa ~ lcavol + lweight + svi, data)
row <- seq_len(nrow(data)) - 1
by_cluster <- function(cluster) {
  count <- length(unique(cluster))
  diag(sandwich::vcovJK(fit, cluster = cluster, center = "estimate"))[-1] * count / (count - 1)
}
values <- list(x = c(model.matrix(fit)[, -1]), y = data$lpsa, rows = diag(sandwich::vcovHC(fit, type = "HC3"))[-1],
  pairs = by_cluster(row %/% 2), clusters = by_cluster(row %% 7))
fields <- sapply(values, function(x) paste(signif(x, 13), collapse = ","))
writeLines(paste0("{", paste0('"', names(fields), '":[', fields, "]", collapse = ",\n"), "}"), "tests/golden/sandwich.json")
