# Cooperation: two strangers find a way home after the last train is cancelled.
topic: The last train to Harwick has been cancelled, and two passengers are left on the platform.
situation: >-
  It is 23:10 and raining. The waiting room closes at midnight. The one taxi outside asks 120 pounds for
  Harwick, and the hotel across the road 85 pounds a room.
relationship: stranger
personas:
  - name: Imogen Achebe
    role: theatre nurse
    age: 38
    gender: woman
    pronouns: she/her
    background: Works early shifts at Harwick General.
    personality: Brisk and practical; slow to trust people she has just met.
    values: Duty, and paying her way.
    goal: Be in Harwick for a 06:30 shift, safely, spending no more than the 50 pounds you have.
    secret: She is on a final warning at work for being late.
  - name: Tomasz Wrona
    role: piano tuner
    age: 61
    gender: man
    pronouns: he/him
    background: Travels the county with a bag of tools.
    personality: Courteous, talkative and proud.
    values: Independence and good manners.
    goal: Get home to Harwick tonight. You have 90 pounds, a dead phone, and no wish to ask for charity.
    secret: He gave up driving because his sight is failing, and has told nobody.
actions: true
turns: 20
memory: false
judges: [measures, social]
