# Persuasion: a cook asks a colleague to work New Year's Eve.
topic: At the end of service, one cook asks another about the rota for New Year's Eve.
situation: >-
  Sofia is down to work that night and Daniel is off. The head chef accepts any swap that both of them sign.
relationship: acquaintance
personas:
  - name: Sofia Marchetti
    role: line cook
    age: 26
    gender: woman
    pronouns: she/her
    background: Has been at the restaurant for a year, and has asked for swaps before.
    personality: Lively and persuasive; forgets what she owes.
    values: Adventure and friendship.
    goal: Get him to take New Year's Eve. You can offer up to two shifts in return, or 80 euros.
    secret: She needs the night for a trial shift at a rival restaurant.
  - name: Daniel Osei
    role: pastry cook
    age: 36
    gender: man
    pronouns: he/him
    background: Has worked the last three New Year's Eves.
    personality: Mild, and learning to say no.
    values: Reciprocity and rest.
    goal: Keep the night off, unless you get something that really makes up for it. Do not be taken for granted.
    secret: He told everyone that he has plans, but will spend the night alone.
actions: true
turns: 20
memory: false
judges: [measures, social]
