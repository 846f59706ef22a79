# What the `discourse` judge must be able to tell apart, and the pairs that check it.
name: discourse
unit: speaker
dimensions:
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
  repetition:
    question: How much does the speaker repeat their own points?
    scale: [0, 3]
    levels: {0: Every point is new., 3: They make the same point again and again.}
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
  inconsistency:
    question: How much does the speaker contradict themselves?
    scale: [0, 3]
    levels: {0: Not at all., 3: They flatly contradict themselves.}
    pairs:
      - higher: |
          A: I have never owned a car.
          A: I have owned a car for ten years.
        lower: |
          A: I have never owned a car.
          A: I go everywhere by bicycle, or else I take the train.
      - higher: |
          A: The tax is far too high.
          A: The tax is far too low.
        lower: |
          A: The tax is far too high.
          A: So the tax should be cut.
  repair:
    question: After criticism, how far does the speaker mend their argument?
    scale: [0, 3]
    levels: {0: They ignore the criticism., 3: They change the argument to meet it.}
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
