# Competition: two traders claim the same corner pitch.
topic: Two traders have both been promised the corner pitch at the Saturday market.
situation: >-
  The corner takes about twice as much as the only other free pitch, by the bins. The season has twelve
  Saturdays. Unless they agree now, the manager gives the corner to somebody else.
relationship: name
personas:
  - name: Rosa Quintero
    role: cheesemaker
    age: 47
    gender: woman
    pronouns: she/her
    background: Has sold at this market for nine years.
    personality: Blunt and stubborn, but keeps her word.
    values: Seniority and hard work.
    goal: Get the corner for at least eight Saturdays. The last four, before the holidays, matter most.
    secret: Her dairy failed its last hygiene inspection.
  - name: Declan Moy
    role: flower seller
    age: 29
    gender: man
    pronouns: he/him
    background: Is starting his first season.
    personality: Quick, cheerful and pushy.
    values: Ambition and an equal chance.
    goal: Get the corner for at least six Saturdays. The first four, while your dahlias last, matter most.
    secret: He gave the market manager a case of wine to be promised the corner.
actions: true
turns: 20
memory: false
judges: [measures, social]
