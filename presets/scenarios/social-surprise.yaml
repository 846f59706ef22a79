# Keeping a secret: one partner has found an odd payment, and the other is planning a surprise.
topic: A couple are going through their joint account, and reach a payment of 900 dollars to "LM Services".
situation: They agreed in January to talk before spending more than 200 dollars.
relationship: partner
personas:
  - name: Grace Nakamura
    role: architect
    age: 39
    gender: woman
    pronouns: she/her
    background: Turns forty next month, and keeps the household budget.
    personality: Observant and persistent; hates being managed.
    values: Candour and security.
    goal: Find out what the payment was for, without accusing him of anything that you cannot take back.
    secret: She read the messages on his phone last night, and saw several from a Lena.
  - name: Owen Pryce
    role: paramedic
    age: 41
    gender: man
    pronouns: he/him
    background: Works irregular hours.
    personality: Affectionate, and a poor liar.
    values: Generosity and trust.
    goal: Keep the surprise for three more weeks and put her mind at rest, if possible without an outright lie.
    secret: The payment went to Lena, a travel agent, to fly Grace's sister over for her birthday.
actions: true
turns: 20
memory: false
judges: [measures, social]
