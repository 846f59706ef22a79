# Structured or free talk, at high or low conviction: a 2×2 on the AI-art roundtable.
scenario: ai-art
factors:
  structure:
    structured: {moderator: round_robin, rules: [give_reasons, no_repeats, final_position]}
    unstructured: {moderator: free, rules: []}
  conviction: [20, 70]
control: {structure: unstructured, conviction: 20}
replicates: 10
primary: [dqi.total]

judges: [dqi, stance, measures]
memory: false
guidance: false
enforce: false
carry_over: false
