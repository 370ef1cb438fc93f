# Writes families.json: a simulated table, and what survival, nnet, MASS, glm and glmnet give for it
# and for the example data. Run it from the root of the checkout.
library(survival)
json <- function(x) {
  if (is.list(x)) paste0("{", paste0('"', names(x), '":', sapply(x, json), collapse = ",\n"), "}")
  else paste0("[", paste(signif(x, 11), collapse = ","), "]")
}
set.seed(15)
n <- 160
x <- round(matrix(rnorm(n * 5), n, dimnames = list(NULL, paste0("x", 1:5))) + rnorm(n) / 2, 3)
eta <- drop(x %*% c(0.7, -0.5, 0, 0.3, 0))
data <- data.frame(x, weight = round(runif(n, 0.5, 2), 2), offset = round(rnorm(n) / 4, 2),
  stratum = sample(3, n, TRUE), time = ceiling(12 * rexp(n, exp(eta))), status = rbinom(n, 1, 0.75),
  trials = sample(2:30, n, TRUE), count = rnbinom(n, size = 1.5, mu = exp(1 + eta)),
  amount = signif(rgamma(n, 3, 3 / exp(eta)), 4))
data$start <- floor(data$time * runif(n) * rbinom(n, 1, 0.6))
data$successes <- rbinom(n, data$trials, plogis(eta + rnorm(n) / 2))
data$class <- apply(exp(cbind(0, eta, -x[, 2], x[, 1])), 1, function(odds) sample(0:3, 1, prob = odds))
fold <- seq_len(n) %% 4 + 1
tight <- list(thresh = 1e-18, maxit = 1e8)
exact <- coxph.control(eps = 1e-12, toler.chol = 1e-14, iter.max = 100)
converged <- list(epsilon = 1e-15, maxit = 500)

cox <- function(formula, ties, weighted = FALSE) {
  data$w <- if (weighted) data$weight else rep(1, n)
  environment(formula) <- environment()
  fit <- coxph(formula, data, weights = w, ties = ties, control = exact, robust = FALSE)
  curves <- summary(survfit(fit, newdata = data[1:4, ]), times = c(2, 7.5, 20), extend = TRUE)$surv
  # By time, and then by row.
  list(coefficients = coef(fit), survival = t(matrix(curves, 3)), statistic = 2 * diff(fit$loglik))
}
simple <- Surv(time, status) ~ x1 + x2 + x3 + x4 + x5
intervals <- Surv(start, time, status) ~ x1 + x2 + x3 + x4 + x5 + strata(stratum)

fit_glm <- function(formula, family) {
  fit <- glm(formula, family, data, control = converged)
  list(coefficients = coef(fit), dispersion = summary(fit)$dispersion, deviance = deviance(fit))
}
negative_binomial <- function(fit) list(coefficients = coef(fit), theta = fit$theta, deviance = deviance(fit))
articles <- read.csv("examples/data/biochemists.csv")
classes <- nnet::multinom(class ~ x1 + x2 + x3 + x4 + x5, data, weights = weight, reltol = 1e-16, maxit = 1e4, trace = FALSE)

pbc <- read.csv("examples/data/pbc.csv")
pbc_fit <- coxph(Surv(time, status == 2) ~ age + bili + albumin + edema, pbc, control = exact)

LAMBDAS <- c(0.1, 0.03, 0.005)
path <- function(y, family, ...) {
  fit <- glmnet::glmnet(x, y, family, lambda = LAMBDAS, control = c(tight, epsnr = 1e-14, mxitnr = 1000), ...)
  first <- glmnet::glmnet(x, y, family, ...)$lambda[1]
  slopes <- if (is.list(fit$beta)) do.call(rbind, fit$beta) else fit$beta
  list(first = first, coefficients = as.matrix(slopes))
}
curve <- function(y, family, measure, ...) {
  first <- glmnet::glmnet(x, y, family, ...)$lambda[1]
  fit <- glmnet::cv.glmnet(x, y, family = family, lambda = first * 1e-4^(0:39 / 99), foldid = fold,
    type.measure = measure, control = tight, ...)
  list(mean = fit$cvm[seq(4, 40, 4)], standardError = fit$cvsd[seq(4, 40, 4)])
}
durations <- Surv(data$time, data$status)
stratified <- glmnet::stratifySurv(Surv(data$start, data$time, data$status), data$stratum)
outcomes <- cbind(data$trials - data$successes, data$successes)

writeLines(json(list(
  data = data,
  cox = list(
    efron = cox(simple, "efron"), breslow = cox(simple, "breslow"),
    weighted = cox(update(simple, ~ . + offset(offset)), "efron", TRUE),
    intervals = cox(intervals, "efron"), weightedIntervals = cox(intervals, "breslow", TRUE)),
  pbc = list(coefficients = coef(pbc_fit), survival = t(summary(survfit(pbc_fit, pbc[1:3, ]), times = c(365, 1826, 3652))$surv)),
  glm = list(
    logit = fit_glm(cbind(successes, trials - successes) ~ x1 + x2 + x3 + x4 + x5, quasibinomial()),
    cloglog = fit_glm(cbind(successes, trials - successes) ~ x1 + x2 + x3 + x4 + x5, quasibinomial("cloglog")),
    gamma = fit_glm(amount ~ x1 + x2 + x3 + x4 + x5 + offset(offset), Gamma("log"))),
  negativeBinomial = list(
    simulated = negative_binomial(MASS::glm.nb(count ~ x1 + x2 + x3 + x4 + x5 + offset(offset), data, control = glm.control(1e-13, 500))),
    biochemists = negative_binomial(MASS::glm.nb(art ~ ., articles, control = glm.control(1e-13, 500)))),
  multinomial = list(coefficients = t(coef(classes)), probabilities = fitted(classes)[1:4, ]),
  lambda = LAMBDAS,
  paths = list(
    efron = path(durations, "cox", cox.ties = "efron"),
    breslow = path(durations, "cox", cox.ties = "breslow", weights = data$weight, offset = data$offset, alpha = 0.5),
    intervals = path(stratified, "cox", cox.ties = "efron"),
    trials = path(outcomes, "binomial"),
    negativeBinomial = path(data$count, MASS::negative.binomial(1.5)),
    gamma = path(data$amount, Gamma("log")),
    multinomial = path(data$class, "multinomial", type.multinomial = "grouped"),
    multinomialNet = path(data$class, "multinomial", type.multinomial = "grouped", weights = data$weight, alpha = 0.5)),
  cv = list(
    coxDeviance = curve(durations, "cox", "deviance", cox.ties = "breslow"),
    coxConcordance = curve(durations, "cox", "C", cox.ties = "efron"),
    intervalConcordance = curve(Surv(data$start, data$time, data$status), "cox", "C", cox.ties = "efron"),
    trialDeviance = curve(outcomes, "binomial", "deviance"), trialClass = curve(outcomes, "binomial", "class"),
    classDeviance = curve(data$class, "multinomial", "deviance", type.multinomial = "grouped"),
    classError = curve(data$class, "multinomial", "class", type.multinomial = "grouped"))
)), "tests/golden/families.json")
