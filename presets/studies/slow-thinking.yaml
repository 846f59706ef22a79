# Five two-sided discussions: plain, with memory, and with slow thinking.
scenario: [minimum-wage, livestock, energy, care-robots, diet]
factors:
  thinking:
    plain: {}
    memory: {memory: true, window: 320} # about two rounds; earlier ones are recalled
    slow: {reasoning: [slow], carry_over: true} # it takes stock from one turn to the next
replicates: 4
primary: [measures.repeated_points, discourse.answered]

judges: [discourse, measures]
memory: false
guidance: false
enforce: false
carry_over: false
