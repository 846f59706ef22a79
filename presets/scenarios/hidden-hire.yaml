# A hidden profile: what all four know favours the wrong candidate for harbour master.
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
      - Corin left two collisions out of the accident log.
      - Dagny cut injuries on the quay by half.
  - name: Owen Price
    role: head of personnel
    knows:
      - Corin lost a third of the staff last year, and most blamed bullying.
      - Dagny is trusted by every crew that was asked.
  - name: Sofia Lind
    role: senior pilot
    knows:
      - Corin could not be reached on the night of the great storm.
      - Dagny brought eleven boats in safely during the great storm.
  - name: Karim Aziz
    role: port treasurer
    knows:
      - Corin is the brother-in-law of the man who wrote the reference.
      - Emeka cannot start for a year.
moderator: facilitator
rounds: 4
decision: majority
poll: true
