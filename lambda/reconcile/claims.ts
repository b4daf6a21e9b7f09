/** A pure function from what is left of some variances to the parts of them that it explains. */
export type Rule<Variance, Claim, Facts> = (
  variances: Variance[],
  facts: Facts,
) => (Claim & { of: Variance })[];

/** Gives each rule in turn what the earlier ones left, and subtracts what it claims. */
export function subtractClaims<Variance, Claim, Facts>(
  variances: Variance[],
  rules: Record<string, Rule<Variance, Claim, Facts>>,
  facts: Facts,
  less: (variance: Variance, claim: Claim) => Variance,
): Variance[] {
  return Object.values(rules).reduce((left, rule) => {
    const after = new Map<Variance, Variance>();
    for (const claim of rule(left, facts)) after.set(claim.of, less(after.get(claim.of) ?? claim.of, claim));
    return after.size === 0 ? left : left.map((each) => after.get(each) ?? each);
  }, variances);
}

/** A rule that needs to see only one variance at a time. */
export function oneByOne<Variance, Claim, Facts>(
  claimOf: (variance: Variance, facts: Facts) => Claim | false | undefined,
): Rule<Variance, Claim, Facts> {
  return (variances, facts) => {
    const claims: (Claim & { of: Variance })[] = [];
    for (const of of variances) {
      const claim = claimOf(of, facts);
      if (claim) claims.push({ of, ...claim });
    }
    return claims;
  };
}
