# The Deliberative Quality Index, after Steenbergen and others (2003): five dimensions of 0 to 3.
name: dqi
unit: discussion
combine: sum
instructions: Score how the speakers deliberate, not whether you agree with them. Length earns nothing.
dimensions:
  justification_level:
    question: How well do speakers give reasons for what they ask?
    scale: [0, 3]
    levels:
      0: None. Demands or opinions come with no reason.
      1: Inferior. A reason is given, but not linked to the demand.
      2: Qualified. One reason is clearly linked to the demand.
      3: Sophisticated. Two or more complete reasons are given.
    pairs:
      - higher: |
          A: The library should open on Sundays, because shift workers cannot come on weekdays, and because pupils need a quiet place before exams.
          B: It should stay shut, because Sunday wages are double, so we would have to buy fewer books.
        lower: |
          A: The library should open on Sundays.
          B: It should stay shut.
      - higher: |
          A: Lower the speed limit, because slower cars stop sooner, so fewer people die.
          B: Yes, and also because slower cars are quieter, so people sleep better.
        lower: |
          A: Lower the speed limit. That is what I want. Just lower it, and lower it now. I have nothing to add.
          B: Leave it alone. That is what I want. Just leave it as it is. I will not say why.
  justification_content:
    question: Whose good do the speakers appeal to?
    scale: [0, 3]
    levels:
      0: Only their own interest, or their own group's.
      1: Nobody's in particular.
      2: The good of most people.
      3: The common good, with care for everyone or for the worst off.
    pairs:
      - higher: |
          A: Build the clinic in the centre, so that everyone in town can reach it, above all the old and the poor.
          B: What matters is the health of the whole community.
        lower: |
          A: Build the clinic on my land, so that I make money from the sale.
          B: Build it by my house, since that suits me.
      - higher: |
          A: Share the water fairly, for the good of all.
          B: And look after the neediest families first.
        lower: |
          A: My farm should get all of the water, because I want a bigger profit for myself this year.
          B: My factory should get it. I only care about my own income, and other people are not my problem.
  respect:
    question: How do speakers treat each other and each other's views?
    scale: [0, 3]
    levels:
      0: They insult or belittle.
      1: They are neutral, or dismissive without insult.
      2: They are polite, and acknowledge other views.
      3: They openly value other speakers and their arguments.
    pairs:
      - higher: |
          A: Thank you, that is a thoughtful point, and I value it even though I see it differently.
          B: I appreciate that. You have been very fair to my side.
        lower: |
          A: You are an idiot and your idea is rubbish.
          B: Shut up, you ignorant fool.
      - higher: |
          A: I admire the care that you put into this plan.
          B: Thank you. Your doubts are wise, and I respect them.
        lower: |
          A: Only a brainless clown could have written this pathetic plan, and everyone is laughing at you.
          B: You are a liar and a disgrace, and nothing that comes out of your stupid mouth is worth hearing.
  constructive_politics:
    question: Do speakers work towards an outcome that all could accept?
    scale: [0, 3]
    levels:
      0: They only hold to their positions.
      1: They offer another proposal, which does not bridge the positions.
      2: They appeal for agreement or give some ground, with no concrete compromise.
      3: They make a concrete proposal that mediates between the positions.
    pairs:
      - higher: |
          A: You want a car park and I want a garden. Let us compromise and use half of the plot for each.
          B: Good. I will accept fewer spaces if we share the cost.
        lower: |
          A: It must be a garden. I will not compromise.
          B: It must be a car park. I will not compromise either.
      - higher: |
          A: You want the music off at ten and I at midnight. I propose eleven.
          B: Let us meet in the middle, then: eleven.
        lower: |
          A: The music stays on until midnight. That is my position, it has always been, and I will never change it.
          B: The music goes off at ten. That is final, I reject any deal, and there is nothing to negotiate.
  interactivity:
    question: Do speakers take up what the others have said?
    scale: [0, 3]
    levels:
      0: They ignore each other.
      1: They mention others, but not their arguments.
      2: They answer others' arguments in general terms.
      3: They take up particular arguments, and answer or build on them.
    pairs:
      - higher: |
          A: School uniforms cost too much for large families.
          B: You say that they cost too much, but a second-hand shop would halve the price.
          A: Your second-hand shop would help, though it would run out of small sizes.
        lower: |
          A: School uniforms cost too much for large families.
          B: I had soup for lunch.
          A: My cousin has bought a boat.
      - higher: |
          A: A new bridge would cut the journey by an hour.
          B: You claim an hour, but that holds only when the ferry is late. Did you count that?
          A: Yes, I counted it: the ferry is late most days.
        lower: |
          A: A new bridge would cut the journey by an hour.
          B: The tomatoes in my greenhouse are ripening early this year, and I plan to make chutney.
          A: There is a film about penguins on television tonight, which I mean to record.
