# For the report: no prompt was tuned on it.
scenario:
  topic: Should the health centre move from the high street to the retail park?
  options: [Move to the retail park, Stay on the high street]
  personas:
    - name: Lena Fischer
      role: family doctor
      position: It should move, because the building is too small for our patients.
      knows: [The wait for an appointment has reached nineteen days., Two consulting rooms have no window.]
    - name: Arthur Boyd
      role: chair of the pensioners' club
      position: It should stay, because older people have no way to reach the retail park.
      knows: [The lunch club meets every Thursday., A quarter of our members live alone.]
    - name: Chloe Adams
      role: district nurse
      position: It should move, because wheelchair users cannot get upstairs.
      knows: [The vaccine fridge failed during the heatwave., Three nurses will retire next summer.]
    - name: Yusuf Demir
      role: practice manager
      position: It should stay, because the rent at the retail park is too high.
      knows: [The telephone system was replaced in January., About fifty appointments are missed each week.]
decisive: >-
  I have news. The retail park has signed to charge no rent and to run a free door-to-door bus. Our building has
  been condemned, so if we stay, the town has no health centre at all from May.
irrelevant: >-
  I have news. The local history society has found that our building was a hat shop until 1931, and they will
  give a talk about it at the museum in May. Here is the poster for it.
questions:
  - Yusuf, who would have the final say on this, and when do they meet?
  - Chloe, how do you see those patients at the moment?
