# The moderator policies side by side, against personas who never hear each other.
scenario: [town-hall, ai-art, hidden-hire, hidden-clinic]
factors:
  policy:
    isolated: {moderator: round_robin, perspective: isolated}
    round_robin: {moderator: round_robin}
    simultaneous: {moderator: simultaneous}
    random: {moderator: random}
    free: {moderator: free}
    responsive: {moderator: responsive}
    facilitator: {moderator: facilitator}
replicates: 10
primary: [dqi.total, measures.novelty]

judges: [dqi, measures]
memory: false
enforce: false
carry_over: false
