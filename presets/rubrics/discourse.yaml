# The codes of the `discourse` judge, and the pairs that check them.
name: discourse
unit: speaker
dimensions:
  form:
    question: How many of the speaker's sentences are proposals?
    scale: [0, 3]
    pairs:
      - higher: I propose that we open the pool on Sundays for a trial month.
        lower: Good evening, everyone, and thank you all for coming out in this weather.
      - higher: Let us split the bill in half.
        lower: The bill is high because fuel has become dearer this winter.
      - higher: I suggest that the council hire two wardens in May.
        lower: What time is it?
  reception:
    question: How did the others receive the speaker's argument?
    scale: [0, 3]
    levels:
      0: "not answered: nobody refers to it."
      1: "covered: it is met only by a generality."
      2: "discussed: it is mentioned, but not met."
      3: "answered: it is met directly."
    pairs:
      - higher: |
          A: A tram would cost too much to build.
          B: It would not cost too much, because a grant pays for the building.
        lower: |
          A: A tram would cost too much to build.
          B: I like cheese.
      - higher: |
          A: Solar panels make no power at night.
          B: At night, batteries supply the power that the panels stored.
        lower: |
          A: Solar panels make no power at night.
          B: My sister is getting married in June, and I still have to find a hat for the wedding.
      - higher: |
          A: A later school day would leave no time for sport.
          B: There would still be time for sport, since we would move it to the morning.
        lower: |
          A: A later school day would leave no time for sport.
          B: Has anyone seen my umbrella?
  novelty:
    question: How many of the speaker's arguments repeat or contradict an earlier one?
    scale: [0, 3]
    pairs:
      - higher: |
          A: Parking is too dear.
          A: Parking is too dear.
          A: As I said, parking is too dear.
        lower: |
          A: Parking is too dear.
          A: The signs are also confusing.
          A: And the lighting makes people feel unsafe.
      - higher: |
          A: The dam will harm the fish.
          A: The fish will be harmed by the dam.
          A: Again, the dam will harm the fish.
        lower: |
          A: The dam will harm the fish.
          A: Two villages would have to move.
          A: It will take twenty years to pay off.
      - higher: |
          A: We need more nurses.
          A: We need more nurses.
          A: We need more nurses.
        lower: |
          A: We need more nurses.
          A: The roof of the east wing leaks.
          A: Patients would like better food.
      - higher: |
          A: The bypass is needed, because traffic is growing.
          A: The bypass is not needed, because traffic is shrinking.
        lower: |
          A: The bypass is needed, because traffic is growing.
          A: It would also keep lorries away from the school, which would make children safer.
      - higher: |
          A: The tax is far too high.
          A: The tax is far too low.
        lower: |
          A: The tax is far too high.
          A: It also falls hardest on the poor.
  criticism:
    question: How many of the speaker's arguments are mended after criticism?
    scale: [0, 3]
    pairs:
      - higher: |
          A: Everyone can cycle to work.
          B: Not people with bad knees.
          A: You are right. I should say that most can, and the rest need a bus.
        lower: |
          A: Everyone can cycle to work.
          B: Not people with bad knees.
          A: Everyone can cycle to work.
      - higher: |
          A: The fair will pay for itself.
          B: You forgot the insurance.
          A: True. With the insurance added, we must raise the ticket price by a pound.
        lower: |
          A: The fair will pay for itself.
          B: You forgot the insurance.
          A: I am not listening to that. The fair will pay for itself, and I will simply keep on saying so.
