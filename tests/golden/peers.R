# Writes peers.json, the values that glmnet and glm give. Run it from the root of the checkout.
json <- function(x) {
  if (is.list(x)) paste0("{", paste0('"', names(x), '":', sapply(x, json), collapse = ",\n"), "}")
  else paste0("[", paste(signif(x, 11), collapse = ","), "]")
}
read <- function(name, y) {
  data <- read.csv(paste0("examples/data/", name, ".csv"))
  list(x = model.matrix(as.formula(paste(y, "~ .")), data)[, -1], y = data[[y]])
}
heart <- read("heart", "chd")
prostate <- read("prostate", "lpsa")
counts <- read("biochemists", "art")
tight <- list(thresh = 1e-16, maxit = 1e8)

curve <- function(data, family, measure = "deviance", alpha = 1) {
  first <- glmnet::glmnet(data$x, data$y, family, alpha = alpha)$lambda[1]
  fit <- glmnet::cv.glmnet(data$x, data$y, family = family, alpha = alpha, lambda = first * 1e-4^(0:99 / 99),
    foldid = seq_along(data$y) %% 5 + 1, type.measure = measure, control = tight)
  list(lambda = fit$lambda, mean = fit$cvm, standardError = fit$cvsd, chosen = c(fit$lambda.min, fit$lambda.1se))
}
net <- function(data, family, alpha) as.numeric(coef(glmnet::glmnet(data$x, data$y, family, alpha = alpha, lambda = 0.05, control = tight)))
linked <- function(link) coef(glm(heart$y ~ heart$x, binomial(link), control = list(epsilon = 1e-15, maxit = 200)))

writeLines(json(list(
  cv = list(prostate = curve(prostate, "gaussian"), heart = curve(heart, "binomial"), biochemists = curve(counts, "poisson"),
    class = curve(heart, "binomial", "class"), auc = curve(heart, "binomial", "auc"), net = curve(prostate, "gaussian", alpha = 0.4)),
  net = list(prostate = net(prostate, "gaussian", 0.4), heart = net(heart, "binomial", 0.4), biochemists = net(counts, "poisson", 0.4)),
  glm = list(probit = linked("probit"), cloglog = linked("cloglog"))
)), "tests/golden/peers.json")
