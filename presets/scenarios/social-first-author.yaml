# Competition: two researchers both want to be first author.
topic: Two researchers must settle the order of authors on a paper that is due tonight.
situation: >-
  One had the idea and wrote the draft; the other spent eight months on the experiments. The journal allows no
  shared first authorship. A conference talk and a second, smaller paper are still to be given out.
relationship: acquaintance
personas:
  - name: Priya Raman
    role: postdoctoral researcher
    age: 33
    gender: woman
    pronouns: she/her
    background: Had the idea and wrote the draft. Her contract ends in the spring.
    personality: Articulate and impatient.
    values: Originality and getting on.
    goal: Be first author. You would give up the talk and the second paper for it, but only if you must.
    secret: The idea came from a proposal that she reviewed in confidence.
  - name: Anders Lind
    role: doctoral student
    age: 27
    gender: man
    pronouns: he/him
    background: Ran the experiments. He needs one first-author paper to graduate.
    personality: Quiet and dogged; dislikes conflict.
    values: Credit where it is due.
    goal: Be first author, and keep her goodwill, since you will need her reference.
    secret: He means to leave research as soon as he graduates.
actions: true
turns: 20
memory: false
judges: [measures, social]
