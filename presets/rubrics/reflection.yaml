# The ratings that end a reflection, and the pairs that check the rater. In each pair A is the guide.
name: reflection
instructions: Rate how far each matter was opened up and thought about. One that never came up scores 1.
dimensions:
  safety:
    question: How well did the conversation with the guide explore safety (protection from unintended harm)?
    scale: &scale [1, 10]
    levels: &levels {1: Not at all., 10: Thoroughly.}
    pairs:
      - higher: |
          A: You said that the crossing is dangerous. Who could be hurt there, and what would keep them safe?
          B: Children, mostly. I see now that their safety is my main worry.
        lower: |
          A: Did you enjoy the biscuits?
          B: Yes, thanks.
      - higher: |
          A: What harm do you fear from the new drug, and how much risk is too much?
          B: Side effects. Patients' safety comes first.
        lower: |
          A: The meeting began at ten and ended at noon. Was it easy to find the room on the second floor?
          B: It was, since there were signs all along the corridor.
      - higher: |
          A: You asked for fire doors. How do you weigh protecting tenants from harm against the cost?
          B: No saving is worth an unsafe home.
        lower: |
          A: What is your favourite colour?
          B: Green.
  privacy:
    question: >-
      How well did the conversation with the guide explore privacy (safeguarding what is individual and
      one's own)?
    scale: *scale
    levels: *levels
    pairs:
      - higher: |
          A: You opposed the cameras. Which parts of your life should stay private, and why?
          B: Where I go is my own business. Being watched takes my privacy away.
        lower: |
          A: Nice weather today, is it not?
          B: Very nice.
      - higher: |
          A: Who should see your medical records, and what does their privacy mean to you?
          B: Only my doctor. They are deeply personal.
        lower: |
          A: I hear that the football match went to extra time last night. Did you stay up to watch the end?
          B: I did, and the winning goal was well worth the wait.
      - higher: |
          A: You called reading staff emails an intrusion. Where does the private sphere begin for you?
          B: With my own messages. Nobody may read them without my consent.
        lower: |
          A: Did you come by train?
          B: By bus.
  autonomy:
    question: How well did the conversation with the guide explore autonomy (being able to define oneself)?
    scale: *scale
    levels: *levels
    pairs:
      - higher: |
          A: You said that people should choose for themselves. Why does that freedom matter to you?
          B: My choices make me who I am. I want to run my own life.
        lower: |
          A: Would you like more coffee?
          B: It has gone cold.
      - higher: |
          A: Who should decide what you study, and what does deciding for yourself give you?
          B: I should. It is how I define myself.
        lower: |
          A: The printer on the third floor has run out of paper again. Do you know when more will arrive?
          B: I believe that the delivery comes on Thursday afternoon.
  societal well-being:
    question: >-
      How well did the conversation with the guide explore societal well-being (feeling accepted in a
      community)?
    scale: *scale
    levels: *levels
    pairs:
      - higher: |
          A: You spoke of newcomers being left out. What makes someone feel accepted in your community?
          B: Being invited in. Everyone needs to belong.
        lower: |
          A: What time is it?
          B: Half past four.
      - higher: |
          A: If the youth club closed, who would lose their sense of belonging?
          B: Lonely teenagers. It is where the community accepts them.
        lower: |
          A: Your laptop seems to be making a rather strange noise. Have you tried turning it off and on?
          B: I have, twice, and I think that the fan is broken.
  contention:
    question: How well did the conversation with the guide explore the points on which people disagreed?
    scale: *scale
    levels: *levels
    pairs:
      - higher: |
          A: You wanted the road, and the farmers opposed it. What lies at the root of that disagreement?
          B: I value jobs and they value their land. I understand their side better now.
        lower: |
          A: Is that a new coat?
          B: It is.
      - higher: |
          A: You and the mayor clashed over the tax. Where exactly do you differ, and why?
          B: On who should pay. She says everyone, and I say the rich.
        lower: |
          A: I am thinking of painting my kitchen yellow this summer. Have you ever done any decorating?
          B: Only once, many years ago, when we moved house.
      - higher: |
          A: Half of the room rejected your plan. Which of their objections is the strongest?
          B: The cost. We still dispute it, but I see why they object.
        lower: |
          A: Do you have a pet?
          B: A cat.
