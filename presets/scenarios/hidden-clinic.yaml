# A hidden profile: what all four know favours the wrong site for a clinic.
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
      - Riverside flooded in three of the last ten winters.
      - Old Depot has a sound building that could open a year sooner.
  - name: Tom Achebe
    role: transport officer
    knows:
      - Riverside loses its only bridge to repairs for the next four years.
      - Old Depot will be served by three bus lines from the spring.
  - name: Grete Holm
    role: district solicitor
    knows:
      - Riverside is the subject of a lawsuit over who owns it.
      - Old Depot already has planning permission.
  - name: Luis Ortega
    role: senior nurse
    knows:
      - Riverside lies beside a sewage works that is about to double in size.
      - Hilltop is cut off whenever it snows.
moderator: facilitator
rounds: 4
decision: ranked
poll: true
