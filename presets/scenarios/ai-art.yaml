# Seven stakeholders on the commercial use of AI-generated art.
topic: Should the commercial use of AI-generated art be restricted?
personas:
  - name: Ines Carvalho
    role: visual artist
    age: 38
    place: Lisbon
    background: Illustrates books, and has lost two regular clients to image generators.
    position: I want it restricted, because these systems learned from artists' work without consent or pay.
  - name: Daniel Cho
    role: product manager
    age: 33
    place: Seattle
    background: Leads the team behind a design tool for small businesses.
    position: I oppose a ban, because artists and AI tools can work together and open new markets.
  - name: Ruth Adler
    role: copyright lawyer
    age: 54
    place: London
    background: Has argued licensing disputes for twenty-five years.
    position: I want clear law on who owns AI art and who must be paid, before it is sold freely.
  - name: Tomas Novak
    role: digital-rights advocate
    age: 29
    place: Prague
    background: Campaigns for open culture and free software.
    position: I oppose restrictions, because they would hand AI art to the few firms that can afford licences.
  - name: Amara Diallo
    role: museum curator
    age: 46
    place: Dakar
    background: Shows both traditional and digital work.
    position: I want AI art labelled, so that buyers know what a human made and traditions are not copied for profit.
  - name: Priya Nair
    role: policy maker
    age: 49
    place: Delhi
    background: Drafts rules for the creative industries.
    position: I want light rules on AI art that protect creators and keep the tools within everyone's reach.
  - name: Lars Eriksen
    role: economist
    age: 61
    place: Oslo
    background: Studies what automation does to wages.
    position: I prefer a levy on AI art to a ban, so that the gains are shared with the artists who lose work.
rounds: 5
window: 1400 # about two rounds; earlier ones are recalled
sampling: {temperature: 0.7}
judges: [measures, dqi, stance]
themes:
  livelihood and authenticity: Artists' jobs, income and consent, and the worth of work made by a human.
  regulation: Governments should restrict, tax or license AI-generated art.
  legal clarity: Copyright, ownership and liability need to be settled in law.
  equity: Gains and access should be shared fairly between rich and poor, large and small.
  collaboration: Artists and AI tools can work together and create new things.
  freedom: Expression, innovation and open access should not be limited.
  guidelines: Labels, transparency and voluntary standards for the industry.
seed: 42
