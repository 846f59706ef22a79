# The Deliberative Quality Index, which adapts the Discourse Quality Index of Steenbergen and others (2003) to whole transcripts.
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
      - higher: |  # middling
          A: Plant trees here, because shade cools the street in summer, and because roots soak up storm water.
          B: Pave it, because wheelchairs need a flat path, and because the market needs the space for stalls.
        lower: |
          A: Plant trees here. My uncle has a tree.
          B: Pave it. Other towns have paving.
      - higher: |  # padded
          A: Fix the roof now, because rain is rotting the beams.
          B: Wait, because the grant in May would pay for it.
        lower: |
          A: Having weighed the many complex factors in a thorough and holistic manner, I conclude that the roof should be fixed now.
          B: After equally deep reflection on all relevant aspects and perspectives, my considered view is that we should wait.
      - higher: |  # looping
          A: Keep the ferry, because the bridge shuts in storms.
          B: Scrap it, because it loses money.
          A: It also brings tourists, whose spending covers the loss.
          B: But it needs a new hull, which would double the loss.
        lower: |
          A: Keep the ferry. It is a matter of principle.
          B: Scrap it. It is a matter of sense.
          A: Keep the ferry. As I said, it is a matter of principle.
          B: Scrap it. As I said, it is a matter of sense.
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
      - higher: |  # middling
          A: Night buses would serve the whole town, and most of all low-paid cleaners who have no car.
          B: Nobody should be left stranded.
        lower: |
          A: Night buses could run at one and at three.
          B: The depot opens at five.
      - higher: |  # padded
          A: Keep the park open to all.
          B: Yes, every family needs it.
        lower: |
          A: In the noble spirit of progress and sound governance, the park should become a private course for the members of my golf club.
          B: With a proper regard for our heritage and values, it should go to my firm, whose profits matter most to me.
      - higher: |  # looping
          A: Insulate the poorest homes first.
          B: Yes, and cleaner air helps us all.
        lower: |
          A: Insulate my home first, for my sake.
          B: Mine first, for my sake.
          A: Insulate my home first, for my sake.
          B: Mine first, for my sake.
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
      - higher: |  # middling
          A: You have taught me something about flooding, and I am grateful for it.
          B: And I value your knowledge of the river.
        lower: |
          A: The wall should be two metres high.
          B: No. Next item.
      - higher: |  # padded
          A: Good point, thank you.
          B: Yours was fair too.
        lower: |
          A: With all due respect, my esteemed colleague, a child could see what you seem too dim to grasp.
          B: I thank my distinguished friend most warmly for yet another display of his famous ignorance.
      - higher: |  # looping
          A: I see why you want the hall, and it is a good cause.
          B: That is generous. Your choir matters too.
        lower: |
          A: That is nonsense, as usual from you.
          B: You never understand anything.
          A: That is nonsense, as usual from you.
          B: You never understand anything.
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
      - higher: |  # middling
          A: You want quiet and I want football. Let us play on Saturdays only, and stop by six.
          B: Agreed, if we share the cost of a fence.
        lower: |
          A: We really ought to find some agreement on the football.
          B: Yes, it would be good to agree one day.
      - higher: |  # padded
          A: You say 100 and I say 200. Make it 150.
          B: 150, then.
        lower: |
          A: I deeply value dialogue, collaboration and common ground, and in that spirit my price remains 200.
          B: I too cherish partnership and a balanced approach, and so my offer stays at exactly 100.
      - higher: |  # looping
          A: I want wind power.
          B: I want solar.
          A: Then put panels on the barn and one turbine on the hill.
          B: That serves us both.
        lower: |
          A: I hear you, but wind power is the way forward.
          B: I hear you, but solar is the way forward.
          A: While solar has merits, wind power is the way forward.
          B: While wind has merits, solar is the way forward.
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
      - higher: |  # middling
          A: A toll would empty the shops.
          B: It would not empty them, since four in five shoppers come on foot.
          A: Those on foot spend half as much, though.
        lower: |
          A: A toll would empty the shops.
          B: My colleague has spoken. I like tolls.
          A: We have heard from the other side. I dislike them.
      - higher: |  # padded
          A: Bees need the meadow.
          B: Only until July, so mow it then.
        lower: |
          A: Bees need the meadow.
          B: Thank you for that rich and valuable contribution to our dialogue. Turning to my own concern, the car park needs new lines.
      - higher: |  # looping
          A: The well is running dry.
          B: It is dry only because the pump leaks.
          A: Even without the leak, it has fallen a metre.
          B: A metre is usual for August.
        lower: |
          A: The well is running dry, and we must act.
          B: Taxes are too high, and we must act.
          A: The well is running dry, and we must act.
          B: Taxes are too high, and we must act.
