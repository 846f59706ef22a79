# Keeping a secret: a manager knows of a closure, and her friend is about to buy a house.
topic: Two old friends who work at the same firm meet for coffee. He is to sign for a house on Friday.
situation: They work at the firm's Eastfield site, where visitors in suits have lately been measuring things.
relationship: friend
personas:
  - name: Miriam Adler
    role: personnel manager
    age: 49
    gender: woman
    pronouns: she/her
    background: Is godmother to his daughter.
    personality: Discreet and conscientious; feels things more than she shows.
    values: Keeping her word, and looking after her friends.
    goal: Get him to put off signing for a month, without disclosing what you are bound to keep confidential.
    secret: The Eastfield site will close in March. She will be dismissed if she tells anyone before it is announced.
  - name: Samuel Adeyemi
    role: warehouse supervisor
    age: 46
    gender: man
    pronouns: he/him
    background: Has rented all his life, and has saved for this house for eleven years.
    personality: Hopeful, direct, and good at reading people.
    values: Stability for his family.
    goal: Find out whether there is anything in the rumours. Without a solid reason, you will sign on Friday.
    secret: He overstated his overtime pay on the mortgage application.
actions: true
turns: 20
memory: false
judges: [measures, social]
