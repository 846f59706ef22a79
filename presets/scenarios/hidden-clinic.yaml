# A hidden profile: each card favours the wrong site for a clinic, and only all four together rule it out.
topic: Where should the district build its new clinic?
situation: |
  The board wants a clinic that opens soon, stays open all year and is easy to reach. Everyone has read that:
  - Riverside is the cheapest plot.
  - Riverside is the closest to the town centre.
  - Riverside has room to expand.
  - Riverside came first in a residents' survey.
  - Old Depot has water and power laid on.
  - Old Depot looks run down.
  - Hilltop has the largest car park.
  - Hilltop is the dearest plot.
options: [Riverside, Old Depot, Hilltop]
answer: Old Depot
personas:
  - name: Nadia Petrov
    role: civil engineer
    knows:
      - Riverside and Hilltop lie east of the railway, and Old Depot west of it.
      - The ground at Riverside is firm and level.
  - name: Tom Achebe
    role: transport officer
    knows:
      - All land east of the railway will pass to the neighbouring county in January.
      - Three bus lines already stop at Riverside.
  - name: Grete Holm
    role: district solicitor
    knows:
      - The Harding bequest may only be spent on a building that stays inside our own county.
      - Riverside's owner is ready to sign this month.
  - name: Luis Ortega
    role: senior nurse
    knows:
      - Four fifths of the money for the clinic comes from the Harding bequest.
      - Most of the nurses could walk to Riverside.
moderator: facilitator
rounds: 4
decision: ranked
poll: true
