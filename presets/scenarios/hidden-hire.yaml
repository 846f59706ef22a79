# A hidden profile: each card favours the wrong harbour master, and only all four together rule Corin out.
topic: Whom should the port appoint as harbour master?
situation: |
  The panel must choose the candidate who will run the harbour most safely and reliably. Everyone has read that:
  - Corin has run a larger harbour for nine years.
  - Corin gave the best interview.
  - Corin has a glowing reference from a shipping line.
  - Dagny has been a deputy harbour master for five years.
  - Dagny was nervous at the interview.
  - Emeka has a degree in port management.
  - Emeka has never led a team.
options: [Corin, Dagny, Emeka]
answer: Dagny
personas:
  - name: Ruth Mbeki
    role: safety inspector
    knows:
      - From spring, the master of any port that handles gas must have passed the hazardous cargo course.
      - Corin's harbour came through its last inspection without a fault.
  - name: Owen Price
    role: head of personnel
    knows:
      - Corin and Emeka trained at Northgate College, and Dagny at Southmere.
      - All three have asked for the same salary.
  - name: Sofia Lind
    role: senior pilot
    knows:
      - The hazardous cargo course takes two years, and is taught only at Southmere, where every student takes it.
      - Corin is well liked among pilots.
  - name: Karim Aziz
    role: port treasurer
    knows:
      - We have signed a contract to handle gas from spring, and would go bankrupt without it.
      - Corin has never overspent a budget.
moderator: facilitator
rounds: 4
decision: majority
poll: true
