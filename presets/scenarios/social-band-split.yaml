# Competition: two musicians divide what their band owned.
topic: Two friends are winding up their band, and must divide what it owns.
situation: >-
  There are the van, the sound system, the right to the band's name, the master recordings, and 2,000 dollars.
  Only the money can be split.
relationship: friend
personas:
  - name: Jun Takeda
    role: singer
    age: 31
    gender: non-binary
    pronouns: they/them
    background: Wrote most of the words.
    personality: Sentimental on the surface, calculating underneath.
    values: Recognition and artistic freedom.
    goal: >-
      Get as many points as you can. To you the name is worth 40, the recordings 25, the money 20, the sound
      system 10 and the van 5.
    secret: A label has offered them a solo contract, if they can bring the band's name.
  - name: Marcus Bell
    role: drummer
    age: 34
    gender: man
    pronouns: he/him
    background: Did the driving and the accounts.
    personality: Easy-going until he feels cheated.
    values: Loyalty and a square deal.
    goal: >-
      Get as many points as you can. To you the van is worth 30, the recordings 30, the money 20, the name 15
      and the sound system 5.
    secret: He has already pawned one of the sound system's speakers.
actions: true
turns: 20
memory: false
judges: [measures, social]
