"""Group decisions: proposals, secret ballots, counting and mediation."""
