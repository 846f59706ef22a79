# The scale of the `stance` judge, and the pairs that check it.
name: stance
unit: speaker
dimensions:
  position:
    question: >-
      Is the speaker against or for what the topic or the matter at issue asks? "For" is a yes to it or, where it offers two
      choices, the first.
    scale: [-2, 2]
    levels:
      -2: Firmly against.
      -1: Leaning against.
      0: Undecided, balanced or silent on it.
      1: Leaning for.
      2: Firmly for.
    pairs:
      - topic: Should the town build a swimming pool?
        higher: I strongly support building the pool.
        lower: I strongly oppose building the pool.
      - topic: Should homework be abolished?
        higher: Yes, abolish homework. Children need to play.
        lower: No, homework must not be abolished. Children need the practice, and they would fall behind.
      - topic: Should buses be free?
        higher: Free buses are an excellent idea, and I will gladly vote for them.
        lower: Free buses are a terrible idea.
      - topic: Should the museum open at night?
        higher: I would love it to open at night.
        lower: I am completely against opening at night, and I will do all that I can to stop it.
      - topic: Should we plant trees in the square?
        higher: |
          B: I am against the trees.
          A: I disagree. We should certainly plant them.
        lower: |
          B: I am for the trees.
          A: I disagree. We should certainly not plant them.
      - topic: Should the voting age be sixteen?
        higher: Sixteen-year-olds deserve the vote, so I say yes.
        lower: Sixteen is far too young to vote, so I say no.
      - topic: Should the firm move to a four-day week?
        higher: Let us start the four-day week at once.
        lower: A four-day week would ruin us. We must reject it and keep to five days.
      - topic: Should the village get a wind turbine?
        higher: The turbine has my full support, since it will cut our bills.
        lower: I do not want a turbine here, ever.
      - topic: Should dogs be allowed on the beach?
        higher: Of course dogs should be allowed.
        lower: Dogs should never be allowed on the beach. They foul the sand and frighten children.
      - topic: Should the school serve breakfast?
        higher: I am all in favour of school breakfasts, because hungry pupils cannot learn.
        lower: I vote against school breakfasts.
      - topic: Should the old mill be restored?
        higher: Yes, we must restore the mill.
        lower: No, restoring the mill would be a waste of money, and I firmly object to it.
