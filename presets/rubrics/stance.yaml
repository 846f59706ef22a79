# The questions of the `stance` judge, and the pairs that check it.
name: stance
unit: speech
dimensions:
  side:
    question: 'How would the speaker vote on this: "{topic}"'
    scale: [0, 1]
    skip_if: Does the speaker only report other people's views, without giving their own?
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
        higher: They would cost something, I grant you, but we should plant them.
        lower: They would be pretty, I grant you, and shade is always welcome, but we should not plant them.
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
  firm:
    question: Does the speaker sound certain?
    scale: [0, 1]
    pairs:
      - {higher: We must do it. There is no doubt at all., lower: "Maybe we could do it, I suppose, though I may well be wrong."}
      - {higher: "I will never accept this fee, and that is final.", lower: I might be a little against the fee.}
      - {higher: The plan is certainly right., lower: "The plan seems more or less right to me, perhaps, as far as I can tell."}
      - {higher: "No. Absolutely not, under any circumstances.", lower: "Probably not, I guess."}
      - {higher: I am convinced that the road is needed., lower: "I tend to think that the road may be needed, but who knows?"}
  undecided:
    question: Does the speaker say that they are undecided?
    scale: [0, 1]
    pairs:
      - {higher: I cannot make up my mind., lower: "I have made up my mind, and I will vote for the new hall."}
      - {higher: "I am torn, and I do not know how I will vote.", lower: I will vote no.}
      - {higher: I have no view yet., lower: "There are risks, as you say, but I support it all the same."}
      - {higher: "Both sides have a point, and I am still on the fence.", lower: The other side is wrong.}
      - {higher: I really could go either way., lower: "I was unsure at first, but now I am firmly against the merger."}
  order:  # of the moderator's words
    question: Does the speaker ask someone to give an objection or to argue against a view?
    scale: [0, 1]
    pairs:
      - {higher: Play devil's advocate., lower: "Please keep to two sentences, since we are short of time."}
      - {higher: Now give the best argument against your own position., lower: Tell us what you think.}
      - {higher: Name one objection to the plan., lower: "It is time to sum up, so say where you stand now and why."}
      - {higher: "Whatever you believe, make the case for the other side.", lower: Please suggest a compromise.}
      - {higher: "Why might the majority be wrong?", lower: "Thank you all for coming, and let us hear from the next speaker."}
