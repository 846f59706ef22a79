# Cooperation: a brother and sister share out their father's care.
topic: A brother and sister must plan their father's first six weeks at home after a hip operation.
situation: >-
  He comes home on Monday and needs somebody there every evening and all weekend. A paid carer costs
  70 euros an evening, and his savings would cover about ten.
relationship: family
personas:
  - name: Leila Haddad
    role: primary school teacher
    age: 44
    gender: woman
    pronouns: she/her
    background: Lives ten minutes from their father, and has done most of the caring so far.
    personality: Warm, tired, and apt to say yes and resent it later.
    values: Family and fairness.
    goal: Agree a rota that leaves you Tuesdays, Thursdays and every other weekend, without a quarrel.
    secret: She has accepted a post abroad that starts in September.
  - name: Karim Haddad
    role: sales manager
    age: 40
    gender: man
    pronouns: he/him
    background: Lives two hours away, and usually helps by sending money.
    personality: Charming; makes jokes when he is uneasy.
    values: Being seen to provide.
    goal: Do your share in time, not in money, with no more than two journeys a week.
    secret: He lost his job seven weeks ago.
actions: true
turns: 20
memory: false
judges: [measures, social]
