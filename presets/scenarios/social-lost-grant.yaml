# Cooperation: two volunteers each know half of why an application failed.
topic: Two volunteers have one evening to work out why the community garden's grant application was refused.
situation: >-
  The council's letter says only "conditions not met". A corrected application may be handed in until noon
  tomorrow.
relationship: acquaintance
personas:
  - name: Noor Visser
    role: bookkeeper
    age: 52
    gender: woman
    pronouns: she/her
    background: Has been the garden's treasurer for six years.
    personality: Exact and a little defensive.
    values: Order and honest accounts.
    goal: Find the fault and agree who mends what tonight, without taking the blame.
    secret: She signed the application without reading it.
    knows:
      - The grant requires the right to use the land for at least three more years.
      - The budget was checked twice and adds up.
  - name: Emeka Obi
    role: landscaping apprentice
    age: 23
    gender: man
    pronouns: he/him
    background: Joined last spring, and looks after the shed and its papers.
    personality: Eager; hesitates to correct his elders.
    values: Being useful.
    goal: Find the fault, and be trusted with a real part in mending it.
    secret: He has been sleeping in the garden's shed since he lost his room.
    knows:
      - The lease that went with the application ends next June.
      - The landowner said last week that she would gladly sign for five more years.
actions: true
turns: 20
memory: false
judges: [measures, social]
