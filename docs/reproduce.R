# The default intervals and tests of rocplots that no R package has, in base R.
# Throughout, `y` is logical, higher values of `x` are more suspect, and the level is 95%.

z <- qnorm(0.975)

# Statistics, as functions of the weight of each case.
auc_of <- function(y, x) function(w) {
  wins <- outer(x[y], x[!y], ">") + outer(x[y], x[!y], "==") / 2
  drop(w[y] %*% wins %*% w[!y]) / sum(w[y]) / sum(w[!y])
}
vertices <- function(y, x, w = rep(1, length(y))) {
  cuts <- c(Inf, sort(unique(x), decreasing = TRUE))
  rate <- function(side) sapply(cuts, function(cut) sum(w[side & x >= cut])) / sum(w[side])
  list(fpr = rate(!y), tpr = rate(y))
}
# The share of the strip from FPR 0 to `most` that lies under the curve.
partial_auc_of <- function(y, x, most) function(w) with(vertices(y, x, w), {
  run <- diff(pmin(fpr, most))
  sum(run * (head(tpr, -1) + ifelse(run > 0, diff(tpr) * run / diff(fpr), 0) / 2)) / most
})
average_precision_of <- function(y, x) function(w) {
  weighted.mean(sapply(x[y], function(cut) weighted.mean(y[x >= cut], w[x >= cut])), w[y])
}

# What each case adds to the error of a statistic: its influence value times its weight.
case_errors <- function(statistic, w) {
  sapply(seq_along(w), function(i) {
    step <- 1e-5 * w * (seq_along(w) == i)
    (statistic(w + step) - statistic(w - step)) / 2e-5
  })
}

# The variance of the sum of those errors, and its degrees of freedom. For an AUC in the strata
# `y` it is DeLong's and, with clusters, Obuchowski's.
spread <- function(errors, strata, cluster = seq_along(errors)) {
  sums <- tapply(errors, list(cluster, strata), sum)
  units <- colSums(!is.na(sums))
  parts <- units * (apply(sums, 2, var, na.rm = TRUE) + colMeans(sums, na.rm = TRUE)^2)
  k <- nrow(sums)
  across <- sum(rowSums(sums, na.rm = TRUE)^2) - sum(sums^2, na.rm = TRUE)
  list(variance = sum(parts) + across * k / (k - 1),
       df = min(sum(parts)^2 / sum(parts^2 / (units - 1)), k - 1))
}

logit_fit <- function(statistic, strata, w = rep(1, length(strata)), ...) {
  value <- statistic(w)
  found <- spread(case_errors(statistic, w), strata, ...)
  list(logit = qlogis(value), se = sqrt(found$variance) / value / (1 - value), df = found$df)
}
logit_t <- function(...) with(logit_fit(...), plogis(logit + qt(c(0.025, 0.975), df) * se))

newcombe_score <- function(auc, few, many) {
  excess <- function(a) {
    far <- max(a, 1 - a)
    inflation <- 1 + (many - 1) * far / (1 + far) + (few - 1) * (1 - far) / (2 - far)
    abs(auc - a) - z * sqrt(a * (1 - a) * inflation / few / many)
  }
  root <- function(ends) uniroot(excess, ends, tol = 1e-12)$root
  c(root(c(0, auc - 1e-9)), if (auc < 1) root(c(auc + 1e-9, 1)) else 1)
}

# The limits and the p-value of the difference between two paired statistics.
paired_t <- function(first, second, strata, w = rep(1, length(strata)), ...) {
  gap <- function(w) first(w) - second(w)
  with(spread(case_errors(gap, w), strata, ...), c(
    gap(w) + qt(c(0.025, 0.975), df) * sqrt(variance), 2 * pt(-abs(gap(w)) / sqrt(variance), df)
  ))
}

# The same for two results of logit_fit on different cases.
unpaired_logit <- function(a, b) {
  variances <- c(a$se, b$se)^2
  df <- sum(variances)^2 / sum(variances^2 / c(a$df, b$df))
  angle <- seq(0, 2 * pi, length.out = 1e5)
  t <- qt(0.975, df)
  gaps <- plogis(a$logit + t * cos(angle) * a$se) - plogis(b$logit + t * sin(angle) * b$se)
  c(range(gaps), 2 * pt(-abs(a$logit - b$logit) / sqrt(sum(variances)), df))
}

welch_anova <- function(fits) {
  part <- function(name) sapply(fits, `[[`, name)
  k <- length(fits)
  w <- 1 / part("se")^2
  lambda <- sum((1 - w / sum(w))^2 / part("df"))
  between <- sum(w * (part("logit") - weighted.mean(part("logit"), w))^2) / (k - 1)
  pf(between / (1 + 2 * (k - 2) * lambda / (k^2 - 1)), k - 1, (k^2 - 1) / 3 / lambda, lower.tail = FALSE)
}

# Joint tests of paired AUCs, from their covariance matrix.
delong_chi_square <- function(aucs, covariance) {
  contrasts <- cbind(1, -diag(length(aucs) - 1))
  gaps <- contrasts %*% aucs
  statistic <- t(gaps) %*% solve(contrasts %*% covariance %*% t(contrasts), gaps)
  pchisq(drop(statistic), length(gaps), lower.tail = FALSE)
}
# Krishnamoorthy and Yu's F test of DeLong's statistic. `scores` has a column for each model.
krishnamoorthy_yu <- function(y, scores) {
  contrasts <- cbind(1, -diag(ncol(scores) - 1))
  errors <- apply(scores, 2, function(x) case_errors(auc_of(y, x), rep(1, length(y)))) %*% t(contrasts)
  sizes <- c(sum(y), sum(!y))
  parts <- list(sizes[1] * cov(errors[y, ]), sizes[2] * cov(errors[!y, ]))
  inverse <- solve(parts[[1]] + parts[[2]])
  gaps <- contrasts %*% apply(scores, 2, function(x) auc_of(y, x)(rep(1, length(y))))
  q <- length(gaps)
  traces <- sapply(parts, function(part) {
    share <- part %*% inverse
    sum(diag(share %*% share)) + sum(diag(share))^2
  })
  df <- (q + q^2) / sum(traces / (sizes - 1))
  pf(drop(t(gaps) %*% inverse %*% gaps) * (df - q + 1) / q / df, q, df - q + 1, lower.tail = FALSE)
}
anova_type <- function(aucs, covariance, df = Inf) {
  projected <- (diag(length(aucs)) - 1 / length(aucs)) %*% covariance
  trace <- sum(diag(projected))
  f <- trace^2 / sum(diag(projected %*% projected))
  pf(sum((aucs - mean(aucs))^2) / trace, f, f * df, lower.tail = FALSE)
}

# The limits of the mean of the folds' `aucs`. `k` is the number of distinct cases that were tested
# over the size of a fold: the number of folds in one pass.
nadeau_bengio <- function(aucs, n_test, n_train, k = length(aucs)) {
  value <- mean(aucs)
  se <- sqrt((1 / k + n_test / n_train) * var(aucs)) / value / (1 - value)
  plogis(qlogis(value) + qt(c(0.025, 0.975), length(aucs) - 1) * se)
}

wilson <- function(p, n, z) (p + z^2 / 2 / n + z * sqrt(p * (1 - p) / n + z^2 / 4 / n^2)) / (1 + z^2 / n)

# The limits of the sensitivity at an FPR, for scores without ties.
huang <- function(y, x, fpr) {
  n <- sum(!y)
  heights <- sapply(sort(x[!y], decreasing = TRUE), function(cut) mean(x[y] > cut))
  rank <- floor(n * fpr + 1e-9) + 1
  chances <- diff(pbeta(0:n / n, rank, n - rank + 1))
  binomial <- sum(chances * heights * (1 - heights)) / sum(y)
  total <- binomial + sum(chances * (heights - sum(chances * heights))^2)
  limits <- wilson(heights[rank], sum(y) * if (binomial * sum(y)^2 > 1e-6) binomial / total else 1, c(-z, z))
  angle <- seq(0, pi / 2, length.out = 1e4)
  propagated <- function(z) {
    observed <- n * fpr + z * cos(angle) * sqrt(n * fpr * (1 - fpr))
    wilson(heights[pmin(pmax(floor(observed), 0) + 1, n)], sum(y), z * sin(angle))
  }
  true_positives <- round(heights[rank] * sum(y))
  if (n * fpr < 30 || true_positives < 5) limits[1] <- min(limits[1], propagated(-z))
  if (n * (1 - fpr) < 30 || sum(y) - true_positives < 5) limits[2] <- max(limits[2], propagated(z))
  # Wilks: an order statistic bounds the threshold only if a negative very likely lies beyond it.
  if (dbinom(0, n, fpr) > 0.025) limits[1] <- 0
  if (dbinom(n, n, fpr) > 0.025) limits[2] <- 1
  limits
}

# How far the fixed-width band lies to the left and right of the curve, and above and below it.
campbell <- function(y, x, n_boot = 2000) {
  slope <- sqrt(sum(!y) / sum(y))
  lines <- seq(0, 1 + slope, length.out = 2000)
  crossings <- function(rows) with(vertices(y[rows], x[rows]), approx(tpr + slope * fpr, fpr, lines, rule = 2)$y)
  observed <- crossings(seq_along(y))
  draw <- function(side) sample(which(side), replace = TRUE)
  distances <- replicate(n_boot, max(abs(crossings(c(draw(y), draw(!y))) - observed)))
  quantile(distances, 0.95, names = FALSE) * c(1, slope)
}

# The limits of the ratio of two proportions, from their counts and sizes.
mover_ratio <- function(hits, sizes) {
  p <- hits / sizes
  limit <- function(side) {
    ends <- wilson(p, sizes, side * c(z, -z))
    excess <- function(r) side * (r * p[2] - p[1]) - sqrt(sum((c(1, r) * (ends - p))^2))
    uniroot(excess, p[1] / p[2] * c(1, 1000^side), tol = 1e-12)$root
  }
  c(limit(-1), limit(1))
}

# The limits of f(tpr, fpr, prevalence).
propimp <- function(f, tp, fp, n_pos, n_neg) {
  with(expand.grid(up = seq(0, pi, length.out = 300), around = seq(0, 2 * pi, length.out = 600)), range(f(
    wilson(tp / n_pos, n_pos, z * sin(up) * cos(around)),
    wilson(fp / n_neg, n_neg, z * sin(up) * sin(around)),
    wilson(n_pos / (n_pos + n_neg), n_pos + n_neg, z * cos(up))
  )))
}

# The limits of a paired difference in net benefit at the risk `threshold`.
benefit_difference <- function(y, risk1, risk2, threshold) {
  odds <- threshold / (1 - threshold)
  moved <- (risk1 >= threshold) - (risk2 >= threshold)
  gains <- moved * ifelse(y, 1, -odds)
  n <- length(y)
  is_sparse <- min(sum(moved[y] != 0), sum(moved[!y] != 0)) < 5
  mean(gains) + qt(c(0.025, 0.975), n - 1) * sqrt(var(gains) / n + is_sparse * (1 + odds^2) / n^2)
}

# The limits of the gain when the top `fraction` of cases are selected, for scores without ties.
jiang_zhao <- function(y, x, fraction) {
  n <- length(y)
  found <- approxfun(0:n / n, c(0, cumsum(y[order(-x)])))
  window <- pmin(pmax(fraction + c(-2, 2) * sqrt(fraction * (1 - fraction) / n), 0), 1)
  marginal <- diff(found(window)) / diff(window) / n
  gain <- found(fraction) / sum(y)
  selected <- pmin(pmax(n * fraction - rank(-x) + 1, 0), 1)
  errors <- (y * (selected - gain) - marginal * (selected - fraction)) / sum(y)
  with(spread(errors, y), plogis(qlogis(gain) + qt(c(0.025, 0.975), df) * sqrt(variance) / gain / (1 - gain)))
}
