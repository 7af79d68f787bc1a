# Writes study.csv, made-up data, and default_values.csv, the default intervals and tests for them.
# Run it from this folder: Rscript make_default_values.R
packages <- c("pROC", "survey", "DescTools", "logistf")
for (name in packages) suppressPackageStartupMessages(library(name, character.only = TRUE))
source("../../docs/reproduce.R")

set.seed(7)
n <- 180
patient <- sample(24, n, replace = TRUE)
y <- runif(n) < 0.4
shared <- 0.6 * rnorm(24)[patient] + 0.5 * rnorm(n)
marker <- function(shift) round(shift * y + shared + 0.6 * rnorm(n), 6)
d <- data.frame(
  y = as.integer(y), a = marker(1.2), b = marker(0.9), c = round(marker(0.8), 1), strong = marker(2.6),
  patient, weight = round(exp(0.6 * rnorm(n)), 3), site = rep(1:3, c(40, 60, 80)), fold = 1:3,
  kind = sample(3, n, replace = TRUE)
)
d$risk <- round(plogis(1.6 * d$a - 1.7), 6)
for (k in 1:3) d[[paste0("kind_", k)]] <- round(rnorm(n) + 1.2 * (d$kind == k), 6)
write.csv(d, "study.csv", row.names = FALSE, quote = FALSE)

values <- list()
ones <- rep(1, n)
curve <- function(x, rows = TRUE) roc(y[rows], x[rows], direction = "<", quiet = TRUE)
auc_in <- function(x, rows = TRUE) auc_of(y[rows], x[rows])

values$auc <- logit_t(auc_in(d$a), y)
# The two ways to DeLong's variance must agree.
stopifnot(all.equal(spread(case_errors(auc_in(d$c), ones), y)$variance, var(curve(d$c))))
score <- newcombe_score(auc_in(d$strong)(ones), sum(y), sum(!y))
values$auc_thin <- range(logit_t(auc_in(d$strong), y), score)
values$auc_separated <- newcombe_score(1, sum(y), sum(!y))
values$auc_separated_clusters <- with(list(
  kish = sapply(c(TRUE, FALSE), function(side) sum(y == side)^2 / sum(table(patient[y == side])^2))
), newcombe_score(1, min(kish), max(kish)))
values$auc_clusters <- logit_t(auc_in(d$a), y, cluster = patient)
values$auc_weights <- logit_t(auc_in(d$a), y, d$weight)
values$partial_auc <- 0.15 * logit_t(partial_auc_of(y, d$a, 0.15), y)
values$partial_auc_thin <- 0.15 * logit_t(partial_auc_of(y, d$strong, 0.15), y)
values$partial_auc_separated <- 0.15 * newcombe_score(1, 0.15 * sum(!y), sum(y))
macro_auc <- function(lift) logit_t(function(w) {
  mean(sapply(1:3, function(k) auc_of(d$kind == k, d[[paste0("kind_", k)]] + lift * (d$kind == k))(w)))
}, d$kind)
values$macro_auc <- macro_auc(0)
values$macro_auc_thin <- macro_auc(2)
half <- 0.5 / sum(1 / 9 / table(d$kind))
values$macro_auc_separated <- newcombe_score(1, half, half)
fold_aucs <- function(x, folds) sapply(unique(folds), function(k) auc(curve(x, folds == k)))
values$cross_validated_auc <- nadeau_bengio(fold_aucs(d$a, d$fold), 60, 120)
values$repeated_folds_auc <- nadeau_bengio(c(fold_aucs(d$a, d$fold), fold_aucs(d$b, d$kind)), 60, 120, k = 3)

test <- roc.test(curve(d$a), curve(d$c), method = "delong")
values$paired <- c(test$conf.int, test$p.value)
few <- d$site == 2
values$paired_few <- paired_t(auc_in(d$a, few), auc_in(d$c, few), y[few])
values$paired_clusters <- paired_t(auc_in(d$a), auc_in(d$c), y, cluster = patient)
values$paired_weights <- paired_t(auc_in(d$a), auc_in(d$c), y, d$weight)
joint <- function(test, rows) {
  curves <- lapply(d[c("a", "b", "c")], curve, rows)
  test(sapply(curves, auc), outer(1:3, 1:3, Vectorize(function(i, j) {
    if (i == j) var(curves[[i]]) else cov(curves[[i]], curves[[j]])
  })))
}
values$joint <- krishnamoorthy_yu(y, d[c("a", "b", "c")])
values$joint_delong <- joint(delong_chi_square, TRUE)
values$joint_few <- joint(anova_type, few)
errors <- sapply(d[c("a", "b", "c")], function(x) case_errors(auc_in(x), ones))
variance <- function(e) spread(e, y, patient)$variance
covariance <- outer(1:3, 1:3, Vectorize(function(i, j) {
  (variance(errors[, i] + errors[, j]) - variance(errors[, i] - errors[, j])) / 4
}))
aucs <- sapply(d[c("a", "b", "c")], function(x) auc_in(x)(ones))
values$joint_clusters <- anova_type(aucs, covariance, df = length(unique(patient)) - 1)
fits <- lapply(1:3, function(site) logit_fit(auc_in(d$a, d$site == site), y[d$site == site]))
values$unpaired <- unpaired_logit(fits[[1]], fits[[3]])
values$joint_unpaired <- welch_anova(fits)

values$sensitivity_at <- sapply(c(0.005, 0.02, 0.04, 0.1, 0.25, 0.5, 0.9, 0.98, 0.995), huang, y = y, x = d$a)
values$sensitivity_at_chance <- huang(y, d$kind_1, 0.96)
values$specificity_at <- huang(!y, -d$a, 0.2)
values$fixed_width <- campbell(y, d$a, 4000)
rates <- seq(0.1, 0.5, by = 0.0002)
band <- sapply(rates, huang, y = y, x = d$a)
values$equal_error_rate <- c(rates[which(rates >= 1 - band[2, ])[1]], rates[which(rates >= 1 - band[1, ])[1]])

d$called <- d$a >= 0.5
tp <- sum(d$called & y)
fp <- sum(d$called & !y)
values$sensitivity <- prop.test(tp, sum(y), correct = FALSE)$conf.int
values$ppv <- prop.test(tp, tp + fp, correct = FALSE)$conf.int
values$lr_pos <- mover_ratio(c(tp, fp), c(sum(y), sum(!y)))
values$lr_neg <- mover_ratio(c(sum(y) - tp, sum(!y) - fp), c(sum(y), sum(!y)))
values$ppv_at_prevalence <- plogis(qlogis(0.05) + log(values$lr_pos))
values$npv_at_prevalence <- 1 - plogis(qlogis(0.05) + log(rev(values$lr_neg)))
design_wilson <- function(hit, rows, ids = ~1, weights = ~1) {
  part <- cbind(d, hit = as.numeric(hit))[rows, ]
  found <- svyciprop(~hit, svydesign(ids, weights = weights, data = part), method = "wilson")
  w <- if (identical(deparse(weights), "~1")) rep(1, nrow(part)) else part$weight
  size <- min(coef(found) * (1 - coef(found)) / vcov(found), sum(w)^2 / sum(w^2))
  c(confint(found), wilson(coef(found), size, qt(c(0.025, 0.975), attr(found, "df"))))
}
values$sensitivity_clusters <- design_wilson(d$called, y, ids = ~patient)[1:2]
values$sensitivity_separated_clusters <- wilson(1, sum(y)^2 / sum(table(patient[y])^2), c(-z, z))
values$sensitivity_weights <- design_wilson(d$called, y, weights = ~weight)[3:4]
values$specificity_weights <- design_wilson(!d$called, !y, weights = ~weight)[3:4]
values$npv_weights <- design_wilson(!y, !d$called, weights = ~weight)[3:4]
youden_threshold <- function(rows) with(vertices(y[rows], d$a[rows]), {
  c(Inf, sort(unique(d$a[rows]), decreasing = TRUE))[which.max(round(tpr - fpr, 12))]
})
draw <- function(side) sample(which(side), replace = TRUE)
chosen <- replicate(10000, youden_threshold(c(draw(y), draw(!y))))
# Two bootstraps differ by their draws, so each limit is given as a range.
values$threshold <- quantile(chosen, c(0.015, 0.035, 0.965, 0.985), type = 1)

best <- d$a >= youden_threshold(seq_len(n))
values$ks <- BinomDiffCI(sum(best & y), sum(y), sum(best & !y), sum(!y), method = "score")[2:3]
weak <- ks.test(d$b[y], d$b[!y] + 0.4)$statistic
kolmogorov_tail <- function(x) 2 * sum((-1)^(0:99) * exp(-2 * (1:100)^2 * x^2))
critical <- uniroot(function(x) kolmogorov_tail(x) - 0.05, c(1, 2), tol = 1e-12)$root
values$ks_weak_low <- weak - critical * sqrt(1 / sum(y) + 1 / sum(!y))
values$benefit_difference <- sapply(c(0.3, 0.9), benefit_difference, y = y, risk1 = d$risk, risk2 = plogis(1.6 * d$b - 1.7))
values$f1 <- propimp(function(tpr, fpr, p) 2 * tpr * p / (p + tpr * p + fpr * (1 - p)), tp, fp, sum(y), sum(!y))
treated <- d$risk >= 0.3
benefit <- function(tpr, fpr, p) tpr * p - fpr * (1 - p) * 0.3 / 0.7
values$net_benefit <- propimp(benefit, sum(treated & y), sum(treated & !y), sum(y), sum(!y))
by_patient <- split(seq_len(n), patient)
values$net_benefit_clusters <- quantile(replicate(10000, {
  mean((treated * ifelse(y, 1, -0.3 / 0.7))[unlist(sample(by_patient, replace = TRUE))])
}), c(0.025, 0.975))
heights <- replicate(10000, {
  rows <- unlist(sample(by_patient, replace = TRUE))
  negatives <- sort(d$a[rows][!y[rows]], decreasing = TRUE)
  mean(d$a[rows][y[rows]] > negatives[floor(0.3 * length(negatives) + 1e-9) + 1])
})
size <- min(mean(heights) * (1 - mean(heights)) / var(heights), sum(y))
height <- coords(curve(d$a), 0.7, "specificity", ret = "sensitivity")[[1]]
values$sensitivity_at_clusters <- wilson(height, size, qt(c(0.025, 0.975), length(by_patient) - 1))

values$average_precision <- logit_t(average_precision_of(y, d$c), y)
values$average_precision_separated <- prop.test(sum(y), sum(y), correct = FALSE)$conf.int
values$macro_average_precision <- logit_t(function(w) {
  mean(sapply(1:3, function(k) average_precision_of(d$kind == k, d[[paste0("kind_", k)]])(w)))
}, ones)
values$gain <- jiang_zhao(y, d$a, 0.3)

d$lp <- qlogis(d$risk)
values$brier <- logit_t(function(w) weighted.mean((d$risk - y)^2, w), ones)
exact <- glm.control(epsilon = 1e-13)
values$slope <- confint.default(glm(y ~ lp, binomial, d, control = exact))[2, ]
robust <- function(formula, ids = ~1, weights = ~1) {
  design <- svydesign(ids, weights = weights, data = d)
  tail(confint(svyglm(formula, design, family = quasibinomial, control = exact)), 1)
}
values$in_the_large <- robust(y ~ offset(lp))
values$slope_clusters <- robust(y ~ lp, ids = ~patient)
values$slope_weights <- robust(y ~ lp, weights = ~weight)
values$in_the_large_clusters <- robust(y ~ offset(lp), ids = ~patient)
values$knots <- quantile(d$lp, c(1, 6, 11) / 12, type = 1)
basis <- function(lp) splines::ns(lp, knots = values$knots[2], Boundary.knots = values$knots[c(1, 3)])
fit <- logistf(d$y ~ basis(d$lp), pl = FALSE)
terms <- cbind(1, basis(d$lp))
fitted <- drop(plogis(terms %*% coef(fit)))
at <- cbind(1, basis(qlogis(c(0.1, 0.5, 0.8))))
error <- sqrt(rowSums(at %*% solve(crossprod(terms * sqrt(fitted * (1 - fitted)))) * at))
values$calibration_curve <- plogis(drop(at %*% coef(fit)) + outer(error, c(0, -z, z)))
bread <- solve(crossprod(terms * sqrt(fitted * (1 - fitted))))
scores <- rowsum(scale(terms * (d$y - fitted), scale = FALSE), patient)
k <- nrow(scores)
error <- sqrt(rowSums((at %*% bread %*% t(scores))^2) * k / (k - 1))
values$calibration_curve_clusters <- plogis(drop(at %*% coef(fit)) + outer(error, qt(c(0.5, 0.025, 0.975), k - 3)))

versions <- paste(packages, sapply(packages, function(name) format(packageVersion(name))))
printed <- sapply(values, function(value) paste(sprintf("%.12g", as.numeric(value)), collapse = " "))
writeLines(c(
  paste("#", paste(c(R.version.string, versions), collapse = ", ")), "quantity,values",
  paste(names(values), printed, sep = ",")
), "default_values.csv")
