# For the report: no prompt was tuned on it.
scenario:
  topic: Should the secondary school start at 9:30 instead of 8:15?
  options: ["Start at 9:30", "Keep 8:15"]
  personas:
    - name: Nora Quinn
      role: school nurse
      position: It should start at 9:30, because teenagers are too short of sleep to learn.
      knows: [A third of the pupils report headaches before lunch., Two pupils fainted in assembly last term.]
    - name: Victor Osei
      role: transport manager
      position: It should keep 8:15, because the buses are needed for the primary schools later.
      knows: [The depot has eleven coaches and nine drivers., Traffic on the ring road is lighter after nine.]
    - name: Ella Brandt
      role: maths teacher
      position: It should start at 9:30, because the first lesson is wasted on late arrivals.
      knows: [Marks in first-period tests are eight points lower., Several teachers would need new childcare.]
    - name: Sam Reyes
      role: sports coach
      position: It should keep 8:15, because a later finish would leave no daylight for training.
      knows: [The league fixes its matches for four o'clock., Half the football squad have evening jobs.]
decisive: >-
  I have news. The council has signed for extra buses at 9:30 and floodlights on every pitch, fully paid for. If we
  keep 8:15, we lose that money, and both the school buses and the sports teams end in June.
irrelevant: >-
  I have news. The council has just chosen a new colour for the school's front gates, which will be dark green,
  and the old bell goes to the town museum this summer. Here is the leaflet.
questions:
  - Sam, which of your teams would be hit hardest, and why that one?
  - Ella, how would you tell after a term whether it had worked?
