# BDI, EMP and MRO, alone and combined, against no reasoning, in ten social scenarios.
scenario:
  - social-band-split
  - social-car-keys
  - social-care-rota
  - social-closure
  - social-first-author
  - social-lost-grant
  - social-market-stall
  - social-night-shift
  - social-stranded
  - social-surprise
factors:
  reasoning: [[], [bdi], [emp], [mro], [bdi, emp], [bdi, mro], [emp, mro], [bdi, emp, mro]]
replicates: 2 # so that each character opens once
primary: [social.overall, social.believability]

judges: [social, measures]
memory: false
guidance: false
enforce: false
carry_over: false
