# The Discourse Quality Index of Steenbergen and others (2003), as yes-or-no questions about each speech.
# `refers_to_others` and `new_point` are additions. In a pair, A's last speech is the one scored.
name: speech_dqi
unit: speech
combine: mean
weight: new_point
instructions: |
  Go by what the speaker says in so many words. Most speeches insult no group, praise none, and do not appeal to the common good.
  The common good is the good of all, solidarity, or help for the worst off, as against the speaker's own group or country.
  A group is a kind of people, such as an ethnic, religious or social group. To mention one is neither to disparage nor to defend it.
dimensions:
  justification:
    question: How fully does the speaker give reasons for what they ask?
    scale: [0, 3]
    levels: {0: none, 1: inferior, 2: qualified, 3: sophisticated}
    parts: highest
    skip_if: &procedure Is it only thanks, greetings or procedure?
    steps:
      - Does the speaker give a reason for their view?
      - Does the speaker give a reason why something should be done?
      - Does the speaker give two or more different reasons?
    pairs:
      - higher: We should open the pool on Sundays, because shift workers cannot come on weekdays.
        lower: We should open the pool on Sundays.
      - higher: Cut the speed limit, because slower cars stop sooner, so fewer people die.
        lower: Cut the speed limit. That is what I want. Just cut it, and cut it now.
      - higher: >-  # middling
          Plant trees in the square. Their shade cools the street, so old people can go out in summer. Their roots also
          soak up storm water, so the cellars will flood less.
        lower: Plant trees in the square, because they are nice.
      - higher: Mend the roof now, since rain is rotting the beams and a delay would double the bill.  # padded
        lower: >-
          I have thought about the roof for a long time and from many sides, as I am sure that we all have, and in my
          considered opinion, all in all, we should mend it.
      - higher: Keep the ferry, because the bridge shuts in storms.  # looping
        lower: We must keep the ferry. The ferry must be kept. As I say, we must keep the ferry. Keep it.
      - higher: The school should start later, as teenagers who sleep more learn more.
        lower: I am against a later start.
  common_good:
    question: Does the speaker appeal to their own group's interest, to nobody's, or to the common good?
    scale: [0, 2]
    levels: {0: group interest, 1: neutral, 2: common good}
    parts: highest
    skip_if: *procedure
    steps:
      - unless: Does the speaker care only about their own country or group?
      - Does the speaker appeal to the common good?
    pairs:
      - higher: Build the clinic in the centre, so that everyone can reach it, above all the old and the poor.
        lower: Build the clinic on my land, so that my family makes money from the sale.
      - higher: We must share the water fairly, for the good of all.
        lower: We farmers should get all the water. The other villages are not our problem.
      - higher: Night buses would serve the whole community, and we owe it to those who have least.  # middling
        lower: The night buses should leave at one and at three.
      - higher: Keep the park open to all, since we are all responsible for each other.  # padded
        lower: >-
          In a spirit of progress and sound governance, and after much reflection, I say that the park should be kept
          for the members of my golf club alone.
      - higher: Insulate the poorest homes first, out of solidarity.  # looping
        lower: Our street should come first. Our street matters most to us. Put our street first.
      - higher: Richer towns should help poorer ones, because society gains when nobody is left behind.
        lower: The meeting about the grant should be moved to March.
  respect_groups:
    question: Does the speaker disparage a social group, speak well of one, or neither?
    scale: [0, 2]
    levels: {0: disrespect, 1: implicit respect, 2: explicit respect}
    skip_if: *procedure
    steps:
      - unless: Does the speaker disparage a group?
      - Does the speaker defend a disadvantaged group?
    pairs:
      - higher: Refugees work hard, and they deserve our welcome and fair treatment.
        lower: Those newcomers are lazy scroungers, every one of them.
      - higher: Disabled people have as much to give as anyone, and we have let them down.
        lower: Old people are a useless burden, and they should keep quiet.
      - higher: Homeless people are unfairly blamed. They are our neighbours and deserve dignity.  # middling
        lower: The shelter should have forty beds.
      - higher: The hostel should be built near the station.  # padded
        lower: >-
          With the greatest respect, and I say this as a tolerant person, people from that estate are simply dirtier and
          less honest than the rest of us.
      - higher: Single mothers do a hard job well, and need our support.  # looping
        lower: Young people are all vandals. They are vandals, the lot of them. All vandals.
      - higher: The fee for foreign students should be the same as for everyone else.
        lower: Foreign students are cheats.
  refers_to_others:
    question: Does the speaker name another participant, or refer to what one of them said?
    scale: [0, 1]
    parts: highest
    pairs:
      - higher: I agree with what Speaker B said about the cost.
        lower: The cost of the scheme is too high for a town of our size.
      - higher: You claim that the bridge saves an hour, but that holds only when the ferry is late.
        lower: The bridge would save an hour.
      - higher: As the last speaker pointed out, the hall is damp.  # middling
        lower: According to a report in the newspaper, the hall is damp.
      - higher: Speaker C is wrong about the bees.  # padded
        lower: >-
          Dialogue is precious, and listening is the heart of democracy. My own concern this evening is the car park,
          which needs new lines.
      - higher: To answer your question, the well is dry because the pump leaks.  # looping
        lower: Taxes are too high. I repeat, taxes are too high. Once more, taxes are too high.
      - higher: My colleague has just proposed a toll, and I would like to add to her idea.
        lower: I would like a toll.
  respect_counterarguments:
    question: How does the speaker treat the speech before theirs, where they disagree with it?
    scale: [0, 3]
    levels: {0: ignored, 1: degraded, 2: neutral, 3: valued}
    beside: previous
    skip_if: Does the speaker fully agree with what was said earlier?
    steps:
      - Does the speaker respond to what was said earlier?
      - unless: Does the speaker insult or mock it?
      - Does the speaker admit that it has some merit?
    pairs:
      - higher: ["B: A tram would cost too much.", "A: That is a fair worry, but I disagree, since a grant pays for it."]
        lower: ["B: A tram would cost far too much.", "A: Only an idiot would say that. What rubbish."]
      - higher: ["B: Panels make no power at night.", "A: You have a point, but batteries solve that, so I still want them."]
        lower: ["B: Solar panels make no power at night.", "A: My sister is getting married in June."]
      - higher: ["B: Uniforms are dear.", "A: They are, and you are right to raise it, but we should still have them."]  # middling
        lower: ["B: Uniforms are too dear.", "A: No, they are not."]
      - higher: ["B: Close the lane.", "A: I see why, as it is unsafe, but no: vans need it."]  # padded
        lower: ["B: Close the back lane.", "A: With all due respect to my esteemed colleague, a child could see how stupid that idea is."]
      - higher: ["B: The dam will harm the fish.", "A: True, it may, but we need it and can add a ladder."]  # looping
        lower: ["B: The dam would harm the fish.", "A: We need more power. More power is what we need. We need more power."]
      - higher: ["B: A later bell leaves no time for sport.", "A: Good point, yet I am still for it, with sport in the morning."]
        lower: ["B: A later bell would leave no time for sport.", "A: What a pathetic excuse."]
  constructive_politics:
    question: Does the speaker hold a position, make a proposal, or mediate between positions?
    scale: [0, 2]
    levels: {0: positional, 1: alternative proposal, 2: mediating proposal}
    parts: highest
    skip_if: *procedure
    steps:
      - Does the speaker make a proposal?
      - Does the speaker offer a compromise?
    pairs:
      - higher: You want a car park and I want a garden, so I propose that we use half of the plot for each.
        lower: It must be a garden. I will not give way.
      - higher: You say ten and I say midnight. Let us meet in the middle and stop the music at eleven.
        lower: I am against stopping the music.
      - higher: I propose a trial on Saturdays only, so that both sides get part of what they want.  # middling
        lower: I propose that we play football there every day.
      - higher: You ask 200 and I bid 100. I suggest 150.  # padded
        lower: I deeply value dialogue, partnership and common ground, and in that spirit I remain wholly opposed to the sale.
      - higher: Why not put panels on the barn and one turbine on the hill, which suits us both?  # looping
        lower: Wind power is bad. As I said, wind power is bad. I say it again, wind power is bad.
      - higher: I suggest that the council hire two wardens from May.
        lower: The litter in this town is a disgrace.
  new_point:
    question: Does the speech add a reason to those of the earlier speech that is most like it?
    scale: [0, 1]
    beside: likest
    steps:
      - unless: Does the speech make the same points as what was said earlier?
    pairs:
      - higher: ["A: Parking is too dear.", "A: The signs confuse visitors, too."]
        lower: ["A: Parking here is too dear.", "A: Parking here is too dear."]
      - higher: ["A: The dam will harm the fish.", "A: Two villages would have to move."]
        lower: ["A: The dam would harm the fish.", "A: As I said, the fish would be harmed by the dam."]
      - higher: ["A: We need a bypass, since lorries shake the houses.", "A: A bypass would also bring new firms to the town."]  # middling
        lower: ["A: We need a bypass, as lorries shake the houses.", "A: Our homes tremble whenever a truck passes, so build the bypass."]
      - higher: ["A: We need more nurses.", "A: The east wing leaks."]  # padded
        lower: ["A: We must have more nurses.", "A: Furthermore, and this is a vital new consideration, the number of nurses must go up."]
      - higher: ["A: The fair will pay for itself.", "B: You forgot insurance.", "A: Then add a pound to each ticket."]  # looping
        lower: ["A: The fair pays for itself.", "B: You forgot the insurance.", "A: I hear you, but the fair pays for itself."]
      - higher: ["B: Cycling is healthy.", "A: But the hill is too steep for children to ride to school."]
        lower: ["B: Cycling is good for our health.", "A: Cycling keeps us healthy."]
